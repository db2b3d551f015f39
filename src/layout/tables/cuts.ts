/** Finds where a run of lines holds more than one table, or a table and something else. */
import { count, groupsOf, most, pairs, share } from "../collections.ts"
import { boundsOf, middleY, width } from "../geometry.ts"
import { isMarker } from "../markers.ts"
import { floorsBetween } from "../ruling.ts"
import type { Alignment } from "./aligned.ts"
import { cover, type PlacedLine, shareColumns } from "./columns.ts"
import { isRuledBetween } from "./frame.ts"
import { gapBetween, hasValues, isData, isWhole, stubOf, valuesOf } from "./rows.ts"

/** In ems: the most room around a section's label. */
const SECTION_GAP = 1.6
/** In ems: the least room over the header of another table. */
export const TABLE_GAP = 0.9
/** A lone phrase across this much of a run's width is a sentence. */
const SENTENCE_WIDTH = 0.7
/** The share of the columns that a whole header names. */
const HEADED = 0.75
const MAX_SECTION_LINES = 2
const MIN_LEAD_IN_WORDS = 6
/** The most lines, one after another, without a value. */
const MAX_LONE_LINES = 12

/** The lines that do not belong with the line above them. */
export const cutsIn = (run: Alignment): Set<PlacedLine> =>
  new Set([...innerCuts(run), ...titleCuts(run), ...noteCuts(run)])

/** Around sentences, in a long stretch without rows, and over another table's header. */
function innerCuts(run: Alignment): Array<PlacedLine> {
  const { columns, lines } = run
  const measure = width(boundsOf(lines))
  const isSentence = ({ pieces }: PlacedLine) =>
    pieces.every((piece, index) =>
      index < pieces.length - 1
        ? isMarker(piece.text)
        : width(piece) > SENTENCE_WIDTH * measure && count(columns, (column) => cover(piece, column) > 0) > 1,
    )
  const cuts: Array<PlacedLine> = []
  let records = 0
  const stretches = groupsOf(lines, (line) => line.pieces.length > 1 && !isSentence(line))
  for (const [stretch, below] of pairs(stretches)) {
    const row = stretch[0]
    const next = below[0]
    if (isData(row) && isWhole(row)) records++
    if (stretch.length === 1 && gapBetween(row, next) <= TABLE_GAP && !isSentence(row)) continue
    const lone = stretch.slice(1)
    const steps = pairs([row, ...lone, next]).map(([above, line]) => ({ above, line, gap: gapBetween(above, line) }))
    const widest = steps.reduce((a, b) => (b.gap > a.gap ? b : a))
    const isUnderHeader = records === 0 && row.pieces.length > 2 && isData(next)
    for (const { above, line, gap } of steps) if (gap > TABLE_GAP && isLeadIn(above) && !isUnderHeader) cuts.push(line)
    const isSection = isData(row) && isData(next) && lone.length <= MAX_SECTION_LINES && widest.gap < SECTION_GAP
    for (const { above, line } of isSection ? [] : steps) if (isSentence(above) || isSentence(line)) cuts.push(line)
    if (
      count(lone, (line) => !hasValues(line)) > MAX_LONE_LINES ||
      (records > 1 && widest.gap > TABLE_GAP && (headsAnew(next, row) || repeatsHeader(next, run)))
    ) {
      cuts.push(widest.line)
      records = 0
    }
  }
  return cuts
}

/** A sentence that announces a table. A section's label may read the same, but has no room under it. */
export const isLeadIn = ({ pieces }: PlacedLine): boolean =>
  pieces.length === 1 && pieces.every(({ words, text }) => words.length >= MIN_LEAD_IN_WORDS && text.endsWith(":"))

/** Whether a line has headings where the row above has figures. */
function headsAnew(line: PlacedLine, row: PlacedLine): boolean {
  const headings = valuesOf(line)
  const overFigures = share(headings, (heading) =>
    valuesOf(row).some((value) => value.figure && shareColumns(value, heading)),
  )
  return isData(row) && !isData(line) && headings.length > 1 && overFigures >= 1 / 2
}

/** Whether a line opens as the ruled-off header does, which tells a header of figures from a row. */
function repeatsHeader(line: PlacedLine, run: Alignment): boolean {
  const first = run.lines.findIndex(isWhole)
  const [header, below] = run.lines.slice(first, first + 2)
  return (
    header !== undefined &&
    below !== undefined &&
    stubOf(header)?.text === stubOf(line)?.text &&
    isRuledBetween(run, header, below)
  )
}

/** Under the title of a page or a printout, which stands off from a header that is whole without it. */
function titleCuts(run: Alignment): Array<PlacedLine> {
  const top = run.lines.slice(
    0,
    Math.max(
      0,
      run.lines.findIndex((line) => isWhole(line) && isData(line)),
    ),
  )
  const blocks = groupsOf(
    top,
    (line, above) => gapBetween(above, line) > TABLE_GAP && floorsBetween(run.floors, above, line).length === 0,
  )
  const headsAll = (block: ReadonlyArray<PlacedLine>) =>
    block.some(
      ({ pieces }) => pieces.reduce((sum, { first, last }) => sum + last - first + 1, 0) >= HEADED * run.columns.length,
    )
  const header = blocks.findIndex(headsAll)
  return blocks[header - 1]?.some(stubOf) ? (blocks[header]?.slice(0, 1) ?? []) : []
}

/** Over a key or footnotes: the text after the last figures, if it is under the closing rule, smaller, or marked. */
function noteCuts(run: Alignment): Array<PlacedLine> {
  const { floors, lines } = run
  const end = lines.findLastIndex(isData)
  if (count(lines, isData) < 2) return []
  const opening = pairs(lines.slice(end)).find(([above, line]) => {
    const isClosed = isRuledBetween(run, above, line) && floors.every(({ at }) => at < middleY(line))
    const isFootnote = line.pieces.length > 1 && isMarker(line.pieces[0]?.text ?? "")
    return isClosed || isFootnote || line.size < above.size * 0.9
  })
  return opening && most(lines.slice(0, end + 1).filter(isWhole), isData) ? [opening[1]] : []
}
