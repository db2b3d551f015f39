/** Whose fault a job's failure is, which decides what becomes of the job. */
import * as Duration from "effect/Duration"
import type { AskError } from "../../PdfTool.ts"
import { nameOf } from "../../providers/model.ts"

export type Blame =
  /** The file's or the question's: the failure is the job's result. */
  | { readonly _tag: "Job" }
  /** This worker cannot open the file. Another may, or a later run. */
  | { readonly _tag: "Access" }
  /** The request was turned down, perhaps for the settings' sake. A later run tries again. */
  | { readonly _tag: "Request" }
  /** No job can succeed until the key or the quota is seen to. */
  | { readonly _tag: "Account" }
  /** It may pass. The job is tried up to `tries` times in all. */
  | { readonly _tag: "Busy"; readonly reason: string; readonly tries: number; readonly wait: Duration.Duration }

/** A request that timed out may have been billed, so it is repeated least. */
const TRIES = { RateLimited: 20, Unavailable: 5, TimedOut: 2 }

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
  const busy = Object.entries(TRIES).find(([reason]) => reasons.includes(reason))
  if (busy !== undefined) {
    const wait = error._tag === "ProviderError" ? error.retryAfter : Duration.zero
    return { _tag: "Busy", reason: busy[0], tries: busy[1], wait }
  }
  const turnedDown = reasons.filter((reason) => ACCOUNT.has(reason) || REQUEST.has(reason))
  if (turnedDown.length === 0) return { _tag: "Job" }
  // A model that did read the file shows that the chain works, if not for this file.
  const noneRead = turnedDown.length === reasons.length
  return { _tag: noneRead && reasons.some((reason) => ACCOUNT.has(reason)) ? "Account" : "Request" }
}
