/** Finds the runs of lines that may be tables without a grid. */
import { count, countPairs, gather, groupsOf } from "../../internal/collections.ts"
import { boundsOf, holdsMiddleOf, middleX, middleY, overlapX } from "../geometry.ts"
import { gapBetween, keeping, type Line, type Lines } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { wordsOfAll } from "../phrases.ts"
import { floorsBetween, type Strokes } from "../ruling.ts"
import type { Word } from "../word.ts"
import { isNumeric, isTickBox, opensAside, opensMidSentence } from "../wording.ts"
import { place, runOf } from "./columns.ts"
import { cutsIn, isBetweenRows, isLeadIn, partingOf, TABLE_GAP } from "./cuts.ts"
import { proseAreas } from "./prose.ts"
import { isDrawnInRow } from "./rows.ts"
import { isData, isRuledBetween, LEADING, type Run, stubOf } from "./run.ts"

// In ems.
/** The most room between two rows, under a heading, and from a line's middle to its own rule. */
const ROW_GAP = 3.2
const HEADING_GAP = 1.3
const RULE_GAP = 1.7
/** The least height that two lines of one row share. */
const STAGGER = 0.25
/** How far a box to tick may stand from its label. */
const TICK_REACH = 3
/** A line this many times the size of a table's text is a title, and no heading or label of a section. */
const TITLE_SIZE = { heading: 1.25, section: 1.6 }
const NOTE_SIZE = 0.9
/** How many times a block of lines is cut into smaller ones. */
const MAX_DEPTH = 6

export function runsIn(body: Lines, floors: Strokes): Array<Run> {
  const prose = proseAreas(body, floors)
  const lines = keeping(body, (phrase) => !prose.some((area) => holdsMiddleOf(area, phrase)))
  if (count(lines, isRowLike) < 2) return []
  const asides = asidesIn(lines, floors)
  const blocks = groupsOf(lines, (line, above, _, index) =>
    asides[index] || asides[index - 1] ? true : gapBetween(above, line) > ROW_GAP && !isBetweenRows(lines, index),
  )
  return gather(blocks, (block) => runsInBlock(block, floors, MAX_DEPTH))
}

/** A caption's number may stand apart from its name. */
export const openingOf = ({ phrases }: Line): string =>
  phrases[1] ? `${phrases[0].text} ${phrases[1].text}` : phrases[0].text

/** A line with a gap in it, other than the one after a list item's marker. */
export const isRowLike = ({ phrases }: Line): boolean =>
  phrases.length > 2 || (phrases.length === 2 && !isMarker(phrases[0].text))

/** Choices such as "Yes ☐ No ☒". In a row, the walls of its cells would part them from their boxes. */
function offersChoices({ phrases, size }: Line): boolean {
  const isChoice = (label: Word, box: Word) =>
    box.left - label.right < TICK_REACH * size && isTickBox(box.text) && !isNumeric(label.text)
  return phrases.some(({ text }) => /[☐☑☒]|\[[x ]\]/.test(text)) && countPairs(wordsOfAll(phrases), isChoice) > 1
}

/** Which lines are captions, notes, choices or titles. */
function asidesIn(lines: Lines, floors: Strokes): Array<boolean> {
  let isAside = false
  return lines.map((line, index) => {
    const above = lines[index - 1] ?? line
    const isLone = line.phrases.length === 1
    isAside &&= isLone && gapBetween(above, line) < LEADING && floorsBetween(floors, above, line).length === 0
    isAside ||= isLone && line.size > TITLE_SIZE.section * Math.max(above.size, (lines[index + 1] ?? line).size)
    return (isAside ||= opensAside(openingOf(line)) || offersChoices(line))
  })
}

/** Lines side by side and half a line apart, as in cells that are centred beside one another. */
const areStaggered = (above: Line | undefined, line: Line | undefined): boolean =>
  above !== undefined && line !== undefined && gapBetween(above, line) < -STAGGER && overlapX(above, line) < 0

/** Cuts a block into tables, side by side or stacked, and gives each the lone lines that belong at its edges. */
function runsInBlock(block: Lines, floors: Strokes, depth: number): Array<Run> {
  if (count(block, isRowLike) < 2) return []
  const isInRow = (line: Line, index: number) =>
    isRowLike(line) || areStaggered(block[index - 1], line) || areStaggered(line, block[index + 1])
  const start = block.findIndex(isInRow)
  const end = block.findLastIndex(isInRow) + 1
  const core = runOf(block.slice(start, end), floors)
  const x = partingOf(core)
  const cuts = cutsIn(core)
  const isCut = (index: number) => index > start && index < end && cuts.has(core.lines[index - start])
  const parts =
    x === undefined
      ? groupsOf(block, (_line, _above, _part, index) => isCut(index) && !isBetweenRows(block, index))
      : [keeping(block, (phrase) => middleX(phrase) < x), keeping(block, (phrase) => middleX(phrase) >= x)]
  if (depth > 0 && parts.length > 1) return gather(parts, (part) => runsInBlock(part, floors, depth - 1))

  const lines = [...core.lines]
  for (const each of block.slice(0, start).reverse()) {
    const line = place(each, core.columns)
    if (!headsColumns(line, lines[0] as Line, core)) break
    lines.unshift(line)
  }
  for (const each of block.slice(end)) {
    const line = place(each, core.columns)
    if (!endsLastRow(line, lines.at(-1) as Line, core)) break
    lines.push(line)
  }
  return [{ columns: core.columns, floors: core.floors, lines }]
}

const hasRule = (line: Line, side: "over" | "under", { floors }: Run): boolean =>
  floors.some(({ at, from, to }) => {
    const distance = side === "over" ? middleY(line) - at : at - middleY(line)
    return distance > 0 && distance < RULE_GAP * line.size && from < line.right && to > line.left
  })

function headsColumns(line: Line, first: Line, run: Run): boolean {
  const gap = gapBetween(line, first)
  if (gap > HEADING_GAP || isLeadIn(line) || line.size > first.size * TITLE_SIZE.heading) return false
  if (gap > TABLE_GAP && line.size > first.size && !hasRule(line, "under", run)) return false
  const stub = stubOf(line)
  const isRuledOver = hasRule(line, "over", run)
  if (isRuledBetween(run, line, first) && (stub || !(isRuledOver || isData(first)))) return false
  // A title is centred on the whole table, and a heading on its columns of values.
  const isCentred = Math.abs(middleX(line) - middleX(boundsOf(run.lines))) < line.size / 2 && run.columns.length > 2
  const isTitle = isCentred && line.phrases[0].words.length > 2 && !isRuledOver && !hasRule(line, "under", run)
  if (!stub) return middleX(line) < (run.columns.at(-1)?.right ?? 0) && !isTitle
  return stub.last === 0 && (gap < 0 || (gap < LEADING && (isRuledOver || opensMidSentence(stubOf(first)?.text ?? ""))))
}

function endsLastRow(line: Line, last: Line, run: Run): boolean {
  const gap = gapBetween(last, line)
  if (gap > LEADING || floorsBetween(run.floors, last, line).length > 0) return false
  if (line.size < last.size * NOTE_SIZE || line.phrases.some((phrase) => phrase.last > phrase.first)) return false
  const stub = stubOf(line)
  if (isDrawnInRow(line, run.lines.slice(-1), run.lines)) return true
  return !stub || gap < -STAGGER || opensMidSentence(stub.text) || hasRule(line, "under", run)
}
