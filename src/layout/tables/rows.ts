/** Decides which lines of text make one row, where no rule says so. */
import { ascending, count, countPairs, groupsOf, mapPairs, median, share } from "../../internal/collections.ts"
import { type Extent, width } from "../geometry.ts"
import { gapBetween, type Line, type Lines, phrasesIn } from "../lines.ts"
import { endsInLeader, type Phrase } from "../phrases.ts"
import { startsInUpperCase } from "../scripts.ts"
import { endsOpen, isBracketed, isNumber, opensMidSentence } from "../wording.ts"
import { type Columns, hasValues, interleave, isData, isWhole, LEADING, shareColumns, stubOf } from "./run.ts"

// In ems.
const MAX_LEADING = 0.75
/** How much more room than that between its own lines sets a row apart. */
const ROW_SPACING = 0.15
const INDENT = 0.3
/** A shorter word alone on its line is a whole label, however narrow its column. */
const LONG_WORD = 6
/** How far back in a row the text over a phrase is looked for, in lines. */
const LOOK_BACK = 40
/** The share of the spaced groups of lines that must each have a single label. */
const LABELLED = 0.7

const hasFigures = ({ phrases }: Line): boolean => phrases.some(({ first, figure }) => first > 0 && figure)

const isMidSentence = ({ text }: Phrase): boolean => opensMidSentence(text)

export const isLabelled = (row: Lines): boolean => row.some(stubOf)

const startsBefore = (line: Line, above: Line): boolean => above.phrases.some(({ rank }) => line.phrases[0].rank < rank)

/** The rest of a wrapped cell is drawn ahead of its row's figures, unless the file draws a column at a time. */
export const isDrawnInRow = (line: Line, row: Lines, lines: Lines): boolean =>
  row.some((above) => startsBefore(line, above) && above.phrases[0].rank < line.phrases[0].rank && isData(above)) &&
  countPairs(lines.filter(isData), (above, next) => startsBefore(next, above)) === 0

/** Goes by what each line says, and by how it stands to the row so far. */
export function rowsByText(lines: Lines, columns: Columns): Array<Lines> {
  const rowGap = usualRowGap(lines)
  return groupsOf(lines, (line, above, whole, index) => {
    const next = lines[index + 1]
    const row = whole.length > LOOK_BACK ? whole.slice(-LOOK_BACK) : whole
    if (line.phrases.some((phrase) => phrase.first > 0 && phrase.figure && phraseOver(phrase, row)?.figure)) return true
    if (interleave(above, line)) return false
    const gap = gapBetween(above, line)
    if (gap > MAX_LEADING) return true
    if (isDrawnInRow(line, row, lines)) return false
    // The first line of a cell whose neighbours are set at its middle or its foot.
    if (next && row.some(hasValues) && isLabelled(row) && (interleave(line, next) || leadsInto(line, next))) return true
    if (row.length === 1 && leadsInto(above, line)) return false
    const isClose = gap < rowGap - ROW_SPACING
    const stub = stubOf(line)
    if (!stub) return !carriesOnValues(line, row, columns, isClose)
    return (!isClose && gap > LEADING && !isMidSentence(stub)) || !carriesOnLabel(line, next, row, columns, isClose)
  })
}

/** The room above the lines that most surely start a row: those with a stub and a value, not all in mid-sentence. */
function usualRowGap(lines: Lines): number {
  const starts = (line: Line) => isWhole(line) && !line.phrases.every(isMidSentence)
  const gaps = mapPairs(lines, gapBetween).filter((_, index) => starts(lines[index + 1] as Line))
  if (lines.slice(1).some((line) => starts(line) && hasFigures(line))) return median(gaps)
  // In a table of text, wrapped lines look whole too, and may outnumber the first lines of rows.
  return gaps.sort(ascending)[Math.floor(gaps.length * 0.75)] ?? 0
}

/** Whether a line holds only the beginnings of values that end among the next line's figures. */
export const leadsInto = (line: Line, next: Line): boolean =>
  !stubOf(line) &&
  hasFigures(next) &&
  line.phrases.every(
    (each) => endsOpen(each.text) && !isMidSentence(each) && phraseOver(each, [next])?.figure === false,
  )

function phraseOver(phrase: Phrase, row: Lines): Phrase | undefined {
  const isOver = (other: Phrase) => shareColumns(other, phrase)
  return row.findLast((line) => line.phrases.some(isOver))?.phrases.find(isOver)
}

