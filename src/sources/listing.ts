/** Turns folders and globs into the paths of their PDFs, a folder at a time and under the file policy. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { isUtf8 } from "node:buffer"
import type { Dirent } from "node:fs"
import { readdir, realpath, stat } from "node:fs/promises"
import { join, relative } from "node:path"
import type { FileLocation, Location } from "../domain/location.ts"
import { isWithin } from "../internal/paths.ts"
import { causeChain } from "../internal/problems.ts"
import { oneLine, redacted } from "../internal/text.ts"
import { FileUnreadable, NoPdfsFound } from "./errors.ts"
import { fileReference, unwrap } from "./spellings.ts"

/** Resolves a reference, and applies the policy to it. */
export type Locate<E> = (reference: string) => Effect.Effect<Location, E>

export interface Listed<E> {
  readonly path: string
  /** Why a folder could not be listed, or a name cannot be used. */
  readonly error?: E | FileUnreadable
}

export type Listing<E> = Stream.Stream<Listed<E>>

interface Filter {
  readonly matches: (path: string) => boolean
  /** How many levels of folders can hold a match. */
  readonly depth: number
}

const WINDOWS = process.platform === "win32"

export const hasPdfName = (path: string): boolean => /\.pdf$/i.test(path)
export const isGlob = (reference: string): boolean => /[*?[{]/.test(reference)

const kindOf = (path: string): Effect.Effect<"folder" | "file" | undefined> =>
  Effect.promise(() =>
    stat(path).then(
      (found) => (found.isDirectory() ? "folder" : "file"),
      () => undefined,
    ),
  )

/** Names come as bytes, because two that are not UTF-8 can read the same as text. */
const readFolder = async (folder: string): Promise<Array<Dirent<Buffer>>> =>
  (await readdir(folder, { encoding: "buffer", withFileTypes: true })).sort((a, b) => a.name.compare(b.name))

const withBytesEscaped = (name: Buffer): string =>
  name.toString("latin1").replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`)

const misnamed = (path: string): FileUnreadable =>
  new FileUnreadable({ pdf: oneLine(path), problem: "its name is not UTF-8", remedy: "Rename it" })

/** `above` has the real paths of the folders that lead here. A link back to one of them, or past it, is a loop. */
const walk = <E>(locate: Locate<E>, folder: string, filter: Filter, above: ReadonlyArray<string> = []): Listing<E> =>
  Effect.gen(function* () {
    const unreadable = (error: unknown): FileUnreadable =>
      new FileUnreadable({ pdf: oneLine(folder), problem: oneLine(causeChain(error)) })
    const real = yield* Effect.tryPromise({ try: () => realpath(folder), catch: unreadable })
    if (above.some((ancestor) => isWithin(real, ancestor))) return Stream.empty
    // The path that the policy admitted is the one listed, since a reference may resolve to another spelling or place.
    const { path: admitted } = (yield* locate(fileReference(folder))) as FileLocation

    const visit = Effect.fnUntraced(function* (entry: Dirent<Buffer>): Effect.fn.Return<Listing<E>> {
      const isText = isUtf8(entry.name)
      const name = isText ? entry.name.toString() : withBytesEscaped(entry.name)
      const path = join(folder, name)
      const itself = Stream.succeed(isText ? { path } : { path, error: misnamed(path) })
      if (entry.isDirectory() || (entry.isSymbolicLink() && (yield* kindOf(path)) === "folder")) {
        if (above.length + 1 >= filter.depth) return Stream.empty
        return isText ? walk(locate, path, filter, [...above, real]) : itself
      }
      // macOS leaves a "._" file of attributes beside each file that it copies to another file system.
      return filter.matches(path) && !name.startsWith("._") ? itself : Stream.empty
    })
    const entries = yield* Effect.tryPromise({ try: () => readFolder(admitted), catch: unreadable })
    return Stream.flatMap(Stream.fromIterable(entries), (entry) => Stream.unwrap(visit(entry)))
  }).pipe(
    Stream.unwrap,
    Stream.catch((error) => Stream.succeed({ path: folder, error })),
  )

/** The longest start of the pattern that is an existing folder is taken literally, since "[2024]" can be a folder's name. */
const expandGlob = Effect.fnUntraced(function* <E>(
  locate: Locate<E>,
  pattern: string,
  end: number = pattern.length,
): Effect.fn.Return<Listing<E>, E> {
  const slash = pattern.slice(0, end).lastIndexOf("/")
  const { pdf: folder } = yield* locate(pattern.slice(0, slash + 1) || ".")
  if ((yield* kindOf(folder)) !== "folder") return slash < 0 ? Stream.empty : yield* expandGlob(locate, pattern, slash)

  const { default: picomatch } = yield* Effect.promise(() => import("picomatch"))
  const glob = pattern.slice(slash + 1)
  const options = { nocase: true, nonegate: true, dot: true, windows: WINDOWS }
  const isMatch = picomatch(glob.replace(/[()|]/g, "[$&]"), options)
  // A glob that ends in a star, as "2024/*" does, means the PDFs there and not the other files.
  const matches = (path: string): boolean =>
    isMatch(relative(folder, path)) && (!glob.endsWith("*") || hasPdfName(path))
  return walk(locate, folder, { matches, depth: glob.includes("**") ? Infinity : glob.split("/").length })
})

/**
 * The PDFs of a folder or glob, in the order of their names; none for a reference to one file, whether or not it exists.
 * It fails at once where there is no match, so that a slip is found before any work is done.
 */
export const expand = Effect.fnUntraced(function* <E>(
  locate: Locate<E>,
  reference: string,
): Effect.fn.Return<Option.Option<Listing<E>>, E | NoPdfsFound> {
  const { _tag, pdf: path } = yield* locate(reference)
  const kind = _tag === "File" ? yield* kindOf(path) : "file"
  if (kind === "file" || (kind === undefined && !isGlob(reference))) return Option.none()
  const listing =
    kind === "folder"
      ? walk(locate, path, { matches: hasPdfName, depth: Infinity })
      : yield* expandGlob(locate, WINDOWS ? unwrap(reference).replaceAll("\\", "/") : unwrap(reference))
  if (Option.isNone(yield* Stream.runHead(listing))) return yield* new NoPdfsFound({ input: redacted(reference) })
  return Option.some(listing)
})
