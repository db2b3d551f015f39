/** Turns Effect's own errors into the phrases that our messages are made of. */
import type { PlatformError } from "effect/PlatformError"
import type * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"

/** Names each faulty field and what it should be. It never quotes a value, which may be a secret. */
export const schemaProblem = (error: Schema.SchemaError): string =>
  SchemaIssue.makeFormatterStandardSchemaV1()(error.issue)
    .issues.map(({ path = [], message }) => (path.length === 0 ? message : `${path.map(String).join(".")}: ${message}`))
    .join("; ")
    .replaceAll("Expected Redacted", "Expected string")

export const fileProblem = ({ reason }: PlatformError): string => {
  if (reason._tag === "NotFound") return "there is no such file"
  if (reason._tag === "PermissionDenied") return "permission is denied"
  // The system's own message goes on to quote the path, unchecked.
  return causeChain(reason.cause ?? reason).replace(/, \w+ '.*/s, "")
}

/** An error's message followed by those of its causes, where the real reason usually is. */
export const causeChain = (error: unknown, depth = 4): string => {
  if (!(error instanceof Error)) return String(error)
  const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : error.cause
  const rest = cause === undefined || depth === 0 ? "" : causeChain(cause, depth - 1)
  return error.message.includes(rest) ? error.message : [error.message, rest].filter(Boolean).join(" | ")
}
