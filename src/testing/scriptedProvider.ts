/** A provider that replies from a script, and keeps what it was asked. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import { nameOf, type Reply, type Request, type TextSink } from "../domain/model.ts"
import { ProviderError, type Reason } from "../domain/ProviderError.ts"
import { Provider } from "../providers/Provider.ts"

/** An answer's text, a whole reply, or a reason to fail, such as `{ _tag: "RateLimited" }`. */
export type Step = string | Reply | Reason

/** A request, with its `provider/model`. */
export type Call = Request & { readonly model: string }

/** Text is streamed word by word. Write to `onText` to choose the pieces, or to break off an answer. */
export type Responder = (call: Call, onText: TextSink) => Step | Effect.Effect<Step>

export interface ScriptedProvider {
  readonly layer: Layer.Layer<Provider>
  /** Every request so far. */
  readonly calls: ReadonlyArray<Call>
}

/**
 * Each request takes the next step, and one past the script's end is a defect, so that a test cannot miss it. A long
 * read makes its requests side by side, in no fixed order: give one function, which answers them all.
 */
export const scriptedProvider = (...script: ReadonlyArray<Step> | readonly [Responder]): ScriptedProvider => {
  const calls: Array<Call> = []
  const [first] = script
  const respond: Responder = Predicate.isFunction(first)
    ? first
    : () =>
        (script[calls.length - 1] as Step | undefined) ??
        Effect.die(new Error(`The script has no step for request ${calls.length}.`))

  const ask: Provider["Service"]["ask"] = Effect.fnUntraced(function* (candidate, request, onText) {
    const call = { ...request, model: nameOf(candidate) }
    calls.push(call)
    let hasWritten = false
    const write: TextSink = (text) => {
      hasWritten = true
      return onText?.(text) ?? Effect.void
    }
    const given = respond(call, write)
    const step = Effect.isEffect(given) ? yield* given : given

    if (Predicate.isString(step)) {
      if (onText && !hasWritten) yield* Effect.forEach(step.match(/\s*\S+/g) ?? [], onText)
      return { text: step, truncated: false }
    }
    if (!("_tag" in step)) return step
    return yield* new ProviderError({ model: call.model, reason: step, detail: `scripted ${step._tag}` })
  })
  return { calls, layer: Layer.succeed(Provider, { ask }) }
}
