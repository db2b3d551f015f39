/** Finds the runs of lines that may be tables without a grid. */
import { isCaption } from "../../domain/designations.ts"
import { count, groupsOf } from "../collections.ts"
import { boundsOf, type Box, holdsMiddleOf, middleX, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { keeping, type Line } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { floorsBetween, type Stroke } from "../ruling.ts"
import type { Word } from "../word.ts"
import { isFigure, isNote, isTableCaption, isTickBox } from "../wording.ts"
import { type Alignment, alignmentOf } from "./aligned.ts"
import { bondedIn } from "./bonds.ts"
import { cutsIn } from "./cuts.ts"
import { withEdges } from "./edges.ts"
import { headerLength } from "./header.ts"
import { partingOf } from "./partings.ts"
import { proseAreas } from "./prose.ts"
import { USUAL_LEADING } from "./rows.ts"

// In ems: the most room between two rows, and between a table and its caption.
const ROW_GAP = 3.2
const CAPTION_GAP = 5
/** In ems: the least height that two lines of one row share. */
const STAGGER = 0.25
/** In ems: how far a box to tick may stand from its label. */
const TICK_REACH = 3
/** A line this many times the size of those around it labels no section of a table. */
const TITLE_SIZE = 1.6
/** How many times a block of lines is cut into smaller ones. */
const MAX_DEPTH = 6

export interface Run extends Alignment {
  readonly hasCaption: boolean
  /** In lines. */
  readonly headerLength: number
}

export interface Surroundings {
  readonly floors: ReadonlyArray<Stroke>
  /** The tables already found, which no run may cross. */
  readonly taken: ReadonlyArray<Box>
}

export function runsOf(body: ReadonlyArray<Line>, { floors, taken }: Surroundings): Array<Run> {
  const prose = proseAreas(body, floors)
  const lines = keeping(body, (phrase) => !prose.some((area) => holdsMiddleOf(area, phrase)))
  if (count(lines, isRowLike) < 2) return []
  const barriers = [...prose, ...taken]
  const asides = asidesIn(lines, floors)
  const isCaptioned = (box: Box) =>
    body.some((line) => overlapY(line, box) > -CAPTION_GAP * line.size && isTableCaption(openingOf(line)))
  let bonded: Set<Line> | undefined
  const opensBlock = (line: Line, above: Line) =>
    asides.has(line) ||
    asides.has(above) ||
    (line.top - above.bottom > ROW_GAP * line.size && !(bonded ??= bondedIn(lines)).has(line)) ||
    areParted(above, line, barriers)
  return groupsOf(lines, opensBlock)
    .flatMap((block) => runsIn(block, floors, MAX_DEPTH))
    .map((run) => ({
      columns: run.columns,
      floors: run.floors,
      lines: run.lines,
      headerLength: headerLength(run.lines, run),
      hasCaption: isCaptioned(boundsOf(run.lines)),
    }))
}

/** A caption's number may stand apart from its name. */
const openingOf = ({ phrases: [first, second] }: Line): string => (second ? `${first.text} ${second.text}` : first.text)

/** A line with a gap in it, other than the one after a list item's marker. */
export const isRowLike = ({ phrases }: Line): boolean =>
  phrases.length > 2 || (phrases.length === 2 && !isMarker(phrases[0].text))

/** Lines side by side and half a line apart, as in cells that are centred beside one another. */
const areStaggered = (above: Line | undefined, line: Line | undefined): boolean =>
  above !== undefined && line !== undefined && overlapY(above, line) > STAGGER * line.size && overlapX(above, line) < 0

/** Choices such as "Yes ☐ No ☒". In a row, the walls of its cells would part them from their boxes. */
function offersChoices({ phrases, size }: Line): boolean {
  if (!phrases.some(({ text }) => /[☐☑☒]|\[[x ]\]/.test(text))) return false
  let choices = 0
  let label: Word | undefined
  for (const { words } of phrases)
    for (const word of words) {
      if (label && isTickBox(word.text) && word.left - label.right < TICK_REACH * size && !isFigure(label.text))
        choices++
      label = word
    }
  return choices > 1
}

const isTitle = ({ phrases, size }: Line, above: Line | undefined, below: Line | undefined): boolean =>
  phrases.length === 1 && size > TITLE_SIZE * Math.max(above?.size ?? size, below?.size ?? size)

/** The lines of captions, notes, choices and titles. */
function asidesIn(lines: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Set<Line> {
  const asides = new Set<Line>()
  const wraps = (above: Line, line: Line) =>
    line.phrases.length === 1 &&
    -overlapY(above, line) < USUAL_LEADING * line.size &&
    floorsBetween(floors, above, line).length === 0
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1]
    const opening = openingOf(line)
    const isAside =
      isCaption(opening) || isNote(opening) || offersChoices(line) || isTitle(line, above, lines[index + 1])
    if (isAside || (above && asides.has(above) && wraps(above, line))) asides.add(line)
  }
  return asides
}

function areParted(above: Line, line: Line, barriers: ReadonlyArray<Box>): boolean {
  const upper = middleY(above)
  const lower = middleY(line)
  return barriers.some((box) => {
    if (middleY(box) <= upper || middleY(box) >= lower) return false
    const both = boundsOf([above, line])
    return overlapX(box, both) > width(both) / 2
  })
}

function runsIn(block: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>, depth: number): Array<Alignment> {
  if (count(block, isRowLike) < 2) return []
  const isInRow = (line: Line, index: number) =>
    isRowLike(line) || areStaggered(block[index - 1], line) || areStaggered(line, block[index + 1])
  const start = block.findIndex(isInRow)
  const end = block.findLastIndex(isInRow) + 1
  const core = alignmentOf(block.slice(start, end), floors)
  const parts = depth > 0 ? partsOf(block, core, start) : []
  if (parts.length > 1) return parts.flatMap((part) => runsIn(part, floors, depth - 1))
  return [withEdges(core, block.slice(0, start), block.slice(end))]
}

/** The parts of a block, side by side or stacked. `core` holds its lines from `start` on. */
function partsOf(block: ReadonlyArray<Line>, core: Alignment, start: number): Array<Array<Line>> {
  const x = partingOf(core)
  if (x !== undefined)
    return [keeping(block, (phrase) => middleX(phrase) < x), keeping(block, (phrase) => middleX(phrase) >= x)]
  const cuts = cutsIn(core)
  const starts = new Set(core.lines.flatMap((line, index) => (cuts.has(line) ? [block[start + index]] : [])))
  const bonded = starts.size > 0 ? bondedIn(block) : starts
  return groupsOf(block, (line) => starts.has(line) && !bonded.has(line))
}
