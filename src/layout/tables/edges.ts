/** Adds to a table the lone lines at its edges: headings above its first row, and wrapped text below its last. */
import { middleX, middleY } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { floorsBetween } from "../ruling.ts"
import { startsLower } from "../wording.ts"
import type { Alignment } from "./aligned.ts"
import { place, type PlacedLine } from "./columns.ts"
import { isLeadIn, TABLE_GAP } from "./cuts.ts"
import { isRuledBetween } from "./frame.ts"
import { gapBetween, isData, stubOf, USUAL_LEADING } from "./rows.ts"

// In ems: the most room under a heading, and from a line's middle to its own rule.
const HEADING_GAP = 1.3
const RULE_GAP = 1.7
/** A title is larger than a table's text, and a note smaller, by these factors. */
const TITLE_SIZE = 1.25
const NOTE_SIZE = 0.9

/** `above` and `below` are the lines outside the table, from top to bottom. */
export function withEdges(core: Alignment, above: ReadonlyArray<Line>, below: ReadonlyArray<Line>): Alignment {
  const headings = adjoining(above.toReversed(), core, core.lines[0], headsColumns)
  const endings = adjoining(below, core, core.lines.at(-1), endsLastRow)
  return { ...core, lines: [...headings.toReversed(), ...core.lines, ...endings] }
}

function adjoining(
  outwards: ReadonlyArray<Line>,
  core: Alignment,
  edge: PlacedLine | undefined,
  belongs: (line: PlacedLine, inner: PlacedLine, core: Alignment) => boolean,
): Array<PlacedLine> {
  const kept: Array<PlacedLine> = []
  for (const each of outwards) {
    const line = place(each, core.columns)
    const inner = kept.at(-1) ?? edge
    if (!inner || !belongs(line, inner, core)) break
    kept.push(line)
  }
  return kept
}

const hasRule = (line: PlacedLine, side: "over" | "under", { floors }: Alignment): boolean =>
  floors.some(({ at, from, to }) => {
    const distance = side === "over" ? middleY(line) - at : at - middleY(line)
    return distance > 0 && distance < RULE_GAP * line.size && from < line.right && to > line.left
  })

function headsColumns(line: PlacedLine, inner: PlacedLine, core: Alignment): boolean {
  const gap = gapBetween(line, inner)
  if (gap > HEADING_GAP || isLeadIn(line) || line.size > inner.size * TITLE_SIZE) return false
  if (gap > TABLE_GAP && line.size > inner.size && !hasRule(line, "under", core)) return false
  const stub = stubOf(line)
  const isRuledOver = hasRule(line, "over", core)
  if (isRuledBetween(core, line, inner) && (stub || !(isRuledOver || isData(inner)))) return false
  if (!stub) return middleX(line) < (core.columns.at(-1)?.right ?? 0)
  const readsOn = startsLower(stubOf(inner)?.text ?? "")
  return stub.last === 0 && (gap < 0 || (gap < USUAL_LEADING && (isRuledOver || readsOn)))
}

function endsLastRow(line: PlacedLine, inner: PlacedLine, core: Alignment): boolean {
  const gap = gapBetween(inner, line)
  if (gap > USUAL_LEADING || floorsBetween(core.floors, inner, line).length > 0) return false
  if (inner.pieces.every((piece) => line.size < piece.size * NOTE_SIZE)) return false
  if (line.pieces.some((piece) => piece.last > piece.first)) return false
  const stub = stubOf(line)
  return !stub || gap < -USUAL_LEADING / 2 || startsLower(stub.text) || hasRule(line, "under", core)
}
