/** Sorts a job's failure into the class that decides what becomes of the job. */
import * as Duration from "effect/Duration"
import type { Reason } from "../../domain/ProviderError.ts"
import type { AskError } from "../../PdfTool.ts"

type Cause = AskError["_tag"] | Reason["_tag"]

/** The failure may pass. It adds `penalty` to the job's setbacks. */
export interface Transient {
  readonly _tag: "Transient"
  readonly isRateLimit: boolean
  readonly penalty: number
  readonly wait: Duration.Duration
}

export type FailureClass =
  /** The file or the question is at fault, so the failure is the job's result. */
  | { readonly _tag: "Permanent" }
  /** This worker cannot open the file. Another may, or a later run. */
  | { readonly _tag: "Access" }
  /** The server turned this request down, perhaps because of the settings. A later run tries again. */
  | { readonly _tag: "Request" }
  /** No job can succeed until the key or the quota is fixed. */
  | { readonly _tag: "Account" }
  | Transient

export const MAX_SETBACKS = 20

/** A rate limit says least about the file, and a request that timed out may have been billed. */
const PENALTIES: ReadonlyArray<[Cause, number]> = [
  ["RateLimited", 1],
  ["Unavailable", 4],
  ["TimedOut", 10],
]

const CLASSES: Partial<Record<Cause, "Access" | "Request" | "Account">> = {
  PasswordRequired: "Access",
  PdfNotFound: "Access",
  NotAFile: "Access",
  FileUnreadable: "Access",
  PdfTooLarge: "Access",
  PathNotAllowed: "Access",
  InvalidRequest: "Request",
  Forbidden: "Request",
  InvalidArgument: "Request",
  NativePagesUnsupported: "Request",
  QuotaExhausted: "Account",
  BadCredentials: "Account",
  NoUsableModel: "Account",
}

/** The cause that each model ended on. */
const causesOf = (error: AskError): ReadonlyArray<Cause> => {
  if (error._tag !== "AllModelsFailed") return [error._tag === "ProviderError" ? error.reason._tag : error._tag]
  return error.lastFailures.map(({ reason }) => reason)
}

export const classify = (error: AskError): FailureClass => {
  const causes = causesOf(error)
  const transient = PENALTIES.find(([cause]) => causes.includes(cause))
  if (transient !== undefined) {
    const wait = error._tag === "ProviderError" ? error.retryAfter : Duration.zero
    return { _tag: "Transient", isRateLimit: transient[0] === "RateLimited", penalty: transient[1], wait }
  }
  const classes = causes.map((cause) => CLASSES[cause] ?? "Permanent")
  if (classes.every((other) => other === classes[0])) return { _tag: classes[0] ?? "Permanent" }
  // A model that read the file and failed on it shows that some account of the chain works.
  return { _tag: classes.includes("Account") && !classes.includes("Permanent") ? "Account" : "Request" }
}
