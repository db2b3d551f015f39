/** Turns a batch's arguments into the paths of its files. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { existsSync } from "node:fs"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { redacted } from "../../internal/text.ts"
import { PdfTool, type ReadError } from "../../PdfTool.ts"
import { NoPdfsFound } from "../../sources/errors.ts"
import { expand, hasPdfName, isGlob, type Listing } from "../../sources/listing.ts"

/** A URL may hold a token, which would be stored, and has no content to name its job until it is fetched. */
const notLocal = (input: string): InvalidArgument =>
  new InvalidArgument({ problem: `a batch reads local files, and ${redacted(input)} is a URL` })

const listOne = Effect.fnUntraced(
  function* (input: string): Effect.fn.Return<Listing<ReadError>, ReadError, PdfTool> {
    if (/^https?:/i.test(input)) return yield* notLocal(input)
    const { locate } = yield* PdfTool
    const listing = yield* expand(locate, input)
    if (Option.isSome(listing)) return listing.value
    const { _tag, pdf: path } = yield* locate(input)
    if (_tag !== "File") return yield* notLocal(input)
    // A missing PDF gets an error line, but any other missing name is more likely a mistyped folder.
    return hasPdfName(input) || existsSync(path)
      ? Stream.succeed({ path })
      : yield* new NoPdfsFound({ input: redacted(input) })
  },
  (listing, input) =>
    // A refused file gets an error line too, as a refused link in a folder does.
    Effect.catchTag(listing, "PathNotAllowed", (error) =>
      hasPdfName(input) && !isGlob(input)
        ? Effect.succeed(Stream.succeed({ path: resolveFrom(".", error.pdf) }))
        : Effect.fail(error),
    ),
)

/** The files that a batch's arguments name. */
export const listInputs = (inputs: ReadonlyArray<string>): Effect.Effect<Listing<ReadError>, ReadError, PdfTool> =>
  Effect.map(Effect.forEach(inputs, listOne), (listings) => Stream.flatten(Stream.fromIterable(listings)))
