/** How a job ended, as it is stored and as it is written out. */
import * as Predicate from "effect/Predicate"
import { basename } from "node:path"
import type { AskDetails } from "../../domain/results.ts"
import { oneLine } from "../../internal/text.ts"
import { withoutClosingLine } from "../boundary.ts"

export interface Failure {
  readonly _tag: string
  /** For a `ProviderError`, such as `Refused`. */
  readonly reason?: string
  readonly message: string
}

export interface Answered extends Omit<AskDetails, "pdf" | "pdfs" | "rewrittenFrom"> {
  /** The answer in the schema's shape, where the batch has one. */
  readonly value?: unknown
  /** Present where the file needed the password. */
  readonly locked?: true
  readonly error?: undefined
}

/** `pdf` is the file that was asked about. */
export type JobResult = { readonly pdf: string } & (Answered | { readonly error: Failure })

export type Line = JobResult & {
  /** Of the file's content; null where it could not be read. */
  readonly sha256: string | null
  /** The file with the same content that was asked about in this one's place, and that `usage` was spent on. */
  readonly sameAs?: string
}

export const failedResult = (pdf: string, error: Failure | (Error & { readonly _tag: string })): JobResult => {
  const reason = "reason" in error && Predicate.hasProperty(error.reason, "_tag") && String(error.reason._tag)
  return { pdf, error: { _tag: error._tag, ...(reason && { reason }), message: error.message } }
}

export const unanswered = (pdf: string): JobResult =>
  failedResult(pdf, {
    _tag: "Unanswered",
    message: `${oneLine(pdf)} has no stored result. Run the batch without --stored.`,
  })

/** An outcome serves every file with its content, so each line is made to name its own. */
export const toOutputLine = (pdf: string, sha256: string | null, { pdf: asked, ...outcome }: JobResult): Line => {
  if (asked === pdf) return { pdf, sha256, ...outcome }
  const head = { pdf, sha256, sameAs: asked }
  if (outcome.error !== undefined) {
    return { ...head, error: { ...outcome.error, message: outcome.error.message.replaceAll(asked, () => pdf) } }
  }
  const closingLine = outcome.closingLine?.replace(`${basename(asked)}: `, () => `${basename(pdf)}: `)
  return {
    ...head,
    ...outcome,
    ...(closingLine !== undefined && { closingLine, text: withoutClosingLine(outcome) + closingLine }),
    coverage: outcome.coverage.map((entry) => ({ ...entry, pdf })),
    ...(outcome.citations && { citations: outcome.citations.map((entry) => ({ ...entry, pdf })) }),
  }
}
