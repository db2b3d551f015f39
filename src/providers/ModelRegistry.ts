/** The models that layers have added to one tool. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Candidate, nameOf } from "../domain/model.ts"

export class ModelRegistry extends Context.Service<
  ModelRegistry,
  {
    /** A model takes the place of an earlier one of the same name. */
    readonly add: (candidate: Candidate) => Effect.Effect<void>
    /** By `provider/model`, in the order that they were added. */
    readonly models: ReadonlyMap<string, Candidate>
  }
>()("effect-pdf/providers/ModelRegistry") {}

export const layer: Layer.Layer<ModelRegistry> = Layer.sync(ModelRegistry, () => {
  const models = new Map<string, Candidate>()
  return { models, add: (candidate) => Effect.sync(() => void models.set(nameOf(candidate), candidate)) }
})
