/** Reads a local or inbound file, which another process may swap or write meanwhile. */
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Option from "effect/Option"
import type { PlatformError } from "effect/PlatformError"
import * as Predicate from "effect/Predicate"
import { open } from "node:fs/promises"
import { describe, type FileLocation } from "../domain/location.ts"
import { fileProblem } from "../internal/problems.ts"
import { FileUnreadable, NotAFile, PdfNotFound, PdfTooLarge, type SourceError } from "./errors.ts"
import { destination } from "./roots.ts"

/** Linux's flag to get a descriptor without opening the file, since opening a pipe blocks and opening a device can have effects. */
const O_PATH = 0o10000000

/** True of Linux's own file system with /proc mounted, and of no stand-in for it. */
const hasDescriptorPaths = (fs: FileSystem): Effect.Effect<boolean> =>
  process.platform === "linux"
    ? Effect.match(fs.realPath("/proc/self"), {
        onSuccess: (path) => /^\/proc\/\d+$/.test(path),
        onFailure: () => false,
      })
    : Effect.succeed(false)

export const readFile = (
  fs: FileSystem,
  location: FileLocation,
  maxBytes: number,
): Effect.Effect<Uint8Array, SourceError> => {
  const pdf = describe(location)

  const read = Effect.fnUntraced(function* (path: string): Effect.fn.Return<Uint8Array, SourceError | PlatformError> {
    const { type, size } = yield* fs.stat(path)
    if (type !== "File") return yield* new NotAFile({ pdf, kind: type === "Directory" ? "folder" : "device or pipe" })
    const expected = ByteSize.toNumberUnsafe(size)
    if (expected > maxBytes) return yield* new PdfTooLarge({ pdf, bytes: expected, maxBytes })
    // Files under /proc report a size of 0, and reading some of them never ends.
    if (expected === 0) return new Uint8Array()
    const bytes = yield* fs.readFile(path)
    if (bytes.length <= maxBytes && ByteSize.toNumberUnsafe((yield* fs.stat(path)).size) === expected) return bytes
    return yield* new FileUnreadable({
      pdf,
      problem: "it changed while it was read",
      remedy: "Try again once it is written",
    })
  })

  /** If a link has replaced part of the path since the policy checked it, the file counts as not found. */
  const requireUnmoved = (path: string): Effect.Effect<void, PdfNotFound> =>
    Effect.flatMap(destination(fs, path), (real) =>
      Option.contains(real, location.path) ? Effect.void : Effect.fail(new PdfNotFound({ pdf })),
    )

  /** A path that leads to the same file until the scope closes, whatever is renamed or linked. */
  const hold = Effect.acquireRelease(
    Effect.tryPromise({
      try: () => open(location.path, O_PATH),
      catch: (error) =>
        Predicate.hasProperty(error, "code") && error.code === "EACCES"
          ? new FileUnreadable({ pdf, problem: "permission is denied" })
          : new PdfNotFound({ pdf }),
    }),
    (handle) => Effect.promise(() => handle.close()),
  ).pipe(Effect.map(({ fd }) => `/proc/self/fd/${fd}`))

  const readConfined = Effect.gen(function* () {
    yield* requireUnmoved(location.path)
    if (yield* hasDescriptorPaths(fs)) return yield* Effect.flatMap(Effect.tap(hold, requireUnmoved), read)
    const outcome = yield* Effect.result(read(location.path))
    yield* requireUnmoved(location.path)
    return yield* Effect.fromResult(outcome)
  }).pipe(Effect.scoped)

  return Effect.catchTag(location.confined ? readConfined : read(location.path), "PlatformError", (error) =>
    Effect.fail(
      error.reason._tag === "NotFound"
        ? new PdfNotFound({ pdf })
        : new FileUnreadable({ pdf, problem: fileProblem(error) }),
    ),
  )
}
