/** Names a file by its content, and tells from its size and times whether it must be read again. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import { stat } from "node:fs/promises"
import type { FileLocation } from "../../domain/location.ts"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { PdfTool, type ReadError } from "../../PdfTool.ts"
import { readFile } from "../../sources/file.ts"
import { fileReference } from "../../sources/spellings.ts"
import { sha256 } from "./question.ts"

export interface Fingerprint {
  readonly digest: string
  /** While the file has this stamp, it has this digest. */
  readonly stamp: string | null
}

/** File systems keep time in steps, and a second write within one step leaves the stamp as it was. */
const COARSEST_STEP_MS = 2000

/** It has the time of the last change, which `cp -p` and `touch` cannot set back and Effect's `stat` leaves out. */
const stampOf = Effect.fnUntraced(function* (path: string, maxBytes: number) {
  const now = yield* Clock.currentTimeMillis
  const found = yield* Effect.promise(() => stat(path, { bigint: true }).catch(() => undefined))
  if (found === undefined || found.size > maxBytes || found.ctimeMs > now - COARSEST_STEP_MS) return null
  return [found.size, found.mtimeNs, found.ctimeNs, found.ino].join(" ")
})

/** Names a file by its content, reading it only if it may have changed. */
export const fingerprint = Effect.fnUntraced(function* (
  path: string,
  maxBytesMb: number,
  known: Fingerprint | undefined,
): Effect.fn.Return<Fingerprint, ReadError, PdfTool | FileSystem> {
  const file = (yield* PdfTool.use((tool) => tool.locate(fileReference(path)))) as FileLocation
  const maxBytes = Math.floor(maxBytesMb * BYTES_PER_MB)
  const stamp = yield* stampOf(file.path, maxBytes)
  if (stamp !== null && stamp === known?.stamp) return known
  return { stamp, digest: sha256(yield* readFile(yield* FileSystem, file, maxBytes)) }
})
