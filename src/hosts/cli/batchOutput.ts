/** Writes a batch's lines as JSON Lines or CSV: to stdout, or in one step over a file that is new or a batch's output. */
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import * as Option from "effect/Option"
import type { PlatformError } from "effect/PlatformError"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { randomUUID } from "node:crypto"
import { dirname, join } from "node:path"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import { oneLine } from "../../internal/text.ts"
import type { StoreFailed } from "../batch/database.ts"
import type { Answered, Line } from "../batch/outcome.ts"
import { withoutClosingLine } from "../boundary.ts"
import { BYTE_ORDER_MARK, toCsv } from "./csv.ts"
import { namingFlags } from "./namingFlags.ts"
import { type OutputFailed, writeStdout } from "./output.ts"

type Lines = Stream.Stream<Line, StoreFailed>

interface Format {
  readonly encode: (lines: Lines) => Stream.Stream<string, StoreFailed>
  /** Matches the start of a file that an earlier batch wrote. */
  readonly opening: RegExp
}

/** JSON leaves these as they are, though a terminal obeys them and some readers end a line at them. */
const escaped = (json: string): string =>
  json.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

const jsonLines: Format = {
  encode: (lines) =>
    Stream.mapArray(lines, (some) => [some.map((line) => `${escaped(JSON.stringify(line))}\n`).join("")]),
  opening: /^\{"pdf":".*?","sha256":/,
}

const LAST_COLUMNS = ["note", "error", "quotes", "model", "sha256"]

/** A field's column is its path, such as `seller.name`. */
const columnName = (path: ReadonlyArray<string>): string => {
  const name = path.join(".") || "answer"
  return name === "pdf" || LAST_COLUMNS.includes(name) ? `answer.${name}` : name
}

const answerCells = (value: unknown, path: ReadonlyArray<string> = []): Array<[column: string, value: unknown]> => {
  if (Predicate.isObject(value))
    return Object.entries(value).flatMap(([key, item]) => answerCells(item, [...path, key]))
  return value === null ? [] : [[columnName(path), value]]
}

const schemaColumns = (schema: unknown, path: ReadonlyArray<string> = []): Array<string> => {
  const { properties, type } = Predicate.isObject(schema) ? schema : {}
  if (Predicate.isObject(properties))
    return Object.entries(properties).flatMap(([key, item]) => schemaColumns(item, [...path, key]))
  return type === undefined || type === "object" ? [] : [columnName(path)]
}

const answerOf = (line: Line): Array<[string, unknown]> => {
  if (line.error !== undefined) return []
  return answerCells("value" in line ? line.value : withoutClosingLine(line).trimEnd())
}

const quotesCell = ({ citations = [] }: Answered): string =>
  citations.map(({ page, status, quote }) => `page ${page}, ${status.replace("_", " ")}: ${quote}`).join("\n")

const rowOf = (line: Line, columns: ReadonlyArray<string>): Array<unknown> => {
  const cells = new Map(answerOf(line))
  const last =
    line.error === undefined
      ? [line.closingLine, "", quotesCell(line), line.model]
      : ["", namingFlags(line.error.message), "", ""]
  return [line.pdf, ...columns.map((column) => cells.get(column)), ...last, line.sha256]
}

/** A column for each field of the answer. The lines are read twice: first for the fields that the schema does not spell out, as behind a `$ref`. */
export const csv = (schema: unknown): Format => ({
  encode: (lines) =>
    Effect.gen(function* () {
      const found = new Set(schema === undefined ? [columnName([])] : schemaColumns(schema))
      yield* Stream.runForEach(lines, (line) =>
        Effect.sync(() => answerOf(line).forEach(([column]) => found.add(column))),
      )
      const columns = [...found]
      return Stream.mapArray(lines, (some): [string] => [toCsv(some.map((line) => rowOf(line, columns)))]).pipe(
        Stream.prepend([BYTE_ORDER_MARK + toCsv([["pdf", ...columns, ...LAST_COLUMNS]])]),
      )
    }).pipe(Stream.unwrap),
  opening: new RegExp(`^pdf,[^]*?${LAST_COLUMNS.join(",")}\r\n`),
})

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
