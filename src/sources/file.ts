/** Reads a local or inbound file. */
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import { fileProblem } from "../problems.ts"
import { FileUnreadable, NotAFile, PdfNotFound, PdfTooLarge, type SourceError } from "./errors.ts"
import { describe, type FileLocation } from "./location.ts"

export const readFile = (
  fs: FileSystem,
  location: FileLocation,
  maxBytes: number,
): Effect.Effect<Uint8Array, SourceError> => {
  const pdf = describe(location)
  return Effect.gen(function* () {
    const { type, size } = yield* fs.stat(location.path)
    if (type !== "File") return yield* new NotAFile({ pdf, kind: type === "Directory" ? "folder" : "device or pipe" })
    const bytes = ByteSize.toNumberUnsafe(size)
    if (bytes > maxBytes) return yield* new PdfTooLarge({ pdf, bytes, maxBytes })
    return yield* fs.readFile(location.path)
  }).pipe(
    Effect.catchTag("PlatformError", (error) =>
      Effect.fail(
        error.reason._tag === "NotFound"
          ? new PdfNotFound({ pdf })
          : new FileUnreadable({ pdf, problem: fileProblem(error) }),
      ),
    ),
  )
}
