/** The `pdf` tool: its stages, composed. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Schema from "effect/Schema"
import type { Scope } from "effect/Scope"
import * as Stream from "effect/Stream"
import { conclude, type Form, type LastRequest, PromptCache, prose, questionFor } from "./request/question.ts"
import { type StreamEvent, streamOf } from "./pipeline/stream.ts"
import { typed } from "./request/typed.ts"
import * as Browse from "./pipeline/browse.ts"
import { type CallTimedOut, within } from "./pipeline/deadline.ts"
import { layerPlatform, layerSettings, layerStages, type Stages } from "./pipeline/defaults.ts"
import { definitionFor, type ToolDefinition } from "./pipeline/definition.ts"
import * as Extraction from "./pipeline/extraction.ts"
import { type AllModelsFailed, type AttemptError, firstAnswer, type Turn } from "./pipeline/Fallback.ts"
import { countDelivered } from "./domain/metrics.ts"
import type * as Provider from "./providers/Provider.ts"
import {
  type AskResult,
  askResult,
  type ExtractResult,
  type ReadResult,
  readResult,
  type SearchResult,
  searchResult,
} from "./domain/results.ts"
import { warm } from "./retrieval/warm.ts"
import * as Settings from "./settings/Settings.ts"
import type { Location } from "./domain/location.ts"
import * as Extract from "./stages/Extract.ts"
import * as Input from "./stages/Input.ts"
import * as Load from "./stages/Load.ts"
import * as Models from "./stages/Models.ts"
import * as NativeSend from "./stages/NativeSend.ts"
import * as Policy from "./stages/Policy.ts"
import * as Reference from "./stages/Reference.ts"
import * as Render from "./stages/Render.ts"
import type * as Select from "./stages/Select.ts"
import * as Verify from "./stages/Verify.ts"
import type { AskArguments, BrowseArguments, ReadArguments, SearchArguments } from "./domain/arguments.ts"

export * from "./pipeline/defaults.ts"

export type ReadError = Input.InputError | Reference.ReferenceError | Policy.PolicyError | Load.LoadError | CallTimedOut
export type AskError = ReadError | Models.NoUsableModel | AttemptError | AllModelsFailed

export class PdfTool extends Context.Service<
  PdfTool,
  {
    readonly ask: (input: AskArguments) => Effect.Effect<AskResult, AskError>
    readonly extract: <A, R = never>(
      schema: Schema.Codec<A, unknown, R, unknown>,
      input: AskArguments,
    ) => Effect.Effect<ExtractResult<A>, AskError, R>
    readonly stream: (input: AskArguments) => Stream.Stream<StreamEvent, AskError>
    readonly search: (input: SearchArguments) => Effect.Effect<SearchResult, ReadError>
    readonly read: (input: ReadArguments) => Effect.Effect<ReadResult, ReadError>
    /** What `pdf_read` shows an agent: as many pages as one reply should hold, and the arguments that continue. */
    readonly browse: (input: BrowseArguments) => Effect.Effect<Browse.BrowseResult, ReadError>
    /** Checks a call, and finds its first file under the policy, as `ask` would. It reads nothing. */
    readonly locate: (
      input: AskArguments,
    ) => Effect.Effect<{ readonly call: Input.AskCall; readonly location: Location }, ReadError>
    readonly models: (model?: string) => Effect.Effect<Models.ModelPlan>
    readonly definition: Effect.Effect<Option.Option<ToolDefinition>>
  }
>()("effect-pdf/PdfTool") {}

type Needs = Stages | Provider.Provider | Settings.Settings

