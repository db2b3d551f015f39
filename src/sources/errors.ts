/** The ways that getting a PDF's bytes can fail. */
import * as Schema from "effect/Schema"
import { BYTES_PER_MB } from "../internal/bytes.ts"

export class PdfNotFound extends Schema.TaggedError<PdfNotFound>()("PdfNotFound", { pdf: Schema.String }) {
  override get message(): string {
    return `PDF not found: ${this.pdf}. Check the path; a relative one starts from the workspace.`
  }
}

export class NotAFile extends Schema.TaggedError<NotAFile>()("NotAFile", {
  pdf: Schema.String,
  kind: Schema.String,
}) {
  override get message(): string {
    return `${this.pdf} is a ${this.kind}, not a file. Give the path of a PDF file.`
  }
}

export class NoPdfsFound extends Schema.TaggedError<NoPdfsFound>()("NoPdfsFound", { input: Schema.String }) {
  override get message(): string {
    return `No PDF was found for ${this.input}. Give a PDF file, a folder that holds some, or a glob such as "invoices/**/*.pdf".`
  }
}

export class FileUnreadable extends Schema.TaggedError<FileUnreadable>()("FileUnreadable", {
  pdf: Schema.String,
  problem: Schema.String,
  remedy: Schema.optional(Schema.String),
}) {
  override get message(): string {
    return `${this.pdf} cannot be read: ${this.problem}. ${this.remedy ?? "Check the path and its permissions"}.`
  }
}

export class PdfTooLarge extends Schema.TaggedError<PdfTooLarge>()("PdfTooLarge", {
  pdf: Schema.String,
  maxBytes: Schema.Int,
  /** Unknown when a download passed the cap with no length declared. */
  bytes: Schema.optional(Schema.Finite),
  /** The most that `maxBytesMb` can raise the cap to. */
  ceiling: Schema.optional(Schema.Finite),
  /** `maxBytes` is the limit on all the PDFs of a call, which this one took past it. */
  together: Schema.optional(Schema.Boolean),
}) {
  override get message(): string {
    const { pdf, maxBytes, bytes, ceiling = Infinity } = this
    const inMb = (count: number): string => `${Number((count / BYTES_PER_MB).toPrecision(4))} MB`
    if (this.together) {
      return `With ${pdf}, the PDFs of this call exceed the ${inMb(maxBytes)} limit on their total. Ask about fewer at a time.`
    }
    const size = bytes === undefined ? "" : ` is ${inMb(bytes)} and`
    const exceeds = (limit: number): string => `${pdf}${size} exceeds the ${inMb(limit)} limit`
    if ((bytes ?? maxBytes + 1) > ceiling) {
      return `${exceeds(ceiling)}, which no argument can lift. Split the file, or raise the setting pdf.maxBytesMbLimit.`
    }
    const enough = bytes === undefined ? "" : ` to ${Math.ceil(bytes / BYTES_PER_MB)}`
    const bound = bytes === undefined && ceiling < Infinity ? ` (to ${inMb(ceiling)} at most)` : ""
    return `${exceeds(maxBytes)}. Raise maxBytesMb${enough}${bound}, or use a smaller file.`
  }
}

export class DownloadFailed extends Schema.TaggedError<DownloadFailed>()("DownloadFailed", {
  pdf: Schema.String,
  problem: Schema.String,
  status: Schema.optional(Schema.Int),
}) {
  override get message(): string {
    return `Failed to fetch ${this.pdf}: ${this.problem}. Check the URL, or download the file and give its path.`
  }
}

export class AddressBlocked extends Schema.TaggedError<AddressBlocked>()("AddressBlocked", {
  pdf: Schema.String,
  host: Schema.String,
  because: Schema.Literals(["private", "listed"]),
}) {
  override get message(): string {
    return this.because === "listed"
      ? `Blocked ${this.pdf}: ${this.host} is in blockedHostnames. Use another source for the file.`
      : `Blocked ${this.pdf}: ${this.host} is a private, internal or special-use address. If it is trusted, add it to the setting pdf.allowedHostnames.`
  }
}

export type SourceError = PdfNotFound | NotAFile | FileUnreadable | PdfTooLarge | DownloadFailed | AddressBlocked
