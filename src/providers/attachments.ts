/**
 * Keeps large files out of an SDK's JSON, and streams them into it as it is sent. An SDK holds several copies of each in
 * base64: a request with 80 MB of PDFs takes about 370 MB more memory that way, and 30 MB this way.
 */
import { randomBytes } from "node:crypto"
import type { Part, Request } from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"

/** A smaller file costs too little to matter. */
const LARGE_FILE_BYTES = 1_000_000
/** A multiple of three, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 3 * 2 ** 14
const MARK_BYTES = 18

export interface Body {
  readonly length: number
  readonly pieces: AsyncIterable<Uint8Array>
}

/** Gives the JSON with each file in place of its mark. */
export type Attach = (json: string) => Body

async function* encoded(sections: ReadonlyArray<string | Uint8Array>): AsyncIterable<Uint8Array> {
  for (const section of sections) {
    if (typeof section === "string") yield Buffer.from(section)
    else {
      for (let at = 0; at < section.length; at += PIECE_BYTES) {
        yield Buffer.from(base64(section.subarray(at, at + PIECE_BYTES)), "latin1")
      }
    }
  }
}

const encodedLength = (section: string | Uint8Array): number =>
  typeof section === "string" ? Buffer.byteLength(section) : 4 * Math.ceil(section.length / 3)

/** The request with a few random bytes in place of each large PDF. There is no `attach` if it has none. */
export const detachFiles = (request: Request): { readonly request: Request; readonly attach?: Attach } => {
  const files = new Map<string, Uint8Array>()
  const documents = request.documents.map((part): Part => {
    if (part.type !== "pdf" || part.bytes.length < LARGE_FILE_BYTES) return part
    const mark = randomBytes(MARK_BYTES)
    files.set(base64(mark), part.bytes)
    return { ...part, bytes: mark }
  })
  if (files.size === 0) return { request }
  const marks = new RegExp(`(${[...files.keys()].join("|").replaceAll("+", "\\+")})`)
  const attach: Attach = (json) => {
    const sections = json.split(marks).map((section) => files.get(section) ?? section)
    return { length: sections.reduce((sum, section) => sum + encodedLength(section), 0), pieces: encoded(sections) }
  }
  return { request: { ...request, documents }, attach }
}
