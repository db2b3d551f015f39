/** Reads a local or inbound file, which another process may swap or write meanwhile. */
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import type * as Scope from "effect/Scope"
import { open } from "node:fs/promises"
import { fileProblem } from "../problems.ts"
import { FileUnreadable, NotAFile, PdfNotFound, PdfTooLarge, type SourceError } from "./errors.ts"
import { describe, type FileLocation } from "./location.ts"

const DESCRIPTORS = "/proc/self/fd"
/** Linux's flag to hold a file without opening it, so that no pipe blocks and no device stirs. */
const O_PATH = 0o10000000

/**
 * A path that leads to the same file until the scope closes, whatever is renamed or linked; undefined if there is no
 * file to hold. Only Linux has such paths, so elsewhere it is the path itself.
 */
const hold = Effect.fnUntraced(function* (
  fs: FileSystem,
  path: string,
): Effect.fn.Return<string | undefined, never, Scope.Scope> {
  if (process.platform !== "linux" || !(yield* Effect.orElseSucceed(fs.exists(DESCRIPTORS), () => false))) return path
  return yield* Effect.acquireRelease(
    Effect.tryPromise(() => open(path, O_PATH)),
    (handle) => Effect.promise(() => handle.close()),
  ).pipe(Effect.match({ onSuccess: ({ fd }) => `${DESCRIPTORS}/${fd}`, onFailure: () => undefined }))
})

const readAtMost = Effect.fnUntraced(function* (fs: FileSystem, path: string, limit: number) {
  const file = yield* fs.open(path)
  const buffer = Buffer.allocUnsafeSlow(limit)
  let length = 0
  while (length < limit) {
    const count = yield* file.read(buffer.subarray(length))
    if (count === 0) break
    length += count
  }
  return buffer.subarray(0, length)
})

export const readFile = (
  fs: FileSystem,
  location: FileLocation,
  maxBytes: number,
): Effect.Effect<Uint8Array, SourceError> => {
  const pdf = describe(location)
  return Effect.gen(function* () {
    const held = yield* hold(fs, location.path)
    const path = held ?? location.path
    // A link put in since the policy's check counts as no file, whatever it leads to.
    const requireUnmoved = Effect.gen(function* () {
      if (location.confined !== true) return
      const real = held && (yield* Effect.orElseSucceed(fs.realPath(held), () => undefined))
      if (real !== location.path) yield* new PdfNotFound({ pdf })
    })

    yield* requireUnmoved
    const { type, size } = yield* fs.stat(path)
    if (type !== "File") return yield* new NotAFile({ pdf, kind: type === "Directory" ? "folder" : "device or pipe" })
    const expected = ByteSize.toNumberUnsafe(size)
    if (expected > maxBytes) return yield* new PdfTooLarge({ pdf, bytes: expected, maxBytes })
    const bytes = yield* readAtMost(fs, path, expected + 1)
    if (path === location.path) yield* requireUnmoved
    if (bytes.length === expected) return bytes
    return yield* new FileUnreadable({
      pdf,
      problem: "it changed while it was read",
      remedy: "Try again once it is written",
    })
  }).pipe(
    Effect.scoped,
    Effect.catchTag("PlatformError", (error) =>
      Effect.fail(
        error.reason._tag === "NotFound"
          ? new PdfNotFound({ pdf })
          : new FileUnreadable({ pdf, problem: fileProblem(error) }),
      ),
    ),
  )
}
