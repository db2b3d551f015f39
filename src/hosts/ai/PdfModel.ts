/** Lets the host's own `LanguageModel` answer, so that `pdf` needs no key of its own. */
import { LanguageModel } from "effect/ai/LanguageModel"
import { ModelName, ProviderName } from "effect/ai/Model"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as PdfTool from "../../PdfTool.ts"
import { PASSAGES_MODEL } from "../../providers/catalogue.ts"
import { type Candidate, nameOf } from "../../domain/model.ts"
import * as Provider from "../../providers/Provider.ts"
import { type InvalidSettings, Settings, type SettingsInput } from "../../settings/Settings.ts"
import * as Models from "../../stages/Models.ts"
import { askLanguageModel } from "./askLanguageModel.ts"

/** A `LanguageModel` does not say what it can take. */
export interface Options {
  /** Default: true. A model that refuses pictures is asked again with text alone. */
  readonly vision?: boolean | undefined
  /** In tokens. Default: 128,000, or what the model's refusal says. */
  readonly contextWindow?: number | undefined
}

const nameFrom = <Id>(key: Context.Key<Id, string>, unnamed: string): Effect.Effect<string> =>
  Effect.map(
    Effect.serviceOption(key),
    Option.getOrElse(() => unnamed),
  )

const make = Effect.fnUntraced(function* ({ vision = true, contextWindow = Infinity }: Options) {
  const [languageModel, settings] = yield* Effect.all([LanguageModel, Settings])
  const [builtInModels, builtInProvider] = yield* Effect.all([Models.make, Provider.make])
  const candidate: Candidate = {
    provider: yield* nameFrom(ProviderName, "host"),
    model: yield* nameFrom(ModelName, "model"),
    endpoint: "host",
    native: undefined,
    vision,
    contextWindow,
    maxOutputTokens: Infinity,
  }
  const own = nameOf(candidate)

  // An agent's `model` argument must not send a file to a vendor that the host did not choose.
  const plan: Models.Models["Service"]["plan"] = (model = own) => {
    if (model === PASSAGES_MODEL) return builtInModels.plan(model)
    const refused = { model, source: "argument", why: `only ${own} answers here`, broken: false } as const
    return Effect.succeed(
      [own, candidate.model].includes(model)
        ? { chain: [candidate], source: "agent", passedOver: [] }
        : { chain: [], source: undefined, passedOver: [refused] },
    )
  }
  const ask: Provider.Provider["Service"]["ask"] = (to, request, onText) =>
    to.endpoint === "host"
      ? askLanguageModel({ languageModel, candidate: to, deadlines: settings, onText }, request)
      : builtInProvider.ask(to, request, onText)

  return Context.make(Models.Models, { plan }).pipe(Context.add(Provider.Provider, { ask }))
})

/** The two services that it replaces, for a pipeline of your own. Provide them before `PdfTool.layerStages`. */
export const layerServices = (
  options: Options = {},
): Layer.Layer<Models.Models | Provider.Provider, InvalidSettings, LanguageModel | Settings> =>
  Layer.fresh(Layer.effectContext(make(options)))

/** The whole tool, with the `LanguageModel` as its only model. `settings` is an object, or the path of a JSON5 file. */
export const layerWith = ({
  settings = {},
  ...options
}: Options & { readonly settings?: SettingsInput | string | undefined }): Layer.Layer<
  PdfTool.PdfTool,
  InvalidSettings,
  LanguageModel
> =>
  PdfTool.layerNoDeps.pipe(
    Layer.provide(layerServices(options)),
    Layer.provide(PdfTool.layerStages),
    Layer.provide(PdfTool.layerPlatform),
    Layer.provide(PdfTool.layerSettings(settings)),
    // Or a sub-agent's files would go to its parent's model.
    Layer.fresh,
  )

export const layer: Layer.Layer<PdfTool.PdfTool, InvalidSettings, LanguageModel> = layerWith({})
