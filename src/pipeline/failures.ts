/** The ways that an attempt can fail. */
import * as Schema from "effect/Schema"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { ProviderError, Reason } from "../domain/ProviderError.ts"
import { FailedAttempt } from "../domain/results.ts"
import type { Usage } from "../domain/usage.ts"
import type { InvalidReply } from "../request/InvalidReply.ts"
import type { ComposeError } from "../stages/Compose.ts"
import type { NativeError } from "../stages/NativeSend.ts"

export type AttemptError = NativeError | ComposeError | EngineFailed | InvalidReply

/** The tag of a `ProviderError`'s reason, or else of the error. */
export type FailureReason = Reason["_tag"] | Exclude<AttemptError["_tag"], "ProviderError">

export const reasonOf = (error: AttemptError): FailureReason =>
  error._tag === "ProviderError" ? error.reason._tag : error._tag

export const Failure = Schema.Struct({
  ...FailedAttempt.fields,
  reason: Schema.String as Schema.Codec<string> as Schema.Codec<FailureReason>,
})
export type Failure = typeof Failure.Type

/** A request went out, so the fault may be the model's own rather than the call's. */
export const cameFromModel = (error: AttemptError): error is ProviderError | InvalidReply =>
  error._tag === "ProviderError" || error._tag === "InvalidReply"

/** The error that ends a call carries what all its requests were billed. */
export const withUsage = (error: AttemptError, usage: Usage): AttemptError => {
  if (!cameFromModel(error) || usage.requests <= 1) return error
  return error.with({ usage })
}
