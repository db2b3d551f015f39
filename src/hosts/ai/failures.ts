/** Reads a `LanguageModel`'s error as a reason that tells the fallback what to do. */
import * as AiError from "effect/ai/AiError"
import type { Request } from "../../domain/model.ts"
import type { Failure, Reason } from "../../domain/ProviderError.ts"
import { classifyRefusal, classifyThrown } from "../../providers/classify.ts"

const reasonOf = (reason: AiError.AiErrorReason, request: Request): Reason => {
  switch (reason._tag) {
    case "RateLimitError":
      return { _tag: "RateLimited", retryAfter: reason.retryAfter }
    case "QuotaExhaustedError":
      return { _tag: "QuotaExhausted" }
    case "ContentPolicyError":
      return { _tag: "Refused" }
    case "InvalidOutputError":
    case "InvalidResponseError":
      return { _tag: "BadReply" }
    case "StructuredOutputError":
    case "UnsupportedSchemaError":
      return { _tag: "InvalidRequest" }
    case "NetworkError":
      return { _tag: reason.isRetryable ? "Unavailable" : "InvalidRequest" }
    default: {
      // Only the server's words tell a context that is too small, or pictures refused, from other failures.
      const http = "http" in reason ? reason.http : undefined
      const status = http?.response?.status ?? (reason.isRetryable ? 500 : 400)
      const body = `${reason.message} ${http?.body ?? ""}`
      return classifyRefusal({ status, headers: new Headers(), body }, 0, request).reason
    }
  }
}

/** An error inside a stream may be any value. */
export const failureOf = (error: unknown, request: Request): Failure => {
  if (!AiError.isAiError(error)) return classifyThrown(error instanceof Error ? error : { error }, 0, request)
  const { reason } = error
  // Servers quote a key that they refuse.
  if (reason._tag === "AuthenticationError") {
    const _tag = reason.kind === "InsufficientPermissions" ? "Forbidden" : "BadCredentials"
    return { reason: { _tag }, detail: reason.kind }
  }
  return { reason: reasonOf(reason, request), detail: reason.message }
}