/** Whether a line with a stub belongs to the row above. `isClose`: it is nearer than rows are to one another. */
function carriesOnLabel(line: Line, next: Line | undefined, row: Lines, columns: Columns, isClose: boolean): boolean {
  const stub = line.phrases[0]
  const label = phraseOver(stub, row)
  if (!label) return isClose
  if (label.bold !== stub.bold || label.text.endsWith(":") || endsInLeader(label)) return false
  // A wrapped label leaves no empty line.
  if (stub.top - label.bottom > MAX_LEADING * stub.size && hasValues(line) && row.some(hasValues)) return false
  const readsOn = endsOpen(label.text) || (isMidSentence(stub) && !isMidSentence(row.find(stubOf)?.phrases[0] ?? label))
  const hangs = stub.left - label.left > INDENT * stub.size
  // An indent under a label marks a section's rows, but one line alone is more likely the label's end.
  const opensSection = hangs && !isClose && (!next || next.left > label.left + INDENT * stub.size)
  if (!row.some(hasValues)) return readsOn || (fillsColumn(label, stub, columns, isClose) && !opensSection)
  if (hasFigures(line)) return readsOn && (!row.some(hasFigures) || line.phrases.every((each) => phraseOver(each, row)))
  if (readsOn) return true
  if (hasValues(line)) return isClose && line.phrases.some((phrase) => wraps(phrase, row, columns))
  return !stub.text.endsWith(":") && (isBracketed(stub.text) || ((isClose || hangs) && wraps(stub, row, columns)))
}

/** A line without a stub either carries on the row's values, or is another row under the same stub. */
function carriesOnValues(line: Line, row: Lines, columns: Columns, isClose: boolean): boolean {
  const { phrases } = line
  if (!row.some(hasValues)) return hasFigures(line)
  if (isClose || share(phrases, isMidSentence) >= 1 / 2) return true
  if (phrases.some((phrase) => endsOpen(phraseOver(phrase, row)?.text ?? ""))) return true
  if (phrases.some((phrase) => phrase.datum || phraseOver(phrase, row)?.figure)) return false
  return phrases.length === 1 || phrases.some((phrase) => wraps(phrase, row, columns))
}

function wraps(phrase: Phrase, row: Lines, columns: Columns): boolean {
  const over = phraseOver(phrase, row)
  return over !== undefined && (isMidSentence(phrase) || endsOpen(over.text) || fillsColumn(over, phrase, columns))
}

/** Whether `next` is tagged as the same cell or, with no tags, its first word would not have fitted after `phrase`. */
function fillsColumn(phrase: Phrase, next: Phrase, columns: Columns, isClose = false): boolean {
  const { tag } = phrase.words[0].style
  if (phrase.figure || phrase.last > phrase.first) return false
  if (tag?.role === "cell") return tag.block === next.words[0].style.tag?.block
  const mayWrap = isClose || phrase.words.length > 1 || width(phrase) > LONG_WORD * phrase.size
  return mayWrap && width(phrase) + phrase.size + width(next.words[0]) > width(columns[phrase.first] as Extent)
}

/** In a table of text, rows may have `room` ems more between them than a cell's lines do. Undefined if they do not. */
export function rowsBySpacing(lines: Lines, columns: Columns, room = ROW_SPACING): Array<Lines> | undefined {
  const latest: Array<Phrase> = []
  const leadings: Array<number> = []
  for (const phrase of phrasesIn(lines)) {
    const over = latest[phrase.first]
    if (over && phrase.first > 0 && !phrase.figure && isMidSentence(phrase))
      leadings.push((phrase.top - over.bottom) / phrase.size)
    latest[phrase.first] = phrase
  }
  if (leadings.length < 2) return undefined
  const least = median(leadings) + room
  const groups = groupsOf(lines, (line, above) => gapBetween(above, line) > least)
  // A further paragraph of one cell has no label.
  const opensRow = (group: Lines) => isLabelled(group) || group.some(({ phrases }) => phrases.length > 1)
  const rows = groupsOf(groups, opensRow).map((group) => group.flat())
  const hasOneLabel = (row: Lines) =>
    isLabelled(row) && countPairs(row.filter(stubOf), (above, line) => !wraps(line.phrases[0], [above], columns)) === 0
  const areRows = count(rows, (row) => row.some(hasValues)) > 1 && share(rows, hasOneLabel) >= LABELLED
  return areRows && !rows.some(holdsSeveralRows) ? rows : undefined
}

/** Whether the lines between two rules are several rows: two of them have a leader, or a number in one column. */
export function holdsSeveralRows(lines: Lines): boolean {
  if (lines.length < 2) return false
  if (count(lines, (line) => isWhole(line) && endsInLeader(line.phrases[0])) > 1) return true
  const seen = new Set<number>()
  for (const line of lines) {
    if (line.phrases.length < 2 || (!stubOf(line) && line.phrases.every(({ figure }) => figure))) continue
    const hasOwnLabel = isData(line) && startsInUpperCase(stubOf(line)?.text ?? "")
    for (const { first, text, figure, datum } of line.phrases) {
      if (!(first > 0 ? datum : figure) || !(hasOwnLabel || isNumber(text))) continue
      // A figure in brackets under a plain one is its error or share, unless it is a whole number with its own label.
      const key = isBracketed(text) && (!hasOwnLabel || /[.%]/.test(text)) ? ~first : first
      if (seen.has(key)) return true
      seen.add(key)
    }
  }
  return false
}
