/** What `ask` and `extract` return. */
import * as Schema from "effect/Schema"
import type { Origin } from "./location.ts"
import type { CheckedQuote } from "./pdf.ts"
import type { Usage } from "./usage.ts"

export const FailedAttempt = Schema.Struct({ provider: Schema.String, model: Schema.String, error: Schema.String })
export type FailedAttempt = typeof FailedAttempt.Type

/** The last three are in the `pages` grammar, with `""` for none. */
export interface Coverage {
  readonly pdf: string
  readonly pageCount: number
  /** Every page sent in any form. */
  readonly read: string
  readonly pictured: string
  readonly unread: string
}

export interface Citation extends Pick<CheckedQuote, "page" | "quote" | "status"> {
  readonly pdf: string
  /** In a typed answer, the JSON Pointer of the field that the quote supports. */
  readonly path?: string
}

/** It has `pdf` for one file, and `pdfs` for several. */
export interface AskDetails extends Partial<Origin> {
  readonly pdfs?: ReadonlyArray<Origin>
  readonly text: string
  /** The last line of `text`, which says what was left out, cut or unproven. Absent when nothing was. */
  readonly closingLine?: string
  /** `provider/model` */
  readonly model: string
  readonly native: boolean
  readonly attempts: ReadonlyArray<FailedAttempt>
  readonly coverage: ReadonlyArray<Coverage>
  readonly usage: Usage
  /** Present with `cite: true`. */
  readonly citations?: ReadonlyArray<Citation>
  /** With `cite: true`, the JSON Pointers of a typed answer's fields that have a value and no quote. */
  readonly unquoted?: ReadonlyArray<string>
}

export interface AskResult {
  readonly content: readonly [{ readonly type: "text"; readonly text: string }]
  readonly details: AskDetails
}

/** The value comes with `details`, so that a caller can see whether pages were left out. */
export interface ExtractResult<A> extends AskResult {
  readonly value: A
}
