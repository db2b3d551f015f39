/** Reads a failed request, from any provider, as a reason that tells the fallback what to do. */
import * as Duration from "effect/Duration"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { causeChain } from "../problems.ts"
import type { Reason } from "./ProviderError.ts"
import type { Refusal } from "./transport.ts"

export interface Failure {
  readonly reason: Reason
  readonly detail: string
}

const QUOTA =
  /insufficient_quota|credit.balance|spend_limit|usage_limit|API usage limits|PerDay|limit: 0\b|"quotaValue":\s*"0"/i
const BAD_KEY = /API_KEY_INVALID|FAILED_PRECONDITION|authentication_error|permission_error/
const NO_VISION =
  /mmproj|limit.mm.per.prompt|at most \d+ image|not a multimodal|(not|n't|no endpoints).{0,40}support.{0,40}(image|vision|multimodal)|(image|vision).{0,60}(not|only) supported/i
const BAD_INPUT =
  /media_processing_failed|document_text_limit|image_dimensions|invalid_image|image_too_large|INVALID_ARGUMENT|context.(length|size|window)|too (long|large)|\bPDF\b/i

/** An error inside a stream has no status of its own, only a word for one. */
const impliedStatus = (body: string): number => {
  const code = /"code":\s*([45]\d\d)\b/.exec(body)?.[1]
  if (code !== undefined) return Number(code)
  if (/rate_limit|slow_down/.test(body)) return 429
  return /invalid_|context_length/.test(body) ? 400 : 500
}

const waitOf = ({ headers, body }: Refusal, now: number): Duration.Duration | undefined => {
  const after = headers.get("retry-after") ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? "none"
  const millis = [Number(headers.get("retry-after-ms") ?? NaN), Number(after) * 1000, Date.parse(after) - now].find(
    Number.isFinite,
  )
  return millis === undefined ? undefined : Duration.millis(Math.max(0, millis))
}

const reasonOf = (refusal: Refusal, now: number): Reason => {
  const { body, headers } = refusal
  if (refusal.status < 300 && !body.includes('"error"')) return { _tag: "InvalidRequest" }
  const status = refusal.status < 300 ? impliedStatus(body) : refusal.status
  if (status === 402 || QUOTA.test(body)) return { _tag: "QuotaExhausted" }
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return { _tag: "BadCredentials" }
  // llama.cpp reports these two as a 500, which no retry mends.
  if (NO_VISION.test(body)) return { _tag: "PicturesRefused" }
  if (status === 413 || body.includes("exceed_context_size")) return { _tag: "InputRefused" }
  const advice = headers.get("x-should-retry")
  const transient = status === 408 || status === 409 || status === 429 || (status >= 500 && status !== 501)
  if (advice === "true" || (transient && advice !== "false")) {
    return { _tag: status === 429 ? "RateLimited" : "Unavailable", retryAfter: waitOf(refusal, now) }
  }
  return { _tag: (status === 400 || status === 422) && BAD_INPUT.test(body) ? "InputRefused" : "InvalidRequest" }
}

const Message = Schema.Struct({ message: Schema.String })
const decodeBody = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Union([Schema.Struct({ error: Message }), Message])),
)
const messageIn = (body: string): string =>
  Option.match(decodeBody(body), {
    onNone: () => (/^\s*</.test(body) ? "an HTML page" : body),
    onSome: (found) => ("error" in found ? found.error : found).message,
  })

export const classifyRefusal = (refusal: Refusal, now: number): Failure => {
  const what = refusal.status < 300 ? "with no stream of text" : ""
  return {
    reason: reasonOf(refusal, now),
    detail: [`HTTP ${refusal.status} ${what}`.trim(), messageIn(refusal.body)].filter(Boolean).join(": "),
  }
}

/** An SDK throws for an error event in its stream, with the event as JSON, and for a connection that fails. */
export const classifyThrown = (error: unknown, now: number): Failure => {
  const detail = causeChain(error)
  const event =
    Predicate.hasProperty(error, "error") && error.error ? JSON.stringify({ error: error.error }) : undefined
  const body = event ?? /\{"error":.*/s.exec(detail)?.[0]
  if (body === undefined) return { reason: { _tag: "Unavailable" }, detail }
  return { reason: reasonOf({ status: 200, headers: new Headers(), body }, now), detail }
}
