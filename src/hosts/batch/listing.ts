/** Turns files, folders and globs into paths, one at a time and under the tool's file policy. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { isUtf8 } from "node:buffer"
import type { Dirent } from "node:fs"
import { opendir, realpath, stat } from "node:fs/promises"
import { join, relative } from "node:path"
import picomatch from "picomatch"
import { isWithin, resolveFrom } from "../../internal/paths.ts"
import { PdfTool, type ReadError } from "../../PdfTool.ts"
import { causeChain } from "../../internal/problems.ts"
import { FileUnreadable } from "../../sources/errors.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { oneLine, redacted } from "../../internal/text.ts"
import { NoPdfsFound } from "./errors.ts"
import { referenceTo } from "./question.ts"

export interface Listed {
  readonly path: string
  /** Why a folder could not be listed, or a path was refused. */
  readonly error?: ReadError
}

type Listing = Stream.Stream<Listed, never, PdfTool>

interface Search {
  readonly matches: (path: string) => boolean
  /** How many levels of folders can hold a match. */
  readonly depth: number
}

const WINDOWS = process.platform === "win32"

const hasPdfName = (path: string): boolean => /\.pdf$/i.test(path)

const kindOf = (path: string): Effect.Effect<"folder" | "file" | undefined> =>
  Effect.promise(() =>
    stat(path).then(
      (found) => (found.isDirectory() ? "folder" : "file"),
      () => undefined,
    ),
  )

/** A URL may hold a token, which would be stored, and has no content to name its job until it is fetched. */
const notLocal = (input: string): InvalidArgument =>
  new InvalidArgument({ problem: `a batch reads local files, and ${redacted(input)} is a URL` })

const locate = (pdf: string): Effect.Effect<string, ReadError, PdfTool> =>
  Effect.flatMap(
    PdfTool.use((tool) => tool.locate({ pdf })),
    ({ location }) => (location._tag === "File" ? Effect.succeed(location.pdf) : Effect.fail(notLocal(pdf))),
  )

/** Names come as bytes, which Node's types leave out: as text, two that are not UTF-8 can read the same. */
const entriesOf = (folder: string): Promise<AsyncIterable<Dirent<Buffer>>> =>
  opendir(folder, { encoding: "buffer" as never }) as never

const spelledOut = (name: Buffer): string =>
  name.toString("latin1").replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`)

const misnamed = (path: string): FileUnreadable =>
  new FileUnreadable({ pdf: oneLine(path), problem: "its name is not UTF-8", remedy: "Rename it" })

/** `above` has the real paths of the folders that lead here. A link back to one of them, or past it, is a loop. */
const walk = (folder: string, search: Search, above: ReadonlyArray<string> = []): Listing =>
  Effect.gen(function* () {
    const unreadable = (error: unknown): FileUnreadable =>
      new FileUnreadable({ pdf: oneLine(folder), problem: oneLine(causeChain(error)) })
    const real = yield* Effect.tryPromise({ try: () => realpath(folder), catch: unreadable })
    if (above.some((ancestor) => isWithin(real, ancestor))) return Stream.empty
    yield* locate(referenceTo(folder))

    const visit = Effect.fnUntraced(function* (entry: Dirent<Buffer>): Effect.fn.Return<Listing> {
      const isText = isUtf8(entry.name)
      const name = isText ? entry.name.toString() : spelledOut(entry.name)
      const path = join(folder, name)
      const itself = Stream.succeed(isText ? { path } : { path, error: misnamed(path) })
      if (entry.isDirectory() || (entry.isSymbolicLink() && (yield* kindOf(path)) === "folder")) {
        if (above.length + 1 >= search.depth) return Stream.empty
        return isText ? walk(path, search, [...above, real]) : itself
      }
      // macOS leaves a "._" file of attributes beside each file that it copies to another file system.
      return search.matches(path) && !name.startsWith("._") ? itself : Stream.empty
    })
    const entries = yield* Effect.tryPromise({ try: () => entriesOf(folder), catch: unreadable })
    return Stream.flatMap(Stream.fromAsyncIterable(entries, unreadable), (entry) => Stream.unwrap(visit(entry)))
  }).pipe(
    Stream.unwrap,
    Stream.catch((error) => Stream.succeed({ path: folder, error })),
  )

/** As much of the pattern as names a folder is taken as it stands, since "[2024]" is also a folder's name. */
const expandGlob = Effect.fnUntraced(function* (
  pattern: string,
  end: number = pattern.length,
): Effect.fn.Return<Listing, ReadError, PdfTool> {
  const slash = pattern.slice(0, end).lastIndexOf("/")
  const folder = yield* locate(pattern.slice(0, slash + 1) || ".")
  if ((yield* kindOf(folder)) !== "folder") return slash < 0 ? Stream.empty : yield* expandGlob(pattern, slash)

  const glob = pattern.slice(slash + 1)
  const isMatch = picomatch(glob.replace(/[()|]/g, "[$&]"), {
    nocase: true,
    nonegate: true,
    dot: true,
    windows: WINDOWS,
  })
  // A glob that ends in a star, as "2024/*" does, means the PDFs there and not what lies beside them.
  const matches = (path: string): boolean =>
    isMatch(relative(folder, path)) && (!glob.endsWith("*") || hasPdfName(path))
  return walk(folder, { matches, depth: glob.includes("**") ? Infinity : glob.split("/").length })
})

const expand = Effect.fnUntraced(function* (input: string): Effect.fn.Return<Listing, ReadError, PdfTool> {
  const isGlob = /[*?[{]/.test(input)
  const path = yield* locate(input).pipe(
    // A refused file gets its line, as a refused link in a folder does.
    Effect.catchTag("PathNotAllowed", (error) =>
      hasPdfName(input) && !isGlob ? Effect.succeed(resolveFrom(".", error.pdf)) : Effect.fail(error),
    ),
  )
  const kind = yield* kindOf(path)
  if (kind === "folder") return walk(path, { matches: hasPdfName, depth: Infinity })
  if (kind === undefined && isGlob) return yield* expandGlob(WINDOWS ? input.replaceAll("\\", "/") : input)
  return kind === "file" || hasPdfName(input) ? Stream.succeed({ path }) : Stream.empty
})

/** Fails at once if any input matches nothing, so that a slip is found before money is spent. */
export const list = Effect.fnUntraced(function* (
  inputs: ReadonlyArray<string>,
): Effect.fn.Return<Listing, ReadError | NoPdfsFound, PdfTool> {
  const listings: Array<Listing> = []
  for (const input of inputs) {
    if (/^https?:/i.test(input)) return yield* notLocal(input)
    const listing = yield* expand(input)
    if (Option.isNone(yield* Stream.runHead(listing))) return yield* new NoPdfsFound({ input: redacted(input) })
    listings.push(listing)
  }
  return Stream.flatten(Stream.fromIterable(listings))
})
