/** At a tool boundary two errors are returned rather than thrown, so that an agent can mend its call. */
import * as Effect from "effect/Effect"
import type { AskDetails, AskResult } from "../domain/results.ts"
import type { AskError } from "../PdfTool.ts"

export type RefusalDetails =
  | { readonly error: "too_many_pdfs"; readonly count: number; readonly max: number }
  | { readonly error: "unsupported_pdf_reference"; readonly pdf: string }

/** `details.error` tells the two apart. */
export interface ToolResult {
  readonly content: AskResult["content"]
  readonly details: (AskDetails & { readonly error?: undefined }) | RefusalDetails
}

interface RefusalResult {
  readonly content: AskResult["content"]
  readonly details: RefusalDetails
}

const refusal = ({ message }: Error, details: RefusalDetails): Effect.Effect<RefusalResult> =>
  Effect.succeed({ content: [{ type: "text", text: message }], details })

export const atBoundary = <A, R>(call: Effect.Effect<A, AskError, R>): Effect.Effect<A | RefusalResult, AskError, R> =>
  Effect.catchTags(call, {
    TooManyPdfs: (error) => refusal(error, { error: "too_many_pdfs", count: error.count, max: error.max }),
    UnsupportedPdfReference: (error) => refusal(error, { error: "unsupported_pdf_reference", pdf: error.pdf }),
  })

export const withoutClosingLine = ({ text, closingLine = "" }: Pick<AskDetails, "text" | "closingLine">): string =>
  text.slice(0, text.length - closingLine.length)
