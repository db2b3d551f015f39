/** Lets the host's own `LanguageModel` answer, so that `pdf` needs no key of its own. */
import { LanguageModel } from "effect/ai/LanguageModel"
import { ModelName, ProviderName } from "effect/ai/Model"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as PdfTool from "../../PdfTool.ts"
import { PASSAGES_MODEL } from "../../providers/catalogue.ts"
import type { ModelRegistry } from "../../providers/ModelRegistry.ts"
import * as Provider from "../../providers/Provider.ts"
import type { InvalidSettings, Settings, SettingsInput } from "../../settings/Settings.ts"
import { Models, type ModelPlan } from "../../stages/Models.ts"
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

/** An agent's `model` argument must not send a file to a vendor that the host did not choose. */
const layerOnly = (own: string, id: string): Layer.Layer<Models, never, Models> =>
  Layer.effect(
    Models,
    Models.useSync((builtIn) => ({
      plan: (model = own): Effect.Effect<ModelPlan> => {
        if (model === PASSAGES_MODEL) return builtIn.plan(model)
        if (model === own || model === id)
          return Effect.map(builtIn.plan(own), (plan) => ({ ...plan, source: "agent" }))
        const refused = { model, source: "argument", why: `only ${own} answers here`, broken: false } as const
        return Effect.succeed({ chain: [], source: undefined, passedOver: [refused] })
      },
    })),
  )

/** Makes the `LanguageModel` a tool's only model. Give it as `stages`, or provide it before `PdfTool.layerStages`. */
export const layerServices = ({ vision = true, contextWindow }: Options = {}): Layer.Layer<
  Models | Provider.Provider,
  never,
  LanguageModel | Models | ModelRegistry | Settings
> =>
  Effect.gen(function* () {
    const [provider, id] = yield* Effect.all([nameFrom(ProviderName, "host"), nameFrom(ModelName, "model")])
    const name = `${provider}/${id}` as const
    const model = Provider.layerModel({ name, vision, contextWindow, ask: askLanguageModel(yield* LanguageModel) })
    // With the real Provider, the model answers also where that is a stand-in, as in `layerTest`.
    return Layer.mergeAll(model, layerOnly(name, id), Provider.layer)
  }).pipe(Layer.unwrap, Layer.fresh)

/** The whole tool, with the `LanguageModel` as its only model. `settings` is an object, or the path of a JSON5 file. */
export const layerWith = ({
  settings = {},
  ...options
}: Options & { readonly settings?: SettingsInput | string | undefined }): Layer.Layer<
  PdfTool.PdfTool,
  InvalidSettings,
  LanguageModel
> =>
  // Fresh, or a sub-agent's files would go to its parent's model.
  Layer.fresh(PdfTool.layerWith(settings, { stages: layerServices(options) }))

export const layer: Layer.Layer<PdfTool.PdfTool, InvalidSettings, LanguageModel> = layerWith({})
