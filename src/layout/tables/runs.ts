/** Finds the runs of lines that may be tables without a grid. */
import { type Box, boundsOf, holdsMiddleOf, middleX, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { type Alignment, alignmentOf } from "./aligned.ts"
import { type Column, cover, place, type PlacedLine } from "./columns.ts"
import { floorsBetween, isData, isRuledAcross } from "./header.ts"
import { count, share, splitWhere } from "./lists.ts"
import { type Line, lineOf, textOf, wordsOn } from "./phrases.ts"
import { proseAreas } from "./prose.ts"
import { stubOf, valuesOf } from "./rows.ts"
import type { Stroke } from "./ruling.ts"
import { isCaption, isMarker, isNote, startsLower } from "./wording.ts"

// In ems.
const MAX_ROW_GAP = 3.2
const MAX_HEADING_GAP = 1.3
const WRAP_GAP = 0.5
const TABLE_GAP = 0.9
/** A lone phrase across this much of a run's width is a sentence and not a section's label. */
const SENTENCE_WIDTH = 0.7
const MAX_LONE_LINES = 12

/** `taken` holds the tables already found, which no run may cross. */
export function runsOf(
  all: ReadonlyArray<Line>,
  floors: ReadonlyArray<Stroke>,
  taken: ReadonlyArray<Box>,
): Array<Alignment> {
  if (count(all, isRowLike) < 2) return []
  const prose = proseAreas(all)
  const lines = all.flatMap((line) => {
    const near = prose.filter((area) => overlapY(area, line) > 0)
    const phrases = line.phrases.filter((phrase) => !near.some((area) => holdsMiddleOf(area, phrase)))
    return phrases.length > 0 ? [lineOf(phrases)] : []
  })
  const barriers = [...prose, ...taken]
  const blocks = splitWhere(lines, (line, above) => {
    if (line.top - above.bottom > MAX_ROW_GAP * line.size || isAside(line) || isAside(above)) return true
    const both = boundsOf([above, line])
    return barriers.some(
      (box) => middleY(above) < middleY(box) && middleY(box) < middleY(line) && overlapX(box, both) > width(both) / 2,
    )
  })
  return blocks.flatMap((block) => runsIn(block, floors))
}

/** A line with a gap in it, other than the one after a list item's marker. */
function isRowLike({ phrases }: Line): boolean {
  const [first] = phrases
  return phrases.length > 2 || (phrases.length === 2 && first !== undefined && !isMarker(textOf(first.words)))
}

function isAside(line: Line): boolean {
  const opening = textOf(wordsOn(line).slice(0, 3))
  return isCaption(opening) || isNote(opening)
}

function runsIn(block: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Array<Alignment> {
  const start = block.findIndex(isRowLike)
  const end = block.findLastIndex(isRowLike) + 1
  if (end - start < 2) return []
  const core = alignmentOf(block.slice(start, end))
  const cuts = cutsIn(core, floors)
  if (cuts.length > 0) {
    const parts = splitWhere(block, (_line, _above, _part, index) => cuts.includes(index - start))
    return parts.flatMap((part) => runsIn(part, floors))
  }
  const above = edgeLines(block.slice(0, start).toReversed(), core, core.lines[0], (line, inner) =>
    headsColumns(line, inner, core, floors),
  )
  const below = edgeLines(block.slice(end), core, core.lines.at(-1), (line, inner) =>
    endsLastRow(line, inner, core, floors),
  )
  return [{ columns: core.columns, lines: [...above.toReversed(), ...core.lines, ...below] }]
}

/** The places where one table ends: at a sentence, at a long stretch without rows, or at another table's header. */
function cutsIn({ columns, lines }: Alignment, floors: ReadonlyArray<Stroke>): Array<number> {
  const measure = width(boundsOf(lines))
  const sentences = lines.flatMap((line, index) => (isSentence(line, measure, columns) ? [index, index + 1] : []))
  if (sentences.length > 0) return sentences

  const cuts: Array<number> = []
  let lastRow = 0
  let dataRows = 0
  for (const [index, line] of lines.entries()) {
    if (line.pieces.length < 2) continue
    const previous = lines[lastRow] as PlacedLine
    const lone = lines.slice(lastRow + 1, index)
    const isNewHeader =
      dataRows >= 2 && isData(previous) && !isData(line) && startsHeader(line, previous, lone, floors, columns)
    if (isNewHeader || count(lone, (each) => stubOf(each) !== undefined) > MAX_LONE_LINES) {
      cuts.push(lastRow + 1)
      dataRows = 0
    }
    if (isData(line) && stubOf(line)) dataRows++
    lastRow = index
  }
  return cuts
}

function isSentence({ pieces }: PlacedLine, measure: number, columns: ReadonlyArray<Column>): boolean {
  const text = pieces.at(-1)
  if (!text || pieces.slice(0, -1).some((piece) => !isMarker(piece.text))) return false
  const crosses = count(columns, (column) => cover(text, column) > 0) > 1
  return crosses && width(text) > SENTENCE_WIDTH * measure
}

function startsHeader(
  line: PlacedLine,
  previous: PlacedLine,
  lone: ReadonlyArray<PlacedLine>,
  _floors: ReadonlyArray<Stroke>,
  _columns: ReadonlyArray<Column>,
): boolean {
  const room = line.top - previous.bottom - lone.length * line.size * 1.2
  const overFigures = (first: number, last: number) =>
    previous.pieces.some((piece) => piece.figure && piece.first <= last && first <= piece.last)
  const values = valuesOf(line)
  return (
    room > TABLE_GAP * line.size &&
    values.length > 1 &&
    share(values, (piece) => overFigures(piece.first, piece.last)) > 0.5
  )
}

/** The lines next to a run's first or last row that belong to it, from the nearest outwards. */
function edgeLines(
  outside: ReadonlyArray<Line>,
  { columns }: Alignment,
  edge: PlacedLine | undefined,
  belongs: (line: PlacedLine, inner: PlacedLine) => boolean,
): Array<PlacedLine> {
  const kept: Array<PlacedLine> = []
  for (const each of outside) {
    const line = place(each, columns)
    const inner = kept.at(-1) ?? edge
    if (!inner || !belongs(line, inner)) break
    kept.push(line)
  }
  return kept
}

function headsColumns(
  line: PlacedLine,
  inner: PlacedLine,
  { columns, lines }: Alignment,
  floors: ReadonlyArray<Stroke>,
): boolean {
  const gap = inner.top - line.bottom
  if (gap > MAX_HEADING_GAP * line.size || line.size > inner.size * 1.25) return false
  const isRuledOver = floors.some(({ at }) => at < middleY(line) && at > line.top - line.size * 1.5)
  if (isRuledAcross(floorsBetween(floors, line, inner), columns) && !(isRuledOver && !stubOf(line))) return false
  if (stubOf(line)) return line.pieces[0]?.last === 0 && (gap < 0 || (isRuledOver && gap < WRAP_GAP * line.size))
  return middleX(line) < boundsOf(lines).right
}

function endsLastRow(
  line: PlacedLine,
  inner: PlacedLine,
  { columns }: Alignment,
  floors: ReadonlyArray<Stroke>,
): boolean {
  if (line.top - inner.bottom > WRAP_GAP * line.size || floorsBetween(floors, inner, line).length > 0) return false
  if (line.pieces.some((piece) => piece.last > piece.first) || line.size < inner.size * 0.9) return false
  const stub = stubOf(line)
  const isRuledUnder = isRuledAcross(
    floors.filter(({ at }) => at > middleY(line) && at < line.bottom + line.size),
    columns,
  )
  return !stub || isRuledUnder || startsLower(stub.text) || line.top < inner.bottom - line.size / 4
}
