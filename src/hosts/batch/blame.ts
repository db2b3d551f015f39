/** Whose fault a job's failure is, which decides what becomes of the job. */
import * as Duration from "effect/Duration"
import type { AskError } from "../../PdfTool.ts"
import { nameOf } from "../../domain/model.ts"

/** The failure may pass. It adds `setbacks` to the job's count. */
export interface Busy {
  readonly _tag: "Busy"
  readonly reason: string
  readonly setbacks: number
  readonly wait: Duration.Duration
}

export type Blame =
  /** The file's or the question's: the failure is the job's result. */
  | { readonly _tag: "Job" }
  /** This worker cannot open the file. Another may, or a later run. */
  | { readonly _tag: "Access" }
  /** The request was turned down, perhaps for the settings' sake. A later run tries again. */
  | { readonly _tag: "Request" }
  /** No job can succeed until the key or the quota is seen to. */
  | { readonly _tag: "Account" }
  | Busy

export const MOST_SETBACKS = 20
/** A rate limit says least about the file, and a request that timed out may have been billed. */
const SETBACKS = { RateLimited: 1, Unavailable: 4, TimedOut: 10 }

const ACCOUNT: ReadonlySet<string> = new Set(["QuotaExhausted", "BadCredentials", "NoUsableModel"])

const REQUEST: ReadonlySet<string> = new Set(["InvalidRequest", "InvalidArgument", "NativePagesUnsupported"])

const ACCESS: ReadonlySet<string> = new Set([
  "PasswordRequired",
  "PdfNotFound",
  "NotAFile",
  "FileUnreadable",
  "PdfTooLarge",
  "PathNotAllowed",
])

/** The reason that each model ended on. */
const reasonsOf = (error: AskError): ReadonlyArray<string> => {
  if (error._tag !== "AllModelsFailed") return [error._tag === "ProviderError" ? error.reason._tag : error._tag]
  return [...new Map(error.attempts.map((attempt) => [nameOf(attempt), attempt.reason ?? ""])).values()]
}

export const blame = (error: AskError): Blame => {
  if (ACCESS.has(error._tag)) return { _tag: "Access" }
  const reasons = reasonsOf(error)
  const busy = Object.entries(SETBACKS).find(([reason]) => reasons.includes(reason))
  if (busy !== undefined) {
    const wait = error._tag === "ProviderError" ? error.retryAfter : Duration.zero
    return { _tag: "Busy", reason: busy[0], setbacks: busy[1], wait }
  }
  const turnedDown = reasons.filter((reason) => ACCOUNT.has(reason) || REQUEST.has(reason))
  if (turnedDown.length === 0) return { _tag: "Job" }
  // A model that did read the file shows that the chain works, if not for this file.
  const noneRead = turnedDown.length === reasons.length
  return { _tag: noneRead && reasons.some((reason) => ACCOUNT.has(reason)) ? "Account" : "Request" }
}
