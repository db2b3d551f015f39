/** Sorts a job's failure into the class that decides what becomes of the job. */
import * as Duration from "effect/Duration"
import * as Schema from "effect/Schema"
import type { Reason } from "../../domain/ProviderError.ts"
import type { AskError } from "../../PdfTool.ts"

/** It fails a whole batch. One file's failure is a line of the output instead. */
export class BatchStopped extends Schema.TaggedError<BatchStopped>()("BatchStopped", {
  /** `"model"`: its key, quota or id. `"outage"`: no answer for too long. `"access"`: a worker cannot open the files. */
  reason: Schema.Literals(["model", "outage", "access"]),
  /** The message of the failure that stopped it. */
  problem: Schema.String,
}) {
  override get message(): string {
    const lead = {
      model: "The batch stopped, since no model takes its requests.",
      outage: "The batch stopped, since no model has been answering.",
      access: "This worker stopped: it needs each PDF at the same path as the batch, and its password.",
    }[this.reason]
    return `${lead} ${this.problem} No job is lost: run the same command again to go on, or the batch's with --stored for the results so far.`
  }
}

type Cause = AskError["_tag"] | Reason["_tag"]

/** A temporary failure. It adds `penalty` to the job's setbacks, and at `MAX_SETBACKS` the job is left to the next run. */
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

/** A rate limit counts least, since the file is not at fault. A timeout counts most, since it may have been billed. */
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
