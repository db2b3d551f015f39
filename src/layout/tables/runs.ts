/** Finds the runs of lines that may be tables without a grid. */
import { count, groupsOf } from "../collections.ts"
import { type Box, boundsOf, holdsMiddleOf, middleX, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { type Alignment, alignmentOf } from "./aligned.ts"
import { cover, place, type PlacedLine, shareColumns } from "./columns.ts"
import { isRuledBetween } from "./header.ts"
import { pairs, share } from "./lists.ts"
import { type Line, lineOf, textOf } from "./phrases.ts"
import { proseAreas } from "./prose.ts"
import { gapBetween, hasValues, isData, isWhole, stubOf, valuesOf } from "./rows.ts"
import { floorsBetween, type Stroke } from "./ruling.ts"
import { isCaption, isMarker, isNote, isTableCaption, startsLower } from "./wording.ts"

// The most room, in ems, between two rows, under a heading, over a wrapped line, and around a section's label.
const ROW_GAP = 3.2
const HEADING_GAP = 1.3
const WRAP_GAP = 0.5
const SECTION_GAP = 1.6
const CAPTION_GAP = 5
/** The share of a page's height, at its top and foot, where running heads are. */
const MARGIN = 0.085
/** The least room over the header of another table. */
const TABLE_GAP = 0.9
/** A lone phrase across this much of a run's width is a sentence. */
const SENTENCE_WIDTH = 0.7
/** The most lines of labels, in a row, without a value. */
const MAX_LONE_LINES = 12
/** A title is larger than the table's text, and a note smaller, by this factor. */
const OTHER_SIZE = 1.12
/** How many times a block of lines is cut into smaller ones. */
const MAX_DEPTH = 6

export interface Run extends Alignment {
  readonly hasCaption: boolean
}

/** `taken` holds the tables already found, which no run may cross. */
export function runsOf(
  all: ReadonlyArray<Line>,
  floors: ReadonlyArray<Stroke>,
  taken: ReadonlyArray<Box>,
  pageHeight: number,
): Array<Run> {
  if (count(all, isRowLike) < 2) return []
  const prose = proseAreas(all)
  const lines = withoutRunningHeads(all, pageHeight).flatMap((line) => {
    const near = prose.filter((area) => overlapY(area, line) > 0)
    const phrases = line.phrases.filter((phrase) => !near.some((area) => holdsMiddleOf(area, phrase)))
    return phrases.length > 0 ? [lineOf(phrases)] : []
  })
  const barriers = [...prose, ...taken]
  const asides = asidesIn(lines, floors)
  const captions = all.filter((line) => isTableCaption(openingOf(line)))
  const isCaptioned = (box: Box) => captions.some((caption) => overlapY(caption, box) > -CAPTION_GAP * caption.size)
  return groupsOf(lines, (line, above) => asides.has(line) || asides.has(above) || areParted(above, line, barriers))
    .flatMap((block) => runsIn(block, floors, MAX_DEPTH))
    .map((run) => ({ ...run, hasCaption: isCaptioned(boundsOf(run.lines)) }))
}

/** Leaves out a first or last line that stands apart in the page's margin. */
function withoutRunningHeads(lines: ReadonlyArray<Line>, pageHeight: number): ReadonlyArray<Line> {
  const isApart = (line?: Line, neighbour?: Line) =>
    line &&
    neighbour &&
    Math.min(middleY(line), pageHeight - middleY(line)) < MARGIN * pageHeight &&
    -overlapY(line, neighbour) > TABLE_GAP * line.size
  return lines.slice(isApart(lines[0], lines[1]) ? 1 : 0, isApart(lines.at(-1), lines.at(-2)) ? -1 : undefined)
}

/** The lines of captions and notes. */
function asidesIn(lines: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Set<Line> {
  const asides = new Set<Line>()
  let above: Line | undefined
  for (const line of lines) {
    const wraps =
      above &&
      asides.has(above) &&
      line.phrases.length === 1 &&
      -overlapY(above, line) < WRAP_GAP * line.size &&
      floorsBetween(floors, above, line).length === 0
    if (wraps || isCaption(openingOf(line)) || isNote(openingOf(line))) asides.add(line)
    above = line
  }
  return asides
}

const openingOf = ({ phrases }: Line): string => textOf(phrases.slice(0, 2).flatMap(({ words }) => words.slice(0, 3)))

/** A line with a gap in it, other than the one after a list item's marker. */
const isRowLike = ({ phrases }: Line): boolean =>
  phrases.length > 2 || (phrases.length === 2 && !isMarker(textOf(phrases[0]?.words ?? [])))

function areParted(above: Line, line: Line, barriers: ReadonlyArray<Box>): boolean {
  const both = boundsOf([above, line])
  const liesBetween = (box: Box) =>
    middleY(above) < middleY(box) && middleY(box) < middleY(line) && overlapX(box, both) > width(both) / 2
  return line.top - above.bottom > ROW_GAP * line.size || barriers.some(liesBetween)
}

function runsIn(block: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>, depth: number): Array<Alignment> {
  const start = block.findIndex(isRowLike)
  const end = block.findLastIndex(isRowLike) + 1
  if (count(block, isRowLike) < 2) return []
  const core = alignmentOf(block.slice(start, end), floors)
  const cuts = depth > 0 ? cutsIn(core) : new Set()
  if (cuts.size > 0) {
    const starts = new Set(block.filter((_, index) => cuts.has(core.lines[index - start])))
    return groupsOf(block, (line) => starts.has(line)).flatMap((part) => runsIn(part, floors, depth - 1))
  }
  const above = adjoining(block.slice(0, start).toReversed(), core, core.lines[0], headsColumns)
  const below = adjoining(block.slice(end), core, core.lines.at(-1), endsLastRow)
  return [{ ...core, lines: [...above.toReversed(), ...core.lines, ...below] }]
}

/** The lines before which a table ends: at a sentence, a stray first or last line, or another table's header. */
function cutsIn(run: Alignment): Set<PlacedLine> {
  const { lines } = run
  const measure = width(boundsOf(lines))
  const isSentence = ({ pieces }: PlacedLine) =>
    pieces.every((piece, index) =>
      index < pieces.length - 1
        ? isMarker(piece.text)
        : width(piece) > SENTENCE_WIDTH * measure && count(run.columns, (column) => cover(piece, column) > 0) > 1,
    )
  const cuts = new Set<PlacedLine>()
  // Each stretch is a row and the lone lines under it.
  const stretches = groupsOf(lines, (line) => line.pieces.length > 1 && !isSentence(line))
  let records = 0
  for (const [stretch, [next]] of pairs(stretches)) {
    const [row, ...lone] = stretch
    if (isData(row) && isWhole(row)) records++
    const gaps = pairs([...stretch, next]).map(([above, line]) => gapBetween(above, line))
    const isSectionLabel = isData(row) && isData(next) && lone.length <= 2 && gaps.every((gap) => gap < SECTION_GAP)
    const sentence = isSectionLabel ? undefined : stretch.findLast(isSentence)
    if (sentence) {
      for (const [above, line] of pairs([...stretch, next])) if (isSentence(above) || isSentence(line)) cuts.add(line)
    } else if (
      count(lone, (line) => !hasValues(line)) > MAX_LONE_LINES ||
      (records >= 2 && gaps.some((gap) => gap > TABLE_GAP) && headsAnew(next, row))
    ) {
      const widest = gaps.indexOf(Math.max(...gaps))
      cuts.add(lone[widest] ?? next)
      records = 0
    }
  }
  for (const [above, line] of [pairs(lines.slice(0, 2)), pairs(lines.slice(-2))].flat()) {
    const outer = above === lines[0] ? above : line
    const isStray =
      outer.pieces.some((piece) => piece.first === 0 && piece.last > 0) || outer.pieces.length < run.columns.length / 2
    if (isStray && gapBetween(above, line) > SECTION_GAP) cuts.add(line)
  }
  return cuts
}

/** Whether a line has headings where the row above has figures. */
function headsAnew(line: PlacedLine, row: PlacedLine): boolean {
  const headings = valuesOf(line)
  const figures = valuesOf(row).filter((piece) => piece.figure)
  const isOverFigures = share(headings, (heading) => figures.some((figure) => shareColumns(figure, heading))) > 0.5
  return isData(row) && !isData(line) && headings.length > 1 && isOverFigures
}

/** The lines next to a run's first or last row that belong to it, from the nearest outwards. */
function adjoining(
  outside: ReadonlyArray<Line>,
  run: Alignment,
  edge: PlacedLine | undefined,
  belongs: (line: PlacedLine, inner: PlacedLine, run: Alignment) => boolean,
): Array<PlacedLine> {
  const kept: Array<PlacedLine> = []
  for (const each of outside) {
    const line = place(each, run.columns)
    const inner = kept.at(-1) ?? edge
    if (!inner || !belongs(line, inner, run)) break
    kept.push(line)
  }
  return kept
}

/** Whether a rule runs close to a line, above it (-1) or below it (1). */
const hasRuleBeside = (line: PlacedLine, side: 1 | -1, { floors }: Alignment): boolean =>
  floors.some(({ at, from, to }) => {
    const distance = (at - middleY(line)) * side
    return distance > 0 && distance < HEADING_GAP * 1.3 * line.size && from < line.right && to > line.left
  })

function headsColumns(line: PlacedLine, inner: PlacedLine, run: Alignment): boolean {
  const gap = gapBetween(line, inner)
  if (gap > HEADING_GAP || line.size > inner.size * OTHER_SIZE ** 2) return false
  const stub = stubOf(line)
  const isRuledOver = hasRuleBeside(line, -1, run)
  if (isRuledBetween(run, line, inner) && (stub || !isRuledOver)) return false
  if (!stub) return middleX(line) < (run.columns.at(-1)?.right ?? 0)
  const readsOn = startsLower(stubOf(inner)?.text ?? "")
  return stub.last === 0 && (gap < 0 || (gap < WRAP_GAP && (isRuledOver || readsOn)))
}

function endsLastRow(line: PlacedLine, inner: PlacedLine, run: Alignment): boolean {
  const gap = gapBetween(inner, line)
  if (gap > WRAP_GAP || line.size * OTHER_SIZE < inner.size || floorsBetween(run.floors, inner, line).length > 0)
    return false
  if (line.pieces.some((piece) => piece.last > piece.first)) return false
  const stub = stubOf(line)
  return !stub || gap < -WRAP_GAP / 2 || startsLower(stub.text) || hasRuleBeside(line, 1, run)
}
