/** Puts what was filled in or typed on a page among its printed words. */
import { concatenated, countPairs, type Group } from "../../internal/collections.ts"
import type { Field, PageContent } from "../content.ts"
import { type Box, height, middleX, middleY, overlapX, overlapY, shareRow, width } from "../geometry.ts"
import { plainText } from "../glyphs/characters.ts"
import { type Phrase, phraseOf, textOfAll, wordsOfAll } from "../phrases.ts"
import { reordered } from "../prose/bidi.ts"
import { hasRightToLeft, isRightToLeft } from "../scripts.ts"
import { type Cell, contentOf, type Table } from "../tables/table.ts"
import { BLANK, LEADER, type TextStyle, type Turn, type Word } from "../word.ts"

/** A word that stands for a field's value, or for typed-on text, which has no field. */
export interface Entry extends Word {
  readonly field: Field | undefined
}

// All in ems.
/** How far a label may be: along the line, after a tick, and above or below. */
const REACH_ALONG = 25
const REACH_AFTER_TICK = 3
const REACH_ACROSS = 1.5
/** A field taller than this holds several lines, and its text starts at the top. */
const ONE_LINE = 2.5
/** A tick this close to a word is that word's, and is in no column of ticks. */
const TICK_GAP = 1
/** The eye follows a line much more readily than it steps to the next. */
const STEP_COST = 6

const asSeen = (text: string): string => {
  const plain = plainText(text).trim()
  return hasRightToLeft(plain) ? reordered(plain, isRightToLeft(plain)) : plain
}

const entryOf = (box: Box, value: string, field: Field | undefined, style: TextStyle): Entry => {
  const text = asSeen(value)
  const { size } = style
  const top = height(box) > ONE_LINE * size ? box.top + size / 4 : middleY(box) - size / 2
  const inset = Math.min(size, width(box)) / 5
  const right = Math.min(box.right - inset, box.left + inset + (text.length * size) / 2)
  return { left: box.left + inset, top, right, bottom: top + size, text, style, field }
}

const valueOf = ({ value }: Field): string => (typeof value === "string" ? value : value ? "[x]" : "[ ]")

export const entriesOf = ({ fields, comments }: PageContent, size: number, turn: Turn): Array<Entry> => {
  const style = { size, font: -1, unmapped: false, bold: false, monospace: false, turn, ocr: false, tag: undefined }
  return [
    ...fields.map((field) => entryOf(field, valueOf(field), field, style)),
    ...comments.filter(({ kind }) => kind === "typed").map((typed) => entryOf(typed, typed.text, undefined, style)),
  ].filter(({ text }) => text !== "")
}

export const isEntry = (word: Word): word is Entry => "field" in word

export const isFilledField = (word: Word): boolean => isEntry(word) && word.field !== undefined

/** A phrase that holds an entry. It is not plain, so that its line is read word by word. */
const answered = (entry: Entry, rank: number): Phrase => ({ ...phraseOf([entry], rank), plain: false })

const isTick = (entry: Entry): boolean => typeof entry.field?.value === "boolean"

/** How unlikely a phrase is to be the label of an entry's field; infinite when it cannot be. */
const distance = (label: Phrase, entry: Entry, field: Field, rightToLeft: boolean): number => {
  const { size } = entry.style
  if (overlapY(label, entry) > size / 4) {
    const gap = Math.max(0, -overlapX(label, field)) / size
    const isAfter = middleX(label) > middleX(field) !== rightToLeft && overlapX(label, field) < width(field) / 2
    if (isAfter) return gap > REACH_AFTER_TICK ? Infinity : isTick(entry) ? gap / 2 : gap + REACH_ALONG
    return gap > REACH_ALONG ? Infinity : /[:：]$/.test(label.words.at(-1)?.text ?? "") ? gap / STEP_COST : gap
  }
  const gap = Math.max(0, -overlapY(label, field)) / size
  if (gap > REACH_ACROSS || overlapX(label, field) <= 0) return Infinity
  const isBelow = label.top > entry.top
  return (
    (gap + 1) * STEP_COST * (isBelow || isTick(entry) ? 3 : 1) + Math.abs(label.left - field.left) / size / STEP_COST
  )
}

