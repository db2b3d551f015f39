/** The first stages of every operation, which turn references into open PDFs. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import type { Scope } from "effect/Scope"
import type { FileCall } from "../domain/call.ts"
import type { InputError } from "../domain/inputErrors.ts"
import type { Location } from "../domain/location.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import { Load, type LoadError } from "../stages/Load.ts"
import { Policy, type PolicyError } from "../stages/Policy.ts"
import { Reference, type ReferenceError } from "../stages/Reference.ts"
import type { Services } from "./layers.ts"

type Locations = NonEmptyReadonlyArray<Location>
type Pdfs = NonEmptyReadonlyArray<LoadedPdf>

export type OpenError = InputError | ReferenceError | PolicyError | LoadError

/** An operation, or a step of one. Its PDFs stay open until the scope closes. */
export type Step<A, E = never> = Effect.Effect<A, E, Services | Scope>

export const resolveReferences = ({ references }: FileCall): Step<Locations, ReferenceError> =>
  Reference.use((reference) => Effect.forEach(references, (given) => reference.resolve(given)))

export const applyPolicy = (locations: Locations): Step<Locations, PolicyError> =>
  Policy.use((policy) => Effect.forEach(locations, (location) => policy.admit(location)))

export const loadPdfs = (locations: Locations, call: FileCall): Step<Pdfs, OpenError> =>
  Load.use((load) => load.all(locations, call))

export const openPdfs = (call: FileCall): Step<Pdfs, OpenError> =>
  resolveReferences(call).pipe(
    Effect.flatMap(applyPolicy),
    Effect.flatMap((locations) => loadPdfs(locations, call)),
  )
