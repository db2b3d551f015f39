/** A request to a model that is a function in this process. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { ModelFunction, Reply, ReplyEvent, Request } from "../domain/model.ts"
import { Reason } from "../domain/ProviderError.ts"
import { withoutSecrets } from "../internal/text.ts"
import { classifyThrown } from "./classify.ts"
import type { Outgoing } from "./exchange.ts"
import { scrubOpaque } from "./secrets.ts"

const isFailure = Schema.is(Schema.Struct({ reason: Reason, detail: Schema.String }))

/** The function's keys are unknown here, so anything that looks like a key is removed. */
const redact = (text: string): string => scrubOpaque(text.replace(/https?:\/\/[^\s)]+/g, withoutSecrets))

const eventOf = (given: string | Reply | ReplyEvent): ReplyEvent => {
  if (typeof given === "string") return { text: given }
  return "truncated" in given && given.truncated ? { ...given, ending: "truncated" } : given
}

export const toFunction = (ask: ModelFunction, request: Request): Outgoing => {
  const reply = ask(request)
  const events = (Effect.isEffect(reply) ? Stream.fromEffect(reply) : reply).pipe(
    Stream.map(eventOf),
    Stream.prepend<ReplyEvent>([{ ending: "complete" }]),
    Stream.mapError((error) => (Cause.isUnknownError(error) ? error.cause : error)),
    Stream.mapError((error) => (isFailure(error) ? error : classifyThrown(error, 0, request))),
  )
  return { events, isStreamed: !Effect.isEffect(reply), redact }
}