const labelOfEntry = (entry: Entry, phrases: ReadonlyArray<Phrase>, rightToLeft: boolean): Phrase | undefined => {
  if (entry.field === undefined) return undefined
  let label: Phrase | undefined
  let least = Infinity
  for (const phrase of phrases) {
    const far = distance(phrase, entry, entry.field, rightToLeft)
    if (far < least && /[\p{L}\p{N}]/u.test(phrase.text)) [label, least] = [phrase, far]
  }
  return label
}

/** An entry on its label's line keeps its place among the words; one above or below follows them. */
const labelled = (label: Phrase, entries: ReadonlyArray<Entry>): Phrase => {
  const end = isRightToLeft(label.text) ? -Number.MAX_VALUE : Number.MAX_VALUE
  const placeOf = (word: Word): number => (overlapY(word, label) > word.style.size / 4 ? middleX(word) : end)
  const isFilledIn = (word: Word): boolean =>
    (word.text === BLANK || word.text === LEADER) &&
    entries.some((entry) => overlapX(word, entry) > 0 && overlapY(word, entry) > 0)
  const words = [...label.words.filter((word) => !isFilledIn(word)), ...entries].sort((a, b) => placeOf(a) - placeOf(b))
  return { ...label, words: words as Group<Word>, plain: false }
}

const named = (entry: Entry): Entry => {
  const name = plainText(entry.field?.name ?? "")
    .trim()
    .replace(/:$/, "")
  if (entry.field === undefined || name === "") return entry
  return { ...entry, text: asSeen(`${name}: ${valueOf(entry.field)}`) }
}

/** Each entry joins its label's phrase, or else stands alone under its field's name. */
export const withEntries = (
  phrases: ReadonlyArray<Phrase>,
  entries: ReadonlyArray<Entry>,
  rightToLeft: boolean,
): ReadonlyArray<Phrase> => {
  if (entries.length === 0) return phrases
  const { typed = [], filled = [] } = Object.groupBy(entries, ({ field }) => (field ? "filled" : "typed"))
  const all = phrases.concat(typed.map((entry, index) => answered(entry, phrases.length + index)))
  const byLabel = Map.groupBy(filled, (entry) => labelOfEntry(entry, all, rightToLeft))
  return [
    ...all.map((phrase) => (byLabel.has(phrase) ? labelled(phrase, byLabel.get(phrase) ?? []) : phrase)),
    ...(byLabel.get(undefined) ?? []).map((entry, index) => answered(named(entry), all.length + index)),
  ]
}

/** Whether a grid is only the fields' own borders, and writing it as a table would part values from their labels. */
export function isFieldGrid(table: Table, phrases: ReadonlyArray<Phrase>): boolean {
  // With ticks and labels in alternate cells, each tick could be read with either neighbour.
  const partsTick = (cell: Cell, next: Cell): boolean => {
    const [tick, label] = [wordsOfAll(cell).findLast(isEntry), next[0]?.words[0]]
    if (!tick?.field || !label || !isTick(tick) || isEntry(label)) return false
    return shareRow(tick, label) && -overlapX(tick.field, label) < TICK_GAP * label.style.size
  }
  if (table.rows.some((row) => countPairs(row, partsTick) > 1)) return true
  // A real table has its fields' labels in it: at the start of their rows, or in a header above them.
  const held = wordsOfAll(contentOf(table))
  const rightToLeft = isRightToLeft(textOfAll(phrases))
  const lacksLabel = (entry: Entry): boolean => {
    const label = labelOfEntry(entry, phrases, rightToLeft)
    return label !== undefined && shareRow(label, entry) && !label.words.some((word) => held.includes(word))
  }
  return wordsOfAll(concatenated(table.rows[0] ?? [])).some(isEntry) && held.filter(isEntry).some(lacksLabel)
}
