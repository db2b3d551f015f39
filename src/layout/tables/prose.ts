/** Tells running text from the cells of a table, so that a page's columns are not taken for a table's. */
import {
  concatenated,
  count,
  countPairs,
  distinct,
  gather,
  type Group,
  lastOf,
  mapPairs,
  median,
  most,
  share,
} from "../../internal/collections.ts"
import { boundsOf, type Box, height, holdsMiddleOf, middleX, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { type Line, lineOf, type Lines, phrasesIn } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { HEADING_SIZE, type Phrase, textOfAll } from "../phrases.ts"
import { floorsBetween, passes, type Stroke, type Strokes } from "../ruling.ts"
import { isNumeric, opensMidSentence } from "../wording.ts"
import { type Cell, columnsIn, type Table } from "./table.ts"

// In ems.
const MIN_MEASURE = { paragraph: 9, column: 7 }
const MAX_INDENT = 2.5
const MAX_LEADING = 1.1
const MAX_ROW_HEIGHT = 25
export const OFF_LEVEL = 0.15

const MIN_LINES = 3
const MIN_WORDS = 4
/** Scripts without spaces have words of this many characters. */
const UNSPACED_WORD = 9
const MAX_HEADING_WORDS = 6
/** A label takes at most this share of its table's width. A column of a page takes more. */
const LABEL_WIDTH = 0.3
const OTHER_SIZE = 0.07
/** Two widths are alike when the smaller is this share of the larger. */
const ALIKE = 0.78
/** A share of labels or lines. */
const MOST = 0.78
/** The share of a column's cells that start in mid-sentence, if it is running text. */
const BROKEN_CELLS = 0.3

/** A stack of phrases has the same parts as a line of them. */
type Paragraph = Line

const isLineOfProse = ({ left, right, size, words }: Phrase): boolean =>
  right - left >= MIN_MEASURE.paragraph * size &&
  (words.length >= MIN_WORDS || words.some((word) => word.text.length >= UNSPACED_WORD))

const isAsWide = (a: Box, b: Box): boolean => Math.min(width(a), width(b)) > ALIKE * Math.max(width(a), width(b))

const isLevel = (a: Phrase, b: Phrase): boolean => Math.abs(a.bottom - b.bottom) < OFF_LEVEL * a.size

const isBeside = (a: Box, b: Box): boolean => overlapX(a, b) < 0 && overlapY(a, b) > 0

/** The areas of a page that hold running text. */
export function proseAreas(lines: Lines, floors: Strokes): Array<Box> {
  const paragraphs = paragraphsIn(lines)
  const loose = paragraphs.filter((each) => !isRuledIn(each, floors) && !isCell(each, paragraphs, lines))
  const headed = loose.length > 0 ? headedAreas(lines, floors) : []
  const running = loose.filter((paragraph) => !headed.some((area) => holdsMiddleOf(area, paragraph)))
  return [...running, ...gather(running, (paragraph) => stretchBelow(paragraph, running, lines))]
}

function paragraphsIn(lines: Lines): Array<Paragraph> {
  const stacks: Array<Group<Phrase>> = []
  let open: Array<Group<Phrase>> = []
  for (const line of lines) {
    open = open.filter((stack) => line.top - lastOf(stack).bottom < MAX_LEADING * stack[0].size)
    line.phrases.forEach((phrase, index) => {
      const stack = open.find((each) => follows(phrase, line.phrases[index + 1], each))
      if (stack) stack.push(phrase)
      else if (isLineOfProse(phrase)) open.push((stacks[stacks.length] = [phrase]))
    })
  }
  return stacks.filter((phrases) => phrases.length >= MIN_LINES).map(lineOf)
}

/** A phrase with the `next` far from it, but under the same line, is in a row. Justified text has narrower gaps. */
function follows(phrase: Phrase, next: Phrase | undefined, stack: Group<Phrase>): boolean {
  const above = lastOf(stack)
  return (
    Math.abs(phrase.left - above.left) < MAX_INDENT * above.size &&
    Math.abs(phrase.size - above.size) < OFF_LEVEL * above.size &&
    phrase.top > middleY(above) &&
    width(above) > ALIKE * Math.max(width(stack[0]), width(phrase)) &&
    !(next && next.left < above.right && next.left - phrase.right > MAX_INDENT * phrase.size)
  )
}

/** What lies under a row of headings and keeps to their columns, if the first column holds only short labels. */
function headedAreas(lines: Lines, floors: Strokes): Array<Box> {
  const areas: Array<Box> = []
  for (let index = 0; index + 1 < lines.length; index++) {
    const { phrases } = lines[index] as Line
    const isShort = ({ words }: Phrase) => words.length <= MAX_HEADING_WORDS && !isNumeric(words[0].text)
    if (phrases.length < 2 || !phrases.every(isShort)) continue
    const underlines = (floor: Stroke) => phrases.every((phrase) => passes(floor, middleX(phrase)))
    const isBold = phrases.every(({ words }) => words[0].style.bold)
    if (!isBold && !floorsBetween(floors, phrases[0], lines[index + 1] as Line).some(underlines)) continue
    const crosses = ({ left, right }: Phrase) => countPairs(phrases, (a, b) => left < a.right && right > b.left) > 0
    const start = index
    while (lines[index + 1]?.phrases.some(crosses) === false) index++
    const labels = phrasesIn(lines.slice(start + 1, index + 1)).filter(({ left }) => left < phrases[0].right)
    const area = boundsOf(lines.slice(start, index + 1))
    const isNarrow = share(labels, (label) => width(label) < width(area) * LABEL_WIDTH) > MOST
    if (labels.length > 1 && isNarrow && !most(labels, (label) => isLineOfProse(label) && opensMidSentence(label.text)))
      areas.push(area)
  }
  return areas
}

/** Whether a paragraph lies between the rules of a row. */
function isRuledIn(paragraph: Paragraph, floors: Strokes): boolean {
  const wide = floors.filter(
    (floor) => passes(floor, middleX(paragraph)) && (floor.to - floor.from) * ALIKE > width(paragraph),
  )
  const over = wide.findLast(({ at }) => at < middleY(paragraph))?.at ?? -Infinity
  const under = wide.find(({ at }) => at > middleY(paragraph))?.at ?? Infinity
  return under - over < Math.min(height(paragraph) * 2, MAX_ROW_HEIGHT * paragraph.size)
}

/** A paragraph may be a cell, or a column of labels, if what stands beside it is shorter and level with it. */
function isCell(paragraph: Paragraph, paragraphs: Lines, lines: Lines): boolean {
  const { phrases, size, top, bottom } = paragraph
  const level = lines.filter((line) => line.top < bottom && line.bottom > top)
  const beside = phrasesIn(level).filter((phrase) => isBeside(phrase, paragraph))
  if (beside.length === 0) return width(paragraph) < width(boundsOf(lines)) / 3
  const after = phrases.map((own) => beside.find((next) => next.left > own.right && isLevel(own, next)))
  if (most(after, (next) => next?.figure === true && !isMarker(next.text))) return true
  // A note keeps its own size and pitch, whatever the rows beside it do.
  const isOtherSize = beside.every((phrase) => Math.abs(phrase.size - size) > OTHER_SIZE * size)
  const isInStep = (own: Phrase) => beside.some((phrase) => isLevel(own, phrase))
  if (isOtherSize && count(beside, ({ figure }) => figure) > 1 && !most(phrases, isInStep)) return false
  const startsRow = beside.some((phrase) => isLevel(phrases[0], phrase) && !isAsWide(phrase, paragraph))
  const twins = paragraphs.filter((other) => isBeside(other, paragraph) && isAsWide(other, paragraph))
  if (twins.length > 0) return startsRow && twins.some((twin) => isLevel(phrases[0], twin.phrases[0]))
  if (startsRow || most(beside, (phrase) => isAsWide(phrase, paragraph))) return startsRow
  return (
    distinct(beside, (phrase) => Math.round(phrase.bottom)) < MIN_LINES ||
    share(beside, (phrase) => phrases.some((own) => isLevel(own, phrase))) > MOST
  )
}

/** The headings and short paragraphs between two paragraphs of one page column are running text as well. */
function stretchBelow(paragraph: Paragraph, running: Lines, lines: Lines): Array<Box> {
  const next = running.find((other) => other.top > paragraph.top && overlapX(other, paragraph) > 0)
  if (!next || !isAsWide(next, paragraph)) return []
  const { left, right } = boundsOf([paragraph, next])
  const between = { left, top: paragraph.bottom, right, bottom: next.top }
  // The spaces of a large heading can pass for gutters.
  const mayBeCell = (phrase: Phrase) => overlapX(phrase, between) > 0 && phrase.size < paragraph.size * HEADING_SIZE
  const isRow = (line: Line) => line.top < next.top && line.bottom > between.top && count(line.phrases, mayBeCell) > 1
  return height(between) < width(between) && !lines.some(isRow) ? [between] : []
}

/** Whether a column's sentences run on from cell to cell. */
function isRunningText(cells: ReadonlyArray<Cell>): boolean {
  const breaks = mapPairs(cells, (above, cell) => (opensMidSentence((cell[0] as Phrase).text) ? above : undefined))
  if (!breaks.some(Boolean)) return false
  const measure = median(cells.map((cell) => width(boundsOf(cell))))
  const isBroken = (above: Cell | undefined) =>
    above !== undefined &&
    width(boundsOf(above)) > ALIKE * measure &&
    measure > MIN_MEASURE.column * (above[0] as Phrase).size &&
    / .* .*[^.?!)]$/.test(textOfAll(above))
  return share(breaks, isBroken) >= BROKEN_CELLS
}

/** The prose that only stands beside a table, and has passed for its columns. */
export const proseIn = ({ rows }: Table): Array<Phrase> =>
  concatenated(concatenated(columnsIn(rows).filter(isRunningText)))
