/** Finds where a run of lines holds more than one table, or a table and something else. */
import { count, countPairs, gather, groupsOf, lastOf, mapPairs, most, share } from "../../internal/collections.ts"
import { boundsOf, middleY, overlapX, shareRow, width } from "../geometry.ts"
import { gapBetween, keeping, type Line, type Lines, phrasesIn } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { type Phrase, textOfAll } from "../phrases.ts"
import { floorsBetween } from "../ruling.ts"
import {
  hasValues,
  isData,
  isRuledBetween,
  isWhole,
  rulesAcross,
  type Run,
  shareColumns,
  spanOver,
  stubOf,
  valuesOf,
} from "./run.ts"

// In ems.
/** The least room over the header of another table, and the room between the sections of one. */
export const TABLE_GAP = 0.9
const SECTION_GAP = { usual: 1.6, most: 6 }
/** How far a figure's right edge may be from that of one above it. A closing bracket or a sign takes up some. */
const OUT_OF_LINE = 1.2

/** A lone phrase across this much of a run's width is a sentence. */
const SENTENCE_WIDTH = 0.7
/** The share of the columns that a whole header names. */
const HEADED = 0.75
const MAX_SECTION_LINES = 3
const MIN_LEAD_IN_WORDS = 6
/** The most lines, one after another, without a value. */
const MAX_LONE_LINES = 12
/** How many lines are searched for the columns, since one row may have empty cells. */
const RECENT_LINES = 8
const MIN_ROWS = 3
/** The gap between two tables is this many times as wide as any gutter within them. */
const WIDE_GAP = 1.5

/** A label, and then mostly figures that are not years. */
const isRecordLine = ({ phrases }: Line): boolean =>
  !phrases[0].figure && count(phrases, ({ datum }) => datum) * 2 > phrases.length - 1

/** Whether the line at `index` only resumes a table: the next row has its figures in the columns of the last. */
export function isBetweenRows(lines: Lines, index: number): boolean {
  const start = lines.findLastIndex(({ phrases }, at) => at < index && phrases.length > 1)
  const end = lines.findIndex(({ phrases }, at) => at >= index && phrases.length > 1)
  const [above, row] = [lines[start], lines[end]]
  if (!above || !row || end - start > MAX_SECTION_LINES + 1 || !isRecordLine(row)) return false
  const figures = row.phrases.filter(({ figure }) => figure)
  const recent = phrasesIn(lines.slice(Math.max(0, start - RECENT_LINES), start + 1)).filter(({ figure }) => figure)
  const isInColumn = ({ right }: Phrase) => recent.some((over) => Math.abs(over.right - right) < OUT_OF_LINE * row.size)
  return (
    (isRecordLine(above) || above.phrases.every(({ datum }) => datum)) &&
    figures.length > 1 &&
    Math.max(...mapPairs(lines.slice(start, end + 1), gapBetween)) <= SECTION_GAP.most &&
    lines.slice(start + 1, end).every((label) => label.right < (figures[0] as Phrase).left) &&
    most(figures, isInColumn)
  )
}

/** A sentence that announces a table. A section's label may read the same, but has no room under it. */
export const isLeadIn = ({ phrases }: Line): boolean =>
  phrases.length === 1 && phrases[0].words.length >= MIN_LEAD_IN_WORDS && phrases[0].text.endsWith(":")

/** The lines that do not belong with the line above them. */
export const cutsIn = (run: Run): Set<Line | undefined> => new Set([...innerCuts(run), titleCut(run), noteCut(run)])

/** Around sentences, in a long stretch without rows, and over another table's header. */
function innerCuts(run: Run): Array<Line> {
  const { columns, lines } = run
  const measure = width(boundsOf(lines))
  const isSentence = ({ phrases }: Line) =>
    width(lastOf(phrases)) > SENTENCE_WIDTH * measure &&
    count(columns, (column) => overlapX(lastOf(phrases), column) > 0) > 1 &&
    phrases.slice(0, -1).every(({ text }) => isMarker(text))
  const cuts: Array<Line> = []
  let records = 0
  const stretches = groupsOf(lines, (line) => line.phrases.length > 1 && !isSentence(line))
  mapPairs(stretches, (stretch, below) => {
    const row = stretch[0]
    const next = below[0]
    if (isWhole(row) && isData(row)) records++
    if (stretch.length === 1 && gapBetween(row, next) <= TABLE_GAP && !isSentence(row)) return
    const steps = mapPairs([...stretch, next], (above, line) => ({ above, line, gap: gapBetween(above, line) }))
    const widest = steps.reduce((a, b) => (b.gap > a.gap ? b : a))
    const isUnderHeader = records === 0 && row.phrases.length > 2 && isData(next)
    const isSection =
      isData(row) && isData(next) && stretch.length <= MAX_SECTION_LINES && widest.gap < SECTION_GAP.usual
    for (const { above, line, gap } of steps)
      if ((gap > TABLE_GAP && isLeadIn(above) && !isUnderHeader) || (!isSection && [above, line].some(isSentence)))
        cuts.push(line)
    const isHeader = records > 1 && widest.gap > TABLE_GAP && (headsAnew(next, row) || repeatsHeader(next, run))
    if (!isHeader && count(stretch, (line) => !hasValues(line)) <= MAX_LONE_LINES) return
    cuts.push(widest.line)
    records = 0
  })
  return cuts
}

