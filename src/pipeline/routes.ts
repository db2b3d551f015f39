/** The routes by which one model is tried: its first, and a plainer one after a refusal. */
import type { Mode } from "../domain/arguments.ts"
import type { Candidate, Request } from "../domain/model.ts"
import { withContext } from "../domain/outputLimit.ts"
import { LEGIBLE_PIXELS } from "../domain/page.ts"
import type { Route } from "../domain/Progress.ts"
import type { ProviderError } from "../domain/ProviderError.ts"
import { contextOf, textTokensOf, tokensOfPixels } from "../request/tokens.ts"
import { type AttemptError, reasonOf } from "./failures.ts"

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

/** Says what a refusal means for this request: text alone, or smaller windows. */
export const diagnoseRefusal = (error: ProviderError, candidate: Candidate, request: Request): ProviderError => {
  const { reason } = error
  if (reason._tag !== "InputRefused" && reason._tag !== "InputDropped") return error
  const because = reason._tag === "InputRefused" ? reason.because : "size"
  const pictures = request.documents.filter(({ type }) => type === "image").length
  if (because === "media" && pictures > 0) return error.with({ reason: { _tag: "PicturesRefused" } })
  if (because !== "size" || (reason.contextWindow ?? Infinity) < contextOf(candidate)) return error
  // The server gave no smaller context size. Try one whose input share, three quarters, holds half of this request.
  const size = Math.min(contextOf(candidate), textTokensOf(request) + pictures * tokensOfPixels(LEGIBLE_PIXELS))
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
