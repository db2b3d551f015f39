/** Sets text in 10 point type, 5 points to a character, and reads back the tables found in it. */
import type { PageContent } from "../../../src/layout/content.ts"
import { type Box, rowsOf } from "../../../src/layout/geometry.ts"
import { linesOf } from "../../../src/layout/lines.ts"
import { marginsOf } from "../../../src/layout/margins.ts"
import { phrasesOf, wordsOfAll } from "../../../src/layout/phrases.ts"
import { rulingOf } from "../../../src/layout/ruling.ts"
import { findTables } from "../../../src/layout/tables/find.ts"
import type { Verdict } from "../../../src/layout/tables/lookalikes.ts"
import type { Cell } from "../../../src/layout/tables/table.ts"
import { LEADER, type Word } from "../../../src/layout/word.ts"
import { box, page, type Setting, words } from "../support.ts"

export const CHARACTER = 5
export const LINE = 12

/**
 * Lays words out as they are typed, from (left, top). A space between words is as narrow as in print, so two or
 * more part cells. Each word keeps the right edge that it is typed with.
 */
export const typed = (lines: readonly string[], left = 100, top = 100, setting: Setting = {}): Word[] =>
  lines.flatMap((line, row) =>
    words(line, left, top + row * LINE, setting).map((word, index, all) => {
      const followsSpace = word.left - (all[index - 1]?.right ?? -Infinity) === CHARACTER
      return followsSpace && !setting.monospace ? { ...word, left: word.left - CHARACTER / 2 } : word
    }),
  )

/** The x before a character of `typed` lines, and the y over one of them. */
export const x = (character: number): number => 100 + character * CHARACTER
export const y = (line: number): number => 99 + line * LINE

export const floor = (line: number, from: number, to: number): Box =>
  box(x(from), y(line) - 0.25, x(to), y(line) + 0.25)

export const wall = (character: number, from: number, to: number): Box =>
  box(x(character) - 0.25, y(from), x(character) + 0.25, y(to))

export const textOf = (cell: Cell): string =>
  rowsOf(wordsOfAll(cell))
    .flat()
    .map((word) => word.text)
    .filter((text) => text !== LEADER)
    .join(" ")

export const findIn = (all: readonly Word[], art: Partial<PageContent> = {}) => {
  const content = page(art)
  const ruling = rulingOf(content.rules)
  const lines = linesOf(phrasesOf(all, ruling.walls), ruling.walls)
  const verdicts: Verdict[] = []
  return { tables: findTables(marginsOf(lines, content.height, 10), ruling, content, verdicts), verdicts }
}

/** Each table as its rows, with `|` between cells. */
export const tablesIn = (all: readonly Word[], art: Partial<PageContent> = {}): string[][] =>
  findIn(all, art).tables.map((table) => table.rows.map((row) => row.map(textOf).join("|")))
