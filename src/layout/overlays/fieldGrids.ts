/** Tells a table that has fields in it from a grid that the fields' own borders happen to make. */
import { overlapX, shareRow } from "../geometry.ts"
import { type Phrase, wordsOfAll } from "../phrases.ts"
import { readsFromRight } from "../scripts.ts"
import { type Cell, contentOf, type Table } from "../tables/table.ts"
import { isEntry, isTick, labelOf, labelsAmong } from "./forms.ts"

/** In ems: a tick this close to a word is that word's, and is in no column of ticks. */
const TICK_GAP = 1

const endsInTickOf = (cell: Cell, next: Cell = []): boolean => {
  const label = next[0]?.words[0]
  const tick = wordsOfAll(cell).findLast(isEntry)
  if (tick === undefined || label === undefined || !isTick(tick) || isEntry(label)) return false
  return shareRow(tick, label) && -overlapX(tick.field ?? tick, label) < TICK_GAP * label.style.size
}

/** With ticks and labels in alternate cells, each tick could be read with either neighbour. */
const partsTicks = (row: ReadonlyArray<Cell>): boolean =>
  row.filter((cell, index) => endsInTickOf(cell, row[index + 1])).length > 1

/** A real table has its fields' labels in it: at the start of their rows, or in a header above them. */
const leavesOutLabels = (table: Table, phrases: ReadonlyArray<Phrase>): boolean => {
  if (!wordsOfAll(table.rows[0]?.flat() ?? []).some(isEntry)) return false
  const held = new Set(wordsOfAll(contentOf(table)))
  const labels = labelsAmong(phrases)
  const rightToLeft = readsFromRight(wordsOfAll(phrases))
  return [...held].filter(isEntry).some((entry) => {
    const label = labelOf(entry, labels, rightToLeft)
    return label !== undefined && shareRow(label, entry) && !label.words.some((word) => held.has(word))
  })
}

/** Whether writing this as a table would take values away from their labels, which are among `phrases`. */
export const isFieldGrid = (table: Table, phrases: ReadonlyArray<Phrase>): boolean =>
  table.rows.some(partsTicks) || leavesOutLabels(table, phrases)
