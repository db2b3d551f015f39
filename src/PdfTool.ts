/** The `pdf` tool: its stages, composed. */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { definitionFor, type ToolDefinition } from "./definition.ts"
import * as PdfEngine from "./engine/PdfEngine.ts"
import { type AllModelsFailed, type AttemptError, firstAnswer } from "./Fallback.ts"
import type { Route } from "./Progress.ts"
import * as Provider from "./providers/Provider.ts"
import { type AskResult, askResult, type ReadResult, readResult } from "./results.ts"
import * as Settings from "./Settings.ts"
import * as AddressGuard from "./sources/AddressGuard.ts"
import * as Source from "./sources/Source.ts"
import * as Compose from "./stages/Compose.ts"
import * as Extract from "./stages/Extract.ts"
import * as Input from "./stages/Input.ts"
import * as Load from "./stages/Load.ts"
import * as Models from "./stages/Models.ts"
import * as NativeSend from "./stages/NativeSend.ts"
import * as Policy from "./stages/Policy.ts"
import * as Reference from "./stages/Reference.ts"
import * as Render from "./stages/Render.ts"
import * as Select from "./stages/Select.ts"

export type ReadError = Input.InputError | Reference.ReferenceError | Policy.PolicyError | Load.LoadError
export type AskError = ReadError | Models.NoUsableModel | AttemptError | AllModelsFailed

export class PdfTool extends Context.Service<
  PdfTool,
  {
    readonly ask: (input: Input.AskArguments) => Effect.Effect<AskResult, AskError>
    readonly read: (input: Input.ReadArguments) => Effect.Effect<ReadResult, ReadError>
    readonly models: (model?: string) => Effect.Effect<Models.ModelPlan>
    readonly definition: Effect.Effect<Option.Option<ToolDefinition>>
  }
>()("effect-pdf/PdfTool") {}

export type Stages =
  | Input.Input
  | Reference.Reference
  | Policy.Policy
  | Load.Load
  | Models.Models
  | NativeSend.NativeSend
  | Extract.Extract
  | Select.Select
  | Render.Render
  | Compose.Compose

type Needs = Stages | Provider.Provider | Settings.Settings

export const make: Effect.Effect<PdfTool["Service"], never, Needs> = Effect.gen(function* () {
  const [settings, input, models] = yield* Effect.all([Settings.Settings, Input.Input, Models.Models])
  const [reference, policy, load] = yield* Effect.all([Reference.Reference, Policy.Policy, Load.Load])
  const [extract, select, render] = yield* Effect.all([Extract.Extract, Select.Select, Render.Render])
  const [compose, native, provider] = yield* Effect.all([Compose.Compose, NativeSend.NativeSend, Provider.Provider])

  const open = Effect.fnUntraced(function* (call: Input.FileCall) {
    const locations = yield* Effect.forEach(call.references, (given) => reference.resolve(given))
    const admitted = yield* Effect.forEach(locations, (location) => policy.admit(location))
    return yield* load.all(admitted, call)
  })

  const choosePages = Effect.fnUntraced(function* (pdf: Load.LoadedPdf, call: Input.AskCall) {
    const pages = yield* extract.pages(pdf, yield* select.shortlist(pdf, call))
    return yield* select.choose(pdf, pages, call)
  })

  const ask = Effect.fn("PdfTool.ask")(function* (given: Input.AskArguments) {
    const call = yield* input.ask(given)
    const pdfs = yield* open(call)
    const chain = yield* Models.requireChain(yield* models.plan(call.model))

    // Cached, so that each runs once however many models are tried, and never if a native one answers.
    const selections = yield* Effect.cached(Effect.forEach(pdfs, (pdf) => choosePages(pdf, call), { concurrency: 2 }))
    const pictures = yield* Effect.cached(Effect.flatMap(selections, render.withinBudget))

    const attempt = Effect.fnUntraced(function* (candidate: Provider.Candidate, route: Route) {
      if (route === "native") return yield* native.send(candidate, pdfs, call)
      const { request, deliveries } = yield* compose.request(candidate, {
        prompt: call.prompt,
        selections: yield* selections,
        pictures: route === "pictures" ? yield* pictures : undefined,
      })
      return { reply: yield* provider.ask(candidate, request), deliveries }
    })
    return askResult(yield* firstAnswer(chain, { mode: call.mode, retries: settings.retries }, attempt))
  }, Effect.scoped)

  const read = Effect.fn("PdfTool.read")(function* (given: Input.ReadArguments) {
    const call = yield* input.read(given)
    const [pdf] = yield* open(call)
    const selection = { pdf, pages: yield* extract.pages(pdf, pdf.wanted) }
    return readResult(selection, call.images ? yield* render.each(selection, call.pixels) : undefined)
  }, Effect.scoped)

  const definition = Effect.map(models.plan(), ({ chain }) =>
    chain.length === 0 ? Option.none() : Option.some(definitionFor(settings)),
  )

  return PdfTool.of({ ask, read, models: models.plan, definition })
})

/** Answers a prompt about up to ten PDFs. */
export const ask = (input: Input.AskArguments): Effect.Effect<AskResult, AskError, PdfTool> =>
  PdfTool.use((tool) => tool.ask(input))

/** Gives a PDF's pages as Markdown. It needs no model. */
export const read = (input: Input.ReadArguments): Effect.Effect<ReadResult, ReadError, PdfTool> =>
  PdfTool.use((tool) => tool.read(input))

/** The models that `ask` would try, and why each other one was passed over. */
export const models = (model?: string): Effect.Effect<Models.ModelPlan, never, PdfTool> =>
  PdfTool.use((tool) => tool.models(model))

/** The tool to show an agent; none when no model can be called. */
export const definition: Effect.Effect<Option.Option<ToolDefinition>, never, PdfTool> = PdfTool.use(
  (tool) => tool.definition,
)

/** The pipeline with every stage left open. Provide your own stages first, and `layerStages` for the rest. */
export const layerNoDeps: Layer.Layer<PdfTool, never, Needs> = Layer.effect(PdfTool, make)

/** What the default stages stand on: all that touches the world outside. */
export type Platform = Provider.Provider | PdfEngine.PdfEngine | Source.Source | AddressGuard.AddressGuard | FileSystem

/** The default stages. None depends on another, so any can be swapped alone. */
export const layerStages: Layer.Layer<Stages, Settings.InvalidSettings, Platform | Settings.Settings> = Layer.mergeAll(
  Input.layer,
  Reference.layer,
  Policy.layer,
  Load.layer,
  Models.layer,
  NativeSend.layer,
  Extract.layer,
  Select.layer,
  Render.layer,
  Compose.layer,
)

/** Real files, downloads, PDFium and providers. */
export const layerPlatform: Layer.Layer<Platform, never, Settings.Settings> = Layer.mergeAll(
  Provider.layer,
  PdfEngine.layer,
  Source.layer,
).pipe(Layer.provideMerge([AddressGuard.layer, NodeFileSystem.layer]))

const layerDefaults = layerNoDeps.pipe(Layer.provide(layerStages), Layer.provide(layerPlatform))

/** The whole tool, with settings from an object or from the path of a JSON5 file. */
export const layerWith = (settings: Settings.SettingsInput | string): Layer.Layer<PdfTool, Settings.InvalidSettings> =>
  Layer.provide(
    layerDefaults,
    typeof settings === "string"
      ? Layer.provide(Settings.layerFile(settings), NodeFileSystem.layer)
      : Settings.layer(settings),
  )

/** The whole tool, with keys from the environment and no settings. */
export const layer: Layer.Layer<PdfTool, Settings.InvalidSettings> = layerWith({})
