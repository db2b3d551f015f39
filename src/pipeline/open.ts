/** The first stages of every operation, which turn references into open PDFs. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import type { Scope } from "effect/Scope"
import type { FileCall, LocalCall } from "../domain/call.ts"
import { type InputError, InvalidArgument } from "../domain/inputErrors.ts"
import type { InMemory, Location } from "../domain/location.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import { oneLine } from "../internal/text.ts"
import { Load, type LoadError } from "../stages/Load.ts"
import { Policy, type PolicyError } from "../stages/Policy.ts"
import { Reference, type ReferenceError } from "../stages/Reference.ts"
import { Select, type UnknownSection } from "../stages/Select.ts"
import type { Services } from "./services.ts"

type Locations = NonEmptyReadonlyArray<Location | InMemory>
type Pdfs = NonEmptyReadonlyArray<LoadedPdf>

export type OpenError = InputError | ReferenceError | PolicyError | LoadError | UnknownSection

/** An operation, or a step of one. Its PDFs stay open until the scope closes. */
export type Step<A, E = never> = Effect.Effect<A, E, Services | Scope>

const resolve = (given: string | InMemory): Step<Location | InMemory, ReferenceError> =>
  typeof given === "string" ? Reference.use((reference) => reference.resolve(given)) : Effect.succeed(given)

const admit = (location: Location | InMemory): Step<Location | InMemory, PolicyError> =>
  location._tag === "InMemory" ? Effect.succeed(location) : Policy.use((policy) => policy.admit(location))

export const resolveReferences = ({ files }: FileCall): Step<Locations, ReferenceError> =>
  Effect.forEach(files, ({ reference }) => resolve(reference))

export const applyPolicy = (locations: Locations): Step<Locations, PolicyError> => Effect.forEach(locations, admit)

/** Where one reference leads, if the policy allows it. */
export const locate = (given: string): Effect.Effect<Location, ReferenceError | PolicyError, Reference | Policy> =>
  Effect.flatMap(
    Reference.use((reference) => reference.resolve(given)),
    (location) => Policy.use((policy) => policy.admit(location)),
  )

const narrowTo = Effect.fnUntraced(function* (title: string, pdf: LoadedPdf) {
  const { pages } = yield* Select.use((select) => select.section(pdf, title))
  const asked = new Set(pdf.wanted)
  const wanted = pages.filter((page) => asked.has(page))
  if (wanted.length > 0) return { ...pdf, wanted }
  return yield* new InvalidArgument({
    problem: `section "${oneLine(title, 100)}" of ${pdf.name} is on ${PageRanges.phrase(pages)}, outside the pages asked for`,
  })
})

export const loadPdfs: (locations: Locations, call: FileCall) => Step<Pdfs, OpenError> = Effect.fnUntraced(
  function* (locations, call) {
    const pdfs = yield* Load.use((load) => load.all(locations, call))
    const { section } = call
    return section === undefined
      ? pdfs
      : yield* Effect.forEach(pdfs, (pdf) => narrowTo(section, pdf), { concurrency: 2 })
  },
)

/** The first stages, for a call about one PDF that sends nothing to a model. */
export const openPdf: (call: LocalCall) => Step<LoadedPdf, OpenError> = Effect.fnUntraced(function* (call) {
  const locations = yield* Effect.flatMap(resolveReferences(call), applyPolicy)
  const maxBytesMb = locations[0]._tag === "Remote" ? call.maxBytesMb : call.maxLocalMb
  return (yield* loadPdfs(locations, { ...call, maxBytesMb }))[0]
})
