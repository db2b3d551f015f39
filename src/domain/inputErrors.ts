/** The ways that a call's arguments can be wrong. */
import * as Schema from "effect/Schema"

export class PdfRequired extends Schema.TaggedError<PdfRequired>()("PdfRequired", {}) {
  override get message(): string {
    return "pdf required: provide a path or URL to a PDF document"
  }
}

export class QueryRequired extends Schema.TaggedError<QueryRequired>()("QueryRequired", {}) {
  override get message(): string {
    return "query required: provide the words to search for"
  }
}

export class TooManyPdfs extends Schema.TaggedError<TooManyPdfs>()("TooManyPdfs", {
  count: Schema.Int,
  max: Schema.Int,
}) {
  override get message(): string {
    return `Too many PDFs: ${this.count} provided, maximum is ${this.max}. Please reduce the number.`
  }
}

export class InvalidPages extends Schema.TaggedError<InvalidPages>()("InvalidPages", {
  pages: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `Invalid pages "${this.pages}": ${this.problem}. Write whole page numbers from 1, such as "1-5", "1,3,7-9" or "5-".`
  }
}

export class InvalidArgument extends Schema.TaggedError<InvalidArgument>()("InvalidArgument", {
  problem: Schema.String,
}) {
  override get message(): string {
    return `Invalid argument: ${this.problem}. Correct it, or leave it out.`
  }
}

export type InputError = PdfRequired | QueryRequired | TooManyPdfs | InvalidPages | InvalidArgument
