/** The `pdf` tool as a service, and its layers. `pipeline/` has a file for each operation. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import * as Struct from "effect/Struct"
import type {
  AskArguments,
  BrowseArguments,
  OutlineArguments,
  ReadArguments,
  SearchArguments,
  TablesArguments,
} from "./domain/arguments.ts"
import type { AskOptions } from "./domain/call.ts"
import type { Location } from "./domain/location.ts"
import type { TextSink } from "./domain/model.ts"
import type { AskResult, ExtractResult } from "./domain/results.ts"
import * as Ask from "./pipeline/ask.ts"
import * as Browse from "./pipeline/browse.ts"
import { type CallTimedOut, withDeadline } from "./pipeline/deadline.ts"
import { definitionFor, type ToolDefinition } from "./pipeline/definition.ts"
import type { AllModelsFailed, AttemptError } from "./pipeline/Fallback.ts"
import { layerServices, layerSettings, type Overrides } from "./pipeline/layers.ts"
import { locate, type OpenError, type Step } from "./pipeline/open.ts"
import * as Read from "./pipeline/read.ts"
import * as Search from "./pipeline/search.ts"
import {
  claimServices,
  onServices,
  type Platform,
  refuseOutside,
  type Services,
  type Stages,
} from "./pipeline/services.ts"
import { type StreamEvent, streamOf } from "./pipeline/stream.ts"
import { prose } from "./request/question.ts"
import { typed } from "./request/typed.ts"
import * as Settings from "./settings/Settings.ts"
import type { NoPdfsFound } from "./sources/errors.ts"
import { Input } from "./stages/Input.ts"
import { withOcrBudget } from "./stages/internal/ocrBudget.ts"
import * as Models from "./stages/Models.ts"

export { layerPlatform, layerSettings, layerStages } from "./pipeline/layers.ts"
export type { Overrides, Platform, Stages }

export type ReadError = OpenError | NoPdfsFound | CallTimedOut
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
    readonly search: (input: SearchArguments) => Effect.Effect<Search.SearchResult, ReadError>
    readonly read: (input: ReadArguments) => Effect.Effect<Read.ReadResult, ReadError>
    /** What `pdf_read` shows an agent: as many pages as one reply should hold, and the arguments that continue. */
    readonly browse: (input: BrowseArguments) => Effect.Effect<Browse.BrowseResult, ReadError>
    readonly outline: (input: OutlineArguments) => Effect.Effect<Read.OutlineResult, ReadError>
    readonly tables: (input: TablesArguments) => Effect.Effect<Read.TablesResult, ReadError>
    /** For a host that works through many files: where a reference leads under the policy. It reads nothing. */
    readonly locate: (reference: string) => Effect.Effect<Location, ReadError>
    /** For such a host: checks the arguments of `ask` other than its files, and fills in their defaults. */
    readonly askOptions: (input: AskArguments) => Effect.Effect<AskOptions, ReadError>
    readonly models: (model?: string) => Effect.Effect<Models.ModelPlan>
    readonly definition: Effect.Effect<Option.Option<ToolDefinition>>
  }
>()("effect-pdf/PdfTool") {}

export const make: Effect.Effect<PdfTool["Service"], never, Services> = Effect.gen(function* () {
  const settings = yield* Settings.Settings
  const withServices = onServices(yield* Effect.context<Services>())
  const run = <A, E>(step: Step<A, E>): Effect.Effect<A, E> => withServices(Effect.scoped(step))
  const plan = (model?: string) => run(Models.Models.use((models) => models.plan(model)))

  const operation = <A, E>(name: string, step: Step<A, E>): Effect.Effect<A, E | CallTimedOut> =>
    run(step).pipe(withOcrBudget, withDeadline(settings.callTimeout), Effect.withSpan(`PdfTool.${name}`))

  const ask = (given: AskArguments, onText?: TextSink): Effect.Effect<AskResult, AskError> =>
    Effect.map(operation("ask", Ask.ask(given, prose, onText)), Struct.omit(["value"]))

  return PdfTool.of({
    ask: (given) => ask(given),
    extract: <A, R>(schema: Schema.Codec<A, unknown, R, unknown>, given: AskArguments) =>
      Effect.flatMap(Effect.context<R>(), (context) =>
        operation(
          "extract",
          Ask.ask(given, (cite) => typed(schema, context, cite)),
        ),
      ),
    stream: (given) => streamOf((onText) => ask(given, onText)),
    read: (given) => operation("read", Read.read(given)),
    search: (given) => operation("search", Search.search(given)),
    browse: (given) => operation("browse", Browse.browse(given)),
    outline: (given) => operation("outline", Read.outline(given)),
    tables: (given) => operation("tables", Read.tables(given)),
    locate: (reference) => run(locate(reference)),
    askOptions: (given) => run(Input.use((input) => input.askOptions(given))),
    models: plan,
    definition: Effect.map(plan(), ({ chain }) =>
      chain.length === 0 ? Option.none() : Option.some(definitionFor(settings)),
    ),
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

/** Finds the pages that match a query, in PDFs, folders or globs. It needs no model. */
export const search = (input: SearchArguments): Effect.Effect<Search.SearchResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.search(input))

/** Gives a PDF's pages as Markdown. It needs no model. */
export const read = (input: ReadArguments): Effect.Effect<Read.ReadResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.read(input))

/** Gives a PDF's titles with their pages. It needs no model. */
export const outline = (input: OutlineArguments): Effect.Effect<Read.OutlineResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.outline(input))

/** Gives a PDF's tables as rows of cells. It needs no model. */
export const tables = (input: TablesArguments): Effect.Effect<Read.TablesResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.tables(input))

/** The models that `ask` would try, and why each other one was passed over. */
export const models = (model?: string): Effect.Effect<Models.ModelPlan, never, PdfTool> =>
  PdfTool.use((tool) => tool.models(model))

/** The tool to show an agent; none when no model can be called. */
export const definition: Effect.Effect<Option.Option<ToolDefinition>, never, PdfTool> = PdfTool.use(
  (tool) => tool.definition,
)

/** The pipeline with every stage left open. Provide your own stages first, and `layerStages` for the rest. */
export const layerNoDeps: Layer.Layer<PdfTool, never, Services> = Layer.fresh(
  Layer.effect(PdfTool, Effect.andThen(claimServices, make)),
)

/** The whole tool, with settings from an object or from the path of a JSON5 file, and any services of your own. */
export const layerWith = <E1 = never, R1 = never, E2 = never, R2 = never>(
  settings: Settings.SettingsInput | string,
  overrides: Overrides<E1, R1, E2, R2> = {},
): Layer.Layer<
  PdfTool,
  Settings.InvalidSettings | E1 | E2,
  Exclude<Exclude<R1, Stages | Platform> | Exclude<R2, Platform>, Settings.Settings>
> =>
  layerNoDeps.pipe(Layer.provide(layerServices(overrides)), Layer.provide(layerSettings(settings))) as ReturnType<
    typeof layerWith<E1, R1, E2, R2>
  >

/** The whole tool, with keys from the environment and no settings. */
export const layer: Layer.Layer<PdfTool, Settings.InvalidSettings> = Layer.unwrap(
  Effect.map(refuseOutside([Settings.Settings], "use PdfTool.layerWith(settings)"), () => layerWith({})),
)
