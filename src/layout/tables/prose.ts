/** Tells running text from the cells of a table, so that a page's columns are not taken for a table's. */
import { count, distinct, type Group, lastOf, median, most, pairs, share } from "../collections.ts"
import { boundsOf, type Box, height, holdsMiddleOf, middleX, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { type Line, lineOf, phrasesIn } from "../lines.ts"
import { isMarker } from "../markers.ts"
import type { Phrase } from "../phrases.ts"
import { floorsBetween, passes, SNAP, type Stroke } from "../ruling.ts"
import { isFigure, startsLower } from "../wording.ts"
import { type Cell, columnsIn, type Table, textOf } from "./table.ts"

// In ems.
const MIN_MEASURE = 9
const MIN_CELL_MEASURE = 7
const MAX_INDENT = 2.5
const MAX_LEADING = 1.1
const MAX_ROW_HEIGHT = 25
const MAX_HEADER_HEIGHT = 6
export const OFF_LEVEL = 0.15

const MIN_LINES = 3
const MIN_WORDS = 4
const MIN_RUNNING_WORDS = 3
/** Scripts without spaces have words of this many characters. */
const UNSPACED_WORD = 9
const MAX_HEADING_WORDS = 6
/** A label takes at most this share of its table's width. A column of a page takes more. */
const LABEL_WIDTH = 0.3
/** A heading is at least this many times the size of its text. */
const HEADING_SIZE = 1.15
const OTHER_SIZE = 0.07
/** Two widths are alike when the smaller is this share of the larger. */
const ALIKE = 0.78
/** A share of labels or lines. */
const MOST = 0.78
/** The share of a column's cells that start in mid-sentence, if it is running text. */
const BROKEN_CELLS = 0.3

/** A stack of phrases has the same parts as a line of them. */
type Paragraph = Line

const isLong = (phrase: Phrase): boolean =>
  width(phrase) >= MIN_MEASURE * phrase.size &&
  (phrase.words.length >= MIN_WORDS || phrase.words.some((word) => word.text.length >= UNSPACED_WORD))

const isAsWide = (a: Box, b: Box): boolean => Math.min(width(a), width(b)) > ALIKE * Math.max(width(a), width(b))

const isLevel = (a: Phrase, b: Phrase): boolean => Math.abs(a.bottom - b.bottom) < OFF_LEVEL * a.size

/** The areas of a page that hold running text. */
export function proseAreas(lines: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Array<Box> {
  const paragraphs = paragraphsOf(lines)
  const measure = width(boundsOf(lines))
  const loose = paragraphs.filter(
    (paragraph) => !isRuledIn(paragraph, paragraphs, floors) && !isCell(paragraph, paragraphs, lines, measure),
  )
  const headed = loose.length > 0 ? headedAreas(lines, floors) : []
  const running = loose.filter((paragraph) => !headed.some((area) => holdsMiddleOf(area, paragraph)))
  return [...running, ...running.flatMap((paragraph) => stretchBelow(paragraph, running, lines))]
}

/** What lies under a row of headings and keeps to their columns, if the first column holds only short labels. */
function headedAreas(lines: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Array<Box> {
  const areas: Array<Box> = []
  for (let start = 0; start < lines.length; start++) {
    const header = lines[start] as Line
    if (!isHeader(header, lines[start + 1], floors)) continue
    const gutters = pairs(header.phrases)
    const crosses = (phrase: Phrase) => gutters.some(([a, b]) => phrase.left < a.right && phrase.right > b.left)
    const body: Array<Line> = []
    for (let next; (next = lines[start + 1]) && !next.phrases.some(crosses); start++) body.push(next)
    const labels = body.flatMap((line) => line.phrases.filter((phrase) => phrase.left < (gutters[0]?.[0].right ?? 0)))
    const area = boundsOf([header, ...body])
    const isNarrow = share(labels, (label) => width(label) < width(area) * LABEL_WIDTH) > MOST
    if (labels.length > 1 && isNarrow && !most(labels, (label) => isLong(label) && startsLower(label.text)))
      areas.push(area)
  }
  return areas
}

const isHeader = (line: Line, below: Line | undefined, floors: ReadonlyArray<Stroke>): boolean =>
  below !== undefined &&
  line.phrases.length > 1 &&
  line.phrases.every(({ words }) => words.length <= MAX_HEADING_WORDS && !isFigure(words[0].text)) &&
  (line.phrases.every(({ words }) => words[0].style.bold) ||
    floorsBetween(floors, line, below).some((floor) => line.phrases.every((phrase) => passes(floor, middleX(phrase)))))

function paragraphsOf(lines: ReadonlyArray<Line>): Array<Paragraph> {
  const stacks: Array<Group<Phrase>> = []
  let open: Array<Group<Phrase>> = []
  for (const line of lines) {
    open = open.filter((stack) => line.top - lastOf(stack).bottom < MAX_LEADING * stack[0].size)
    for (const phrase of line.phrases) {
      const stack = open.find((each) => follows(phrase, each) && !isRow(line, lastOf(each)))
      if (stack) stack.push(phrase)
      else if (isLong(phrase)) {
        const started: Group<Phrase> = [phrase]
        stacks.push(started)
        open.push(started)
      }
    }
  }
  return stacks.filter((phrases) => phrases.length >= MIN_LINES).map(lineOf)
}

/** Whether a line has phrases far apart under one line of a paragraph. Justified text has only narrower gaps. */
const isRow = ({ phrases }: Line, above: Phrase): boolean =>
  phrases.length > 1 &&
  pairs(phrases).some(
    ([a, b]) => a.right > above.left && b.left < above.right && b.left - a.right > MAX_INDENT * a.size,
  )

function follows(phrase: Phrase, stack: Group<Phrase>): boolean {
  const above = lastOf(stack)
  return (
    Math.abs(phrase.left - above.left) < MAX_INDENT * above.size &&
    Math.abs(phrase.size - above.size) < OFF_LEVEL * above.size &&
    phrase.top > middleY(above) &&
    width(above) > ALIKE * Math.max(width(stack[0]), width(phrase))
  )
}

/** Whether a paragraph lies between the rules of a row, or between two of a table's three. */
function isRuledIn(paragraph: Paragraph, paragraphs: ReadonlyArray<Paragraph>, floors: ReadonlyArray<Stroke>): boolean {
  const wide = floors.filter(
    (floor) => passes(floor, middleX(paragraph)) && (floor.to - floor.from) * ALIKE > width(paragraph),
  )
  const over = wide.findLast(({ at }) => at < middleY(paragraph))
  const under = wide.find(({ at }) => at > middleY(paragraph))
  if (!over || !under) return false
  const { size } = paragraph
  if (under.at - over.at < Math.min(height(paragraph) * 2, MAX_ROW_HEIGHT * size)) return true

  const isAlike = ({ from, to }: Stroke) => Math.abs(from - over.from) < SNAP && Math.abs(to - over.to) < SNAP
  const closesHeader = wide.some(
    (floor) => isAlike(floor) && floor.at < over.at - size && floor.at > over.at - MAX_HEADER_HEIGHT * size,
  )
  const isPageColumn = paragraphs.some(
    (other) => passes(over, middleX(other)) && overlapX(other, paragraph) < 0 && isAsWide(other, paragraph),
  )
  return closesHeader && isAlike(under) && !isPageColumn
}

const isBeside = (a: Box, b: Box): boolean => overlapX(a, b) < 0 && overlapY(a, b) > 0

function phrasesBeside(paragraph: Paragraph, lines: ReadonlyArray<Line>): Array<Phrase> {
  const level = lines.filter((line) => line.top < paragraph.bottom && line.bottom > paragraph.top)
  return phrasesIn(level).filter((phrase) => isBeside(phrase, paragraph))
}

/** A paragraph may be a cell, or a column of labels, if what stands beside it is shorter and level with it. */
function isCell(
  paragraph: Paragraph,
  paragraphs: ReadonlyArray<Paragraph>,
  lines: ReadonlyArray<Line>,
  measure: number,
): boolean {
  const opening = paragraph.phrases[0]
  const beside = phrasesBeside(paragraph, lines)
  const startsRow = beside.some((phrase) => isLevel(opening, phrase) && !isAsWide(phrase, paragraph))
  if (most(paragraph.phrases, (own) => labelsFigure(own, beside))) return true
  if (isNoteBeside(paragraph, beside)) return false
  const twins = paragraphs.filter((other) => isBeside(other, paragraph) && isAsWide(other, paragraph))
  if (twins.length > 0) return startsRow && twins.some((twin) => isLevel(opening, twin.phrases[0]))
  if (beside.length === 0) return width(paragraph) < measure / 3
  if (most(beside, (phrase) => isAsWide(phrase, paragraph))) return startsRow
  return (
    startsRow ||
    distinct(beside, (phrase) => Math.round(phrase.bottom)) < MIN_LINES ||
    share(beside, (phrase) => paragraph.phrases.some((own) => isLevel(own, phrase))) > MOST
  )
}

/** A note keeps its own size and pitch, whatever the rows beside it do. */
function isNoteBeside({ phrases, size }: Paragraph, beside: ReadonlyArray<Phrase>): boolean {
  const rows = beside.filter((phrase) => Math.abs(phrase.size - size) > OTHER_SIZE * size)
  return (
    distinct(
      rows.filter(({ figure }) => figure),
      ({ bottom }) => Math.round(bottom),
    ) > 1 &&
    rows.length === beside.length &&
    !most(phrases, (own) => rows.some((phrase) => isLevel(own, phrase)))
  )
}

function labelsFigure(label: Phrase, beside: ReadonlyArray<Phrase>): boolean {
  const next = beside.find((phrase) => phrase.left > label.right && isLevel(label, phrase))
  return next !== undefined && next.figure && !isMarker(next.text)
}

/** The headings and short paragraphs between two paragraphs of one page column are running text as well. */
function stretchBelow(paragraph: Paragraph, running: ReadonlyArray<Box>, lines: ReadonlyArray<Line>): Array<Box> {
  const next = running.find((other) => other.top > paragraph.top && overlapX(other, paragraph) > 0)
  if (!next || !isAsWide(next, paragraph)) return []
  const between = { ...boundsOf([paragraph, next]), top: paragraph.bottom, bottom: next.top }
  // The spaces of a large heading can pass for gutters.
  const mayBeCell = (phrase: Phrase) => overlapX(phrase, between) > 0 && phrase.size < paragraph.size * HEADING_SIZE
  const level = lines.filter((line) => overlapY(line, between) > 0)
  // With labels to its left, a long stretch is more likely a table's second column.
  const reach = level.some((line) => line.left < between.left - paragraph.size) ? width(between) / 2 : width(between)
  return height(between) < reach && level.every((line) => count(line.phrases, mayBeCell) < 2) ? [between] : []
}

const wordCount = (cell: Cell): number => cell.reduce((sum, { words }) => sum + words.length, 0)

/** The text of the columns whose sentences run on from row to row: prose that only stands beside a table. */
export const proseIn = (table: Table): Array<Phrase> =>
  columnsIn(table)
    .filter((cells) => {
      if (!cells.some((cell) => wordCount(cell) >= MIN_RUNNING_WORDS)) return false
      const measure = median(cells.map((cell) => width(boundsOf(cell))))
      const broken = count(
        pairs(cells),
        ([above, cell]) =>
          wordCount(above) >= MIN_RUNNING_WORDS &&
          width(boundsOf(above)) > ALIKE * measure &&
          measure > MIN_CELL_MEASURE * (cell[0]?.size ?? 0) &&
          !/[.?!)]$/.test(textOf(above)) &&
          startsLower(textOf(cell)),
      )
      return broken > 0 && broken >= BROKEN_CELLS * (cells.length - 1)
    })
    .flat(2)
