/** The ways that getting a PDF's bytes can fail. */
import * as Schema from "effect/Schema"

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

export class FileUnreadable extends Schema.TaggedError<FileUnreadable>()("FileUnreadable", {
  pdf: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `${this.pdf} cannot be read: ${this.problem}. Check the path and its permissions.`
  }
}

export const BYTES_PER_MB = 1024 * 1024

export class PdfTooLarge extends Schema.TaggedError<PdfTooLarge>()("PdfTooLarge", {
  pdf: Schema.String,
  maxBytes: Schema.Int,
  /** Unknown when a download passed the cap with no length declared. */
  bytes: Schema.optional(Schema.Finite),
}) {
  override get message(): string {
    const inMb = (bytes: number): string => `${Number((bytes / BYTES_PER_MB).toPrecision(3))} MB`
    const size = this.bytes === undefined ? "" : ` is ${inMb(this.bytes)} and`
    return `${this.pdf}${size} exceeds the ${inMb(this.maxBytes)} limit. Raise maxBytesMb (the setting pdf.maxBytesMbLimit bounds it), or use a smaller file.`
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
