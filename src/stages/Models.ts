/** Decides which models to try. It makes no network call and loads no SDK. */
import * as Config from "effect/Config"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Redacted from "effect/Redacted"
import type { SdkClient } from "../domain/model.ts"
import { orDefault } from "../internal/layers.ts"
import { PASSAGES_MODEL } from "../providers/catalogue.ts"
import { variablesIn } from "../providers/endpoints.ts"
import * as ModelRegistry from "../providers/ModelRegistry.ts"
import { quotePassages } from "../providers/passages.ts"
import { layerModel } from "../providers/Provider.ts"
import { InvalidSettings, Settings } from "../settings/Settings.ts"
import { type ModelPlan, planModels } from "./internal/modelChain.ts"

export type { SdkClient }
export { type ModelPlan, type ModelSource, NoUsableModel, type PassedOver } from "./internal/modelChain.ts"

/** The `provider/model` that the calling agent runs on. Provide it around a call; it stands in for the default model. */
export const SessionModel: Context.Reference<string | undefined> = Context.Reference<string | undefined>(
  "effect-pdf/stages/SessionModel",
  { defaultValue: () => undefined },
)

/** By provider id. */
export type Keys = Readonly<Record<string, string | Redacted.Redacted | undefined>>
export type Clients = Readonly<Record<string, SdkClient | undefined>>

/** The calling agent's API keys. Provide them around a call; they come before those of the settings and environment. */
export const SessionKeys: Context.Reference<Keys> = Context.Reference<Keys>("effect-pdf/stages/SessionKeys", {
  defaultValue: () => ({}),
})

/** Ready-made SDK clients, as for Bedrock, Vertex or Azure. Provide them to the tool's layer, or around a call. */
export const SdkClients: Context.Reference<Clients> = Context.Reference<Clients>("effect-pdf/stages/SdkClients", {
  defaultValue: () => ({}),
})

export const layerClients = (clients: Clients): Layer.Layer<never> => Layer.succeed(SdkClients, clients)

/** Later records win. */
const byId = <A>(...records: ReadonlyArray<Readonly<Record<string, A | undefined>>>): ReadonlyMap<string, A> =>
  new Map(
    records
      .flatMap((record) => Object.entries(record))
      .flatMap(([id, value]) => (value ? [[id.toLowerCase(), value] as const] : [])),
  )

export class Models extends Context.Service<
  Models,
  {
    /** `model` is the call's argument: where it is given, it is the only candidate. */
    readonly plan: (model?: string) => Effect.Effect<ModelPlan>
  }
>()("effect-pdf/stages/Models") {}

export const make: Effect.Effect<Models["Service"], InvalidSettings, Settings | ModelRegistry.ModelRegistry> =
  Effect.gen(function* () {
    const settings = yield* Settings
    const added = yield* ModelRegistry.ModelRegistry
    const sharedClients = yield* SdkClients
    const environment = new Map<string, Redacted.Redacted>()
    for (const name of variablesIn(settings)) {
      const value = yield* Effect.mapError(
        Config.option(Config.Redacted(name)),
        () => new InvalidSettings({ problem: `the variable ${name} cannot be read` }),
      )
      if (Option.isSome(value)) environment.set(name, value.value)
    }
    return Models.of({
      plan: Effect.fn("Models.plan")(function* (model) {
        const access = {
          environment,
          added,
          keys: byId(yield* SessionKeys),
          clients: byId(sharedClients, yield* SdkClients),
        }
        return planModels(settings, access, { model, sessionModel: yield* SessionModel })
      }),
    })
  })

const passages = layerModel({ name: PASSAGES_MODEL, extractive: true, ask: quotePassages })

export const layer: Layer.Layer<Models | ModelRegistry.ModelRegistry, InvalidSettings, Settings> = Layer.merge(
  Layer.effect(Models, make),
  passages,
).pipe(Layer.provideMerge(orDefault(ModelRegistry.ModelRegistry, ModelRegistry.layer)))
