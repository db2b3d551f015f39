/** The ways that an attempt can fail, and the routes by which a model is tried: its first, and a plainer one after a refusal. */
import * as Schema from "effect/Schema"
import type { Mode } from "../domain/arguments.ts"
import type { Candidate, Request } from "../domain/model.ts"
import { withContext } from "../domain/outputLimit.ts"
import { LEGIBLE_PIXELS } from "../domain/page.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { Route } from "../domain/Progress.ts"
import type { ProviderError, Reason } from "../domain/ProviderError.ts"
import { FailedAttempt } from "../domain/results.ts"
import type { InvalidReply } from "../request/question.ts"
import { contextOf, tokensOfPixels, tokensOfRequestText } from "../request/tokens.ts"
import type { ComposeError } from "../stages/Compose.ts"
import type { NativeError } from "../stages/NativeSend.ts"

export type AttemptError = NativeError | ComposeError | EngineFailed | InvalidReply

/** The tag of a `ProviderError`'s reason, or else of the error. */
export type FailureReason = Reason["_tag"] | Exclude<AttemptError["_tag"], "ProviderError">

export const reasonOf = (error: AttemptError): FailureReason =>
  error._tag === "ProviderError" ? error.reason._tag : error._tag

export const AttemptFailure = Schema.Struct({
  ...FailedAttempt.fields,
  reason: Schema.String as Schema.Codec<string> as Schema.Codec<FailureReason>,
})
export type AttemptFailure = typeof AttemptFailure.Type

/** Whether a request was sent. Otherwise the attempt failed on our side, as for a faulty argument. */
export const cameFromModel = (error: AttemptError): error is ProviderError | InvalidReply =>
  error._tag === "ProviderError" || error._tag === "InvalidReply"

/** One model, by one route. */
export interface Target {
  readonly candidate: Candidate
  readonly route: Route
}

const extractionRoute = ({ vision }: Candidate): Route => (vision ? "pictures" : "text")

export const firstRoute = (candidate: Candidate, mode: Mode): Route =>
  mode === "native" || (mode === "auto" && candidate.native) ? "native" : extractionRoute(candidate)

/** Below this, a window has no room for a page. */
const LEAST_CONTEXT = 1500

/** Turns a refusal of the input into the reason that leads to its cure: sending no pictures, or smaller windows. */
export const diagnoseRefusal = (error: ProviderError, candidate: Candidate, request: Request): ProviderError => {
  const { reason } = error
  if (reason._tag !== "InputRefused" && reason._tag !== "InputDropped") return error
  const because = reason._tag === "InputRefused" ? reason.because : "size"
  const pictures = request.documents.filter(({ type }) => type === "image").length
  if (because === "media" && pictures > 0) return error.with({ reason: { _tag: "PicturesRefused" } })
  if (because !== "size" || (reason.contextWindow ?? Infinity) < contextOf(candidate)) return error
  // The server did not state its context, so guess one that holds half of this request. Input gets 3/4 of a context.
  const size = Math.min(contextOf(candidate), tokensOfRequestText(request) + pictures * tokensOfPixels(LEGIBLE_PIXELS))
  const half = Math.floor(size / 2 / 0.75)
  return error.with({
    reason: { ...reason, contextWindow: size > LEAST_CONTEXT ? Math.max(half, LEAST_CONTEXT) : half },
  })
}

/** How the same model may still answer after this failure. */
export const plainerTarget = ({ candidate, route }: Target, mode: Mode, error: AttemptError): Target | undefined => {
  const why = reasonOf(error)
  const hasHiddenText = error._tag === "NativePdfUnsuitable" && error.hiddenText
  if (mode === "native" && !hasHiddenText) return undefined
  if (route !== "text" && why === "PicturesRefused") return { candidate, route: "text" }
  if (route === "native") {
    return why === "NativePdfUnsuitable" || why === "InputRefused"
      ? { candidate, route: extractionRoute(candidate) }
      : undefined
  }
  const contextWindow =
    (error._tag === "ProviderError" && "contextWindow" in error.reason && error.reason.contextWindow) || 0
  if (contextWindow < LEAST_CONTEXT || contextWindow >= candidate.contextWindow) return undefined
  return { candidate: withContext(candidate, contextWindow), route }
}
