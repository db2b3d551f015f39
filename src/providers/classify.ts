/** Reads a failed request, from any provider, as a reason that tells the fallback what to do. */
import * as Duration from "effect/Duration"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { messageParts, type Request } from "../domain/model.ts"
import type { Failure, Reason } from "../domain/ProviderError.ts"
import { causeChain } from "../internal/problems.ts"
import type { Refusal } from "./transport.ts"

/** What interrupts a quotation: quote marks, escapes, a cut, or the colon that leads into it. */
const BREAKS = /(\\+(?:u[\da-f]{4}|.)|["'`…]|\.{3}|: )/i

/**
 * An error may quote the request, and a bank statement's "credit balance" must not be read as spent quota. One word alone
 * is kept, since a document may well name an error's code.
 */
const withoutEcho = (body: string, request: Request | undefined): string => {
  if (request === undefined) return body
  const parts = messageParts(request)
  const sent = parts.map((part) => (part.type === "text" ? part.text : "")).join("\n")
  const files = [...parts.filter((part) => part.type === "pdf"), ...request.pages]
  return [...new Set(files.map(({ name }) => name.replace(/\.pdf$/i, "")))]
    .reduce((rest, name) => rest.replaceAll(`${name}.pdf`, ".pdf").replaceAll(`${name}.PDF`, ".pdf"), body)
    .split(BREAKS)
    .filter((stretch) => !(/\S \S/.test(stretch) && sent.includes(stretch.trim())))
    .join("")
}

const QUOTA =
  /insufficient_quota|billing_error|credit.balance|spend_limit|usage_limit|API usage limits|PerDay|limit: 0\b|"quotaValue":\s*"0"/i
const BAD_KEY =
  /API_KEY_INVALID|FAILED_PRECONDITION|authentication_error|permission_error|PERMISSION_DENIED|invalid_api_key/
const FILTERED = /content.filter|policy_violation|bio_policy|"invalid_prompt"|flagged_input/
const NO_VISION =
  /mmproj|limit.mm.per.prompt|at most \d+ image|not a multimodal|(not|n't|no endpoints).{0,40}support.{0,40}(image|vision|multimodal)|(image|vision).{0,60}(not|only) supported/i
const BAD_MEDIA =
  /media_processing_failed|image_dimensions|invalid_image|image_(file_)?too_|image_parse|process.{0,10} image/i
const TOO_LARGE = /document_text_limit|context.(length|size|window)|too.(long|large)/i
const BAD_INPUT = /INVALID_ARGUMENT|\bPDF\b/i
const BAD_SCHEMA = /response_format|json.schema|grammar/i

/** How servers state the size of their context in refusing a request. */
const CONTEXT_SIZES = [
  /"n_ctx":\s*(\d+)/,
  /(?:maximum|available) (?:context|model) (?:length|size) (?:is |of |\()(\d+)/i,
  /context length (?:is|of) only (\d+)/i,
  /exceed the configured limit of (\d+) tokens/i,
  /(\d+) maximum context length/i,
  /tokens > (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /maximum number of tokens allowed \(?(\d+)/i,
  // One request that is over the account's tokens a minute is refused as a rate limit, but no wait lets it through.
  /Request too large .{0,200}?\(TPM\): Limit (\d+)/,
]

const contextIn = (body: string): number | undefined =>
  CONTEXT_SIZES.map((pattern) => Number(pattern.exec(body)?.[1])).find((size) => Number.isSafeInteger(size) && size > 0)

/** An error inside a stream has no status of its own, only a word for one. */
const impliedStatus = (body: string): number => {
  const code = /"code":\s*([45]\d\d)\b/.exec(body)?.[1]
  if (code !== undefined) return Number(code)
  if (/rate_limit|slow_down|throttlingException/.test(body)) return 429
  return /invalid_|context_length|not_found|too_large|image_|validationException/.test(body) ? 400 : 500
}

const waitOf = ({ headers, body }: Refusal, now: number): Duration.Duration | undefined => {
  const after = headers.get("retry-after") ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? "none"
  const millis = [Number(headers.get("retry-after-ms") ?? NaN), Number(after) * 1000, Date.parse(after) - now].find(
    Number.isFinite,
  )
  return millis === undefined ? undefined : Duration.millis(Math.max(0, millis))
}

const reasonForRefusal = (refusal: Refusal, now: number): Reason => {
  const { body, headers } = refusal
  if (refusal.status < 300 && !body.includes('"error"')) return { _tag: "InvalidRequest" }
  const status = refusal.status < 300 ? impliedStatus(body) : refusal.status
  if (status === 402 || QUOTA.test(body)) return { _tag: "QuotaExhausted" }
  if (FILTERED.test(body)) return { _tag: "Refused" }
  if (status === 401 || BAD_KEY.test(body)) return { _tag: "BadCredentials" }
  if (status === 403) return { _tag: "Forbidden" }
  // llama.cpp reports these three as a 500, which no retry would fix.
  if (NO_VISION.test(body)) return { _tag: "PicturesRefused" }
  const contextWindow = contextIn(body)
  if (
    status === 413 ||
    contextWindow !== undefined ||
    /exceed_context_size|Context size has been exceeded/.test(body)
  ) {
    return { _tag: "InputRefused", contextWindow, because: "size" }
  }
  if (status !== 429 && BAD_SCHEMA.test(body)) return { _tag: "InvalidRequest" }
  // A llama-server that was restarted after it was probed.
  if (status === 503 && /loading model/i.test(body)) return { _tag: "Unavailable", retryAfter: Duration.seconds(20) }
  const advice = headers.get("x-should-retry")
  const transient = status === 408 || status === 409 || status === 429 || (status >= 500 && status !== 501)
  if (advice === "true" || (transient && advice !== "false")) {
    return { _tag: status === 429 ? "RateLimited" : "Unavailable", retryAfter: waitOf(refusal, now) }
  }
  if (status !== 400 && status !== 422) return { _tag: "InvalidRequest" }
  if (BAD_MEDIA.test(body)) return { _tag: "InputRefused", because: "media" }
  if (TOO_LARGE.test(body)) return { _tag: "InputRefused", because: "size" }
  return { _tag: BAD_INPUT.test(body) ? "InputRefused" : "InvalidRequest" }
}

const Message = Schema.Struct({ message: Schema.String })
const decodeBody = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Union([Schema.Struct({ error: Schema.Union([Message, Schema.String]) }), Message])),
)
const messageIn = (body: string): string =>
  Option.match(decodeBody(body), {
    onNone: () => (/^\s*</.test(body) ? "an HTML page" : body),
    onSome: (found) => {
      const error = "error" in found ? found.error : found
      return typeof error === "string" ? error : error.message
    },
  })

export const classifyRefusal = (refusal: Refusal, now: number, request?: Request): Failure => {
  const body = withoutEcho(refusal.body, request)
  const what = refusal.status < 300 ? "with no stream of text" : ""
  return {
    reason: reasonForRefusal({ ...refusal, body }, now),
    detail: [`HTTP ${refusal.status} ${what}`.trim(), messageIn(refusal.body)].filter(Boolean).join(": "),
    body,
  }
}

const NO_CREDENTIALS = /credential|authentication method|failed to get token/i

const hasStatus = (error: unknown): error is Pick<Refusal, "status" | "headers"> =>
  Predicate.hasProperty(error, "status") &&
  Predicate.isNumber(error.status) &&
  Predicate.hasProperty(error, "headers") &&
  error.headers instanceof Headers

/**
 * An SDK throws for an error event in its stream, with the event as JSON, and for a connection that fails. A host's
 * client may also throw for a status, or for credentials that it cannot get.
 */
export const classifyThrown = (error: unknown, now: number, request?: Request): Failure => {
  const detail = causeChain(error)
  if (detail.endsWith("unexpected redirect")) {
    return { reason: { _tag: "InvalidRequest" }, detail: "the server redirects, so baseUrl is not its real address" }
  }
  const event =
    Predicate.hasProperty(error, "error") && error.error ? JSON.stringify({ error: error.error }) : undefined
  const body = event ?? /\{\s*"error":.*/s.exec(detail)?.[0]
  if (hasStatus(error))
    return classifyRefusal({ status: error.status, headers: error.headers, body: body ?? detail }, now, request)
  if (body === undefined)
    return { reason: { _tag: NO_CREDENTIALS.test(detail) ? "BadCredentials" : "Unavailable" }, detail }
  return {
    reason: reasonForRefusal({ status: 200, headers: new Headers(), body: withoutEcho(body, request) }, now),
    detail,
  }
}
