/** Writes a batch's lines to stdout, or in one step over a file that is new or a batch's output. */
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import * as Option from "effect/Option"
import type { PlatformError } from "effect/PlatformError"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { randomUUID } from "node:crypto"
import { dirname, join } from "node:path"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import { oneLine } from "../../internal/text.ts"
import type { StoreFailed } from "../batch/database.ts"
import { csv, type Format, jsonLines, type Lines } from "./batchFormats.ts"
import { type OutputFailed, writeStdout } from "./output.ts"

export class OutputRefused extends Schema.TaggedError<OutputRefused>()("OutputRefused", {
  out: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `The results cannot be written to ${oneLine(this.out)}: ${this.problem}. Give --out a new file in a folder that you can write to, or leave it out to print them.`
  }
}

export type Writer = (lines: Lines) => Effect.Effect<void, OutputRefused | OutputFailed | StoreFailed>

const OPENING_BYTES = 32_768

/** The start of a file, or `""` where there is none. It fails with a phrase. */
export const readFileStart = Effect.fnUntraced(
  function* (path: string) {
    const fs = yield* FileSystem
    if (!(yield* fs.exists(path))) return ""
    if ((yield* fs.stat(path)).type !== "File") return yield* Effect.fail("it is not a file")
    yield* fs.access(path, { writable: true })
    return yield* Stream.mkString(Stream.decodeText(fs.stream(path, { bytesToRead: OPENING_BYTES })))
  },
  Effect.catchTag("PlatformError", (error) => Effect.fail(fileProblem(error))),
)

const toFile = Effect.fnUntraced(function* (
  out: string,
  format: Format,
): Effect.fn.Return<Writer, OutputRefused, FileSystem> {
  const fs = yield* FileSystem
  const refuse = (problem: string): Effect.Effect<never, OutputRefused> =>
    Effect.fail(new OutputRefused({ out, problem }))
  const refuseFor = (error: PlatformError): Effect.Effect<never, OutputRefused> =>
    refuse(error.reason._tag === "NotFound" ? "its folder does not exist" : fileProblem(error))

  const requireOurs = Effect.gen(function* () {
    const opening = yield* Effect.catch(readFileStart(out), refuse)
    if (opening === "" || format.opening.test(opening)) return
    return yield* refuse("it is some other file, which would be lost")
  }).pipe(Effect.provideService(FileSystem, fs))
  yield* requireOurs

  const target = yield* Effect.orElseSucceed(fs.realPath(out), () => out)
  const draft = join(dirname(target), `.effect-pdf-${randomUUID()}`)
  const openDraft = Effect.gen(function* () {
    const mode = Option.getOrUndefined(Option.map(yield* Effect.option(fs.stat(target)), (info) => info.mode))
    yield* Effect.addFinalizer(() => Effect.ignore(fs.remove(draft)))
    return yield* fs.open(draft, { flag: "wx", mode })
  })
  yield* Effect.catch(Effect.scoped(openDraft), refuseFor)

  return (lines) =>
    Effect.gen(function* () {
      const file = yield* openDraft
      yield* Stream.runForEach(format.encode(lines), (text) => file.writeAll(Buffer.from(text)))
      yield* file.sync
      yield* requireOurs
      yield* fs.rename(draft, target)
    }).pipe(Effect.scoped, Effect.catchTag("PlatformError", refuseFor))
})

/** Checks that the output can be written, before any money is spent on it. */
export const prepareOutput = (
  out: string | undefined,
  schema: unknown,
): Effect.Effect<Writer, OutputRefused, FileSystem> =>
  out !== undefined && out !== "-"
    ? toFile(resolveFrom(process.cwd(), out), /\.csv$/i.test(out) ? csv(schema) : jsonLines)
    : Effect.succeed((lines) => Stream.runForEach(jsonLines.encode(lines), writeStdout))
