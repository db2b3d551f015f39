/** A batch's lines as JSON Lines or CSV. */
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Stream from "effect/Stream"
import type { StoreFailed } from "../batch/database.ts"
import type { Answered, Line } from "../batch/outcome.ts"
import { withoutClosingLine } from "../boundary.ts"
import { BYTE_ORDER_MARK, toCsv } from "./csv.ts"
import { namingFlags } from "./namingFlags.ts"

export type Lines = Stream.Stream<Line, StoreFailed>

export interface Format {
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

export const jsonLines: Format = {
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