export const make: Effect.Effect<PdfTool["Service"], never, Needs> = Effect.gen(function* () {
  const [settings, input, models] = yield* Effect.all([Settings.Settings, Input.Input, Models.Models])
  const [reference, policy, load] = yield* Effect.all([Reference.Reference, Policy.Policy, Load.Load])
  const [native, extraction, verify] = yield* Effect.all([NativeSend.NativeSend, Extraction.make, Verify.Verify])
  const [extractor, render, excerpt] = yield* Effect.all([Extract.Extract, Render.Render, Browse.make])
  const inTime = within(settings.callTimeout)

  const admit = Effect.fnUntraced(function* (call: Input.FileCall) {
    const locations = yield* Effect.forEach(call.references, (given) => reference.resolve(given))
    return yield* Effect.forEach(locations, (location) => policy.admit(location))
  })
  const open = (call: Input.FileCall): Effect.Effect<NonEmptyReadonlyArray<Load.LoadedPdf>, ReadError, Scope> =>
    Effect.flatMap(admit(call), (locations) => load.all(locations, call))

  const answer = Effect.fnUntraced(
    function* <A>(call: Input.AskCall, form: Form<A>, onText?: Provider.TextSink) {
      const pdfs = yield* open(call)
      const chain = yield* Models.requireChain(yield* models.plan(call.model))
      const cache = settings.promptCache && (yield* PromptCache)
      const byExtraction = yield* extraction(pdfs, call, form)

      const attempt = Effect.fnUntraced(function* (turn: Turn) {
        const question = questionFor(turn, call, form, { cache, onText })
        const asPdfs: LastRequest = (put) => native.send(turn.candidate, pdfs, put)
        const request = turn.route === "native" ? asPdfs : yield* byExtraction(turn, question)
        return yield* conclude(turn, question, form, request)
      })
      const outcome = yield* firstAnswer(chain, { mode: call.mode, retries: settings.retries }, attempt)

      const { value, quotes, deliveries } = outcome.answer
      yield* countDelivered(deliveries)
      const checked = call.cite
        ? yield* Effect.provideService(verify.quotes(quotes, pdfs), Extract.Extract, extractor)
        : undefined
      return { value, result: askResult(call, outcome, checked) }
    },
    Effect.scoped,
    inTime,
  )

  const ask = Effect.fn("PdfTool.ask")(function* (given: AskArguments, onText?: Provider.TextSink) {
    const call = yield* input.ask(given)
    return (yield* answer(call, prose(call.cite), onText)).result
  })

  const extract: PdfTool["Service"]["extract"] = Effect.fn("PdfTool.extract")(function* (schema, given) {
    const call = yield* input.ask(given)
    const { value, result } = yield* answer(call, yield* typed(schema, call.cite))
    return { value, ...result }
  })

  const wantedOf = (pdf: Load.LoadedPdf): Effect.Effect<Select.Selection, ReadError> =>
    Effect.map(extractor.pages(pdf, pdf.wanted), (pages) => ({ pdf, pages }))

  const read = Effect.fn("PdfTool.read")(
    function* (given: ReadArguments) {
      const call = yield* input.read(given)
      const selection = yield* wantedOf((yield* open(call))[0])
      return readResult(selection, call.images ? yield* render.each(selection, call.pixels) : undefined)
    },
    Effect.scoped,
    inTime,
  )

  const search = Effect.fn("PdfTool.search")(
    function* (given: SearchArguments) {
      const call = yield* input.search(given)
      const selections = yield* Effect.forEach(yield* open(call), wantedOf, { concurrency: 2 })
      yield* Effect.forEach(selections, ({ pages }) => warm(pages))
      return searchResult(selections, call)
    },
    Effect.scoped,
    inTime,
  )

  const browse = Effect.fn("PdfTool.browse")(
    function* (given: BrowseArguments) {
      const [options, call] = yield* Effect.all([Browse.decode(given), input.read(given)])
      return yield* excerpt((yield* open(call))[0], call, options)
    },
    Effect.scoped,
    inTime,
  )

  const locate = Effect.fnUntraced(function* (given: AskArguments) {
    const call = yield* input.ask(given)
    return { call, location: (yield* admit(call))[0] }
  })

  const definition = Effect.map(models.plan(), ({ chain }) =>
    chain.length === 0 ? Option.none() : Option.some(definitionFor(settings)),
  )

  return PdfTool.of({
    ask: (given) => ask(given),
    extract,
    stream: (given) => streamOf((onText) => ask(given, onText)),
    read,
    search,
    browse,
    locate,
    models: models.plan,
    definition,
  })
})

/** Answers a prompt about up to ten PDFs. */
export const ask = (input: AskArguments): Effect.Effect<AskResult, AskError, PdfTool> =>
  PdfTool.use((tool) => tool.ask(input))

/** Answers as a value of the schema's type. A reply that does not decode is a failed attempt. */
export const extract = <A, R = never>(
  schema: Schema.Codec<A, unknown, R, unknown>,
  input: AskArguments,
): Effect.Effect<ExtractResult<A>, AskError, PdfTool | R> => PdfTool.use((tool) => tool.extract(schema, input))

/** `ask` as it happens: progress, the text as it is written, and last the result. */
export const stream = (input: AskArguments): Stream.Stream<StreamEvent, AskError, PdfTool> =>
  Stream.unwrap(PdfTool.useSync((tool) => tool.stream(input)))

/** Finds the pages that best match a query. It needs no model. */
export const search = (input: SearchArguments): Effect.Effect<SearchResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.search(input))

/** Gives a PDF's pages as Markdown. It needs no model. */
export const read = (input: ReadArguments): Effect.Effect<ReadResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.read(input))

/** The models that `ask` would try, and why each other one was passed over. */
export const models = (model?: string): Effect.Effect<Models.ModelPlan, never, PdfTool> =>
  PdfTool.use((tool) => tool.models(model))

/** The tool to show an agent; none when no model can be called. */
export const definition: Effect.Effect<Option.Option<ToolDefinition>, never, PdfTool> = PdfTool.use(
  (tool) => tool.definition,
)

/** The pipeline with every stage left open. Provide your own stages first, and `layerStages` for the rest. */
export const layerNoDeps: Layer.Layer<PdfTool, never, Needs> = Layer.fresh(Layer.effect(PdfTool, make))

/** The whole tool, but for its settings. */
export const layerDefaults: Layer.Layer<PdfTool, Settings.InvalidSettings, Settings.Settings> = layerNoDeps.pipe(
  Layer.provide(layerStages),
  Layer.provide(layerPlatform),
  Layer.fresh,
)

/** The whole tool, with settings from an object or from the path of a JSON5 file. */
export const layerWith = (settings: Settings.SettingsInput | string): Layer.Layer<PdfTool, Settings.InvalidSettings> =>
  Layer.provide(layerDefaults, layerSettings(settings))

/** The whole tool, with keys from the environment and no settings. */
export const layer: Layer.Layer<PdfTool, Settings.InvalidSettings> = layerWith({})
