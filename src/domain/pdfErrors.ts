/** The ways that opening or reading a PDF can fail. */
import * as Schema from "effect/Schema"
import { MAX_PAGES } from "./page.ts"

export class PasswordRequired extends Schema.TaggedError<PasswordRequired>()("PasswordRequired", {
  pdf: Schema.String,
  /** Whether a password was tried. */
  wrong: Schema.Boolean,
}) {
  override get message(): string {
    return this.wrong
      ? `The password for ${this.pdf} is incorrect. Check it and try again.`
      : `${this.pdf} requires a password. Give it in the password argument.`
  }
}

const explanations = {
  empty: "is empty (0 bytes). Save or download it again",
  html: "is an HTML page, not a PDF; often that is a login or error page. Get the PDF itself",
  other: "is not a PDF. Convert it to PDF first",
  cut_off: "is cut off before its end, and what is left cannot be opened. Save or download it again",
  damaged: "is damaged beyond repair. Get another copy",
  no_pages: "has no pages that can be read. Get another copy",
  too_many_pages: `has more than the limit of ${MAX_PAGES} pages. Split it into smaller files`,
  unsupported_encryption: "is locked with a certificate or DRM rather than a password. Get an unlocked copy",
} as const

export class InvalidPdf extends Schema.TaggedError<InvalidPdf>()("InvalidPdf", {
  pdf: Schema.String,
  kind: Schema.Literals(Object.keys(explanations) as Array<keyof typeof explanations>),
  /** What the file is instead, where that is known. */
  mediaType: Schema.optional(Schema.String),
}) {
  override get message(): string {
    return `${this.pdf}${this.mediaType === undefined ? "" : ` (${this.mediaType})`} ${explanations[this.kind]}.`
  }
}

export class EngineFailed extends Schema.TaggedError<EngineFailed>()("EngineFailed", {
  pdf: Schema.String,
  /** Such as `opening` or `reading pages 9-16 of`. */
  doing: Schema.String,
  problem: Schema.String,
  /** What to do, where other pages would not help. */
  remedy: Schema.optional(Schema.String),
}) {
  override get message(): string {
    const remedy = this.remedy ?? "Try other pages, or another copy of the file"
    return `The PDF engine failed while ${this.doing} ${this.pdf}: ${this.problem}. ${remedy}.`
  }
}

export type OpenError = PasswordRequired | InvalidPdf | EngineFailed
