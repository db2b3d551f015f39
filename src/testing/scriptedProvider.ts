/** A provider that replies from a script, and keeps what it was asked. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import { nameOf, type Reply, type Request } from "../providers/model.ts"
import { Provider } from "../providers/Provider.ts"
import { ProviderError, type Reason } from "../providers/ProviderError.ts"

/** An answer's text, a whole reply, or a reason to fail, such as `{ _tag: "RateLimited" }`. */
export type Step = string | Reply | Reason

export interface ScriptedProvider {
  readonly layer: Layer.Layer<Provider>
  /** Every request so far, with its `provider/model`. */
  readonly calls: ReadonlyArray<Request & { readonly model: string }>
}

/** Each request takes the next step. A request past the script's end is a defect, so that a test cannot miss it. */
export const scriptedProvider = (...script: ReadonlyArray<Step>): ScriptedProvider => {
  const calls: Array<ScriptedProvider["calls"][number]> = []
  const ask: Provider["Service"]["ask"] = Effect.fnUntraced(function* (candidate, request) {
    const model = nameOf(candidate)
    const step = script[calls.length]
    calls.push({ ...request, model })
    if (step === undefined) return yield* Effect.die(new Error(`The script has no step for request ${calls.length}.`))
    if (Predicate.isString(step)) return { text: step, truncated: false }
    return "_tag" in step ? yield* new ProviderError({ model, reason: step, detail: `scripted ${step._tag}` }) : step
  })
  return { calls, layer: Layer.succeed(Provider, { ask }) }
}