/** Whether a line has headings where the row above has figures. */
function headsAnew(line: Line, row: Line): boolean {
  const headings = valuesOf(line)
  const isUnderFigure = (heading: Phrase) => row.phrases.some((value) => value.figure && shareColumns(value, heading))
  return isData(row) && !isData(line) && headings.length > 1 && share(headings, isUnderFigure) >= 1 / 2
}

/** Whether a line opens as the ruled-off header does, which tells a header of figures from a row. */
function repeatsHeader(line: Line, run: Run): boolean {
  const [header, below] = run.lines.slice(run.lines.findIndex(isWhole))
  return !!header && !!below && stubOf(header)?.text === stubOf(line)?.text && isRuledBetween(run, header, below)
}

/** Under the title of a page or a printout, which stands off from a header that is whole without it. */
function titleCut({ columns, floors, lines }: Run): Line | undefined {
  const firstRecord = lines.findIndex((line) => isWhole(line) && isData(line))
  const blocks = groupsOf(
    lines.slice(0, Math.max(0, firstRecord)),
    (line, above) => gapBetween(above, line) > TABLE_GAP && floorsBetween(floors, above, line).length === 0,
  )
  const headsAll = ({ phrases }: Line) =>
    phrases.reduce((sum, { first, last }) => sum + last - first + 1, 0) >= HEADED * columns.length
  const header = blocks.findIndex((block) => block.some(headsAll))
  return header > 0 && blocks[header - 1]?.some(stubOf) ? blocks[header]?.[0] : undefined
}

/** Over a key or footnotes: the text after the last figures, if it is under the closing rule, smaller, or marked. */
function noteCut(run: Run): Line | undefined {
  const { floors, lines } = run
  const end = lines.findLastIndex(isData) + 1
  const opening = lines.slice(end || lines.length).find((line, index) => {
    const above = lines[end + index - 1] as Line
    const isClosed = isRuledBetween(run, above, line) && floors.every(({ at }) => at < middleY(line))
    return isClosed || (line.phrases.length > 1 && isMarker(line.phrases[0].text)) || line.size < above.size * 0.9
  })
  return opening && count(lines, isData) > 1 && most(lines.slice(0, end).filter(isWhole), isData) ? opening : undefined
}

/** The x at which one table ends and its neighbour begins. */
export const partingOf = (run: Run): number | undefined =>
  run.columns.length < 3 || rulesAcross(run) > 0 ? undefined : (ruledParting(run) ?? unruledParting(run))

/** Beside a table that has rules above and below it, and its labels between them, as underlined figures have not. */
function ruledParting({ columns, floors, lines }: Run): number | undefined {
  const spans = floors.map((floor) => spanOver(floor, columns))
  const isBare = (isOwn: (phrase: Phrase) => boolean) =>
    most(keeping(lines, isOwn), ({ phrases }) => phrases.every(({ figure }) => figure))
  for (const span of spans.filter(({ first, last }) => last > first)) {
    const own = floors.filter((_, index) => spans[index]?.first === span.first && spans[index].last === span.last)
    const isFree = (at: number) =>
      at > 0 && at < columns.length && !spans.some(({ first, last }) => first < at && at <= last)
    const right = [span.first, span.last + 1].find(isFree)
    const [top = 0, bottom = 0] = [own[0]?.at, own.at(-1)?.at]
    if (right === undefined || top === bottom) continue
    const inside = phrasesIn(lines).filter((phrase) => shareColumns(phrase, span))
    const labels = inside.filter(({ first }) => first === span.first)
    const isFramed = most(inside, (phrase) => top < middleY(phrase) && middleY(phrase) < bottom)
    if (!isFramed || share(labels, ({ figure }) => figure) >= 1 / 4) continue
    // Figures alone on one side have their meaning from the rows on the other.
    if (isBare(({ first }) => first < right) || isBare(({ first }) => first >= right)) continue
    return ((columns[right - 1]?.right ?? 0) + (columns[right]?.left ?? 0)) / 2
  }
  return undefined
}

/** One table may have labels in mid-row too. Two repeat a header, keep to different lines, or differ in length. */
function unruledParting({ columns, lines }: Run): number | undefined {
  const labels = gather(lines, ({ phrases }) =>
    phrases.filter(({ first, figure }, index) => first > 0 && !figure && phrases[index + 1]?.figure),
  )
  for (const column of labels.length < MIN_ROWS - 1 ? [] : Map.groupBy(labels, ({ first }) => first).values()) {
    const x = boundsOf(column).left - 1
    const rowsWith = (isOwn: (phrase: Phrase) => boolean) => keeping(lines, isOwn).filter(({ phrases }) => phrases[1])
    const [left, right] = [rowsWith((phrase) => phrase.left < x), rowsWith((phrase) => phrase.left >= x)]
    const isTable = (rows: Lines) => rows.length >= MIN_ROWS && most(rows, ({ phrases }) => lastOf(phrases).figure)
    const gap = x - boundsOf(left).right
    if (gap < 0 || column.length * 2 < right.length || !isTable(left) || !isTable(right)) continue
    const level = right.filter((row) => left.some((other) => shareRow(row, other)))
    const repeats = textOfAll(left[0]?.phrases ?? []) === textOfAll(right[0]?.phrases ?? [])
    const isWidest = countPairs(columns, (before, after) => (after.left - before.right) * WIDE_GAP > gap) === 1
    if (repeats || level.length * 2 < Math.min(left.length, right.length)) return x
    if (isWidest && Math.abs(left.length - right.length) > 1) return x
  }
  return undefined
}
