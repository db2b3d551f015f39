/** Keeps a table whole across the labels and gaps that part its sections. */
import { count, most } from "../collections.ts"
import type { Line } from "../lines.ts"
import { isAmount, type Phrase } from "../phrases.ts"
import { isPeriod } from "../wording.ts"

// In ems.
/** How far a figure's right edge may be from that of one above it. A closing bracket or a sign takes up some. */
const OUT_OF_LINE = 1.2
const MAX_GAP = 6

const MAX_LABEL_LINES = 3
/** How many rows are searched for the columns, since one row may have empty cells. */
const RECENT_ROWS = 8

const figuresOf = ({ phrases }: Line): Array<Phrase> => phrases.filter((phrase, index) => index > 0 && phrase.figure)

/** A label, and then mostly figures that are not years. */
const isRecordLine = (line: Line): boolean =>
  line.phrases.length > 1 &&
  !line.phrases[0].figure &&
  count(figuresOf(line), ({ text }) => !isPeriod(text)) * 2 > line.phrases.length - 1

/** The lines that no table starts at: those down to a row with two or more figures in the columns above it. */
export function bondedIn(lines: ReadonlyArray<Line>): Set<Line> {
  const bonded = new Set<Line>()
  let rows: Array<Line> = []
  let labels: Array<Line> = []
  for (const line of lines) {
    const previous = labels.at(-1) ?? rows.at(-1)
    if (!previous || labels.length > MAX_LABEL_LINES || line.top - previous.bottom > MAX_GAP * line.size)
      [rows, labels] = [[], []]
    if (line.phrases.length === 1) {
      labels.push(line)
      continue
    }
    const figures = figuresOf(line)
    const isRecord = isRecordLine(line)
    const isUnder = (figure: Phrase) =>
      rows.some(({ phrases }) =>
        phrases.some((over) => over.figure && Math.abs(over.right - figure.right) < OUT_OF_LINE * line.size),
      )
    const resumes =
      isRecord &&
      figures.length > 1 &&
      labels.every((label) => label.right < (figures[0]?.left ?? 0)) &&
      most(figures, isUnder)
    if (resumes) for (const each of [...labels, line]) bonded.add(each)
    rows = isRecord || line.phrases.every(isAmount) ? [...rows.slice(1 - RECENT_ROWS), line] : []
    labels = []
  }
  return bonded
}
