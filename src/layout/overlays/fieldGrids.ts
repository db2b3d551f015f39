/** Tells a table that has fields in it from a grid that the fields' own borders happen to make. */
import { overlapX } from "../geometry.ts"
import { phrasesOf } from "../order/phrases.ts"
import { shareRow } from "../rows.ts"
import { readsFromRight } from "../scripts.ts"
import type { Cell, Table } from "../tables/table.ts"
import type { Word } from "../word.ts"
import { type Entry, isTick, labelOf, labelsAmong } from "./forms.ts"

/** In ems: a tick this close to a word is that word's, and is in no column of ticks. */
const TICK_GAP = 1

const isEntry = (word: Word): word is Entry => "field" in word

const endsInTickOf = (cell: Cell, [label]: Cell = []): boolean => {
  const tick = cell.findLast(isEntry)
  if (tick === undefined || label === undefined || !isTick(tick) || isEntry(label)) return false
  return shareRow(tick, label) && -overlapX(tick.field ?? tick, label) < TICK_GAP * label.style.size
}

/** With ticks and labels in alternate cells, each tick could be read with either neighbour. */
const partsTicks = (row: ReadonlyArray<Cell>): boolean =>
  row.filter((cell, index) => endsInTickOf(cell, row[index + 1])).length > 1

/** A real table has its fields' labels in it: at the start of their rows, or in a header above them. */
const leavesOutLabels = ({ rows }: Table, words: ReadonlyArray<Word>): boolean => {
  if (!rows[0]?.flat().some(isEntry)) return false
  const held = new Set(rows.flat(2))
  const labels = labelsAmong(phrasesOf(words))
  const rightToLeft = readsFromRight(words)
  return rows
    .flat(2)
    .filter(isEntry)
    .some((entry) => {
      const label = labelOf(entry, labels, rightToLeft)
      return label !== undefined && shareRow(label, entry) && !label.words.some((word) => held.has(word))
    })
}

/** Whether writing this as a table would take values away from their labels, which are among `words`. */
export const isFieldGrid = (table: Table, words: ReadonlyArray<Word>): boolean =>
  table.rows.some(partsTicks) || leavesOutLabels(table, words)
