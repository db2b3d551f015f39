/**
 * Keeps large files out of an SDK's JSON until it is sent. Base64 needs no quoting, and as a part of a `Blob` it is
 * not copied into one long string, which a single character outside Latin-1 would double in size.
 */
import { randomUUID } from "node:crypto"
import { base64 } from "../bytes.ts"

/** Less is not worth it. */
const LEAST_BYTES = 100_000

export interface Attachments {
  /** The bytes in base64, or a mark that stands for them. */
  readonly base64: (bytes: Uint8Array) => string
  /** The JSON with each mark replaced. */
  readonly fill: (json: string) => string | Blob
}

export const makeAttachments = (): Attachments => {
  const files: Array<Uint8Array> = []
  const fence = randomUUID()
  return {
    base64: (bytes) => (bytes.length < LEAST_BYTES ? base64(bytes) : `${fence}${files.push(bytes) - 1}${fence}`),
    fill: (json) =>
      files.length === 0
        ? json
        : new Blob(json.split(fence).map((piece, index) => (index % 2 === 0 ? piece : base64(files[Number(piece)]!)))),
  }
}
