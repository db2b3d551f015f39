/** The models that layers have added to one tool. */
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import type { Candidate } from "../domain/model.ts"

/** By `provider/model`, in the order that they were added. */
export class ModelRegistry extends Context.Service<ModelRegistry, Map<string, Candidate>>()(
  "effect-pdf/providers/ModelRegistry",
) {}

export const layer: Layer.Layer<ModelRegistry> = Layer.sync(ModelRegistry, () => new Map())
