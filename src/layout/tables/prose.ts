/** Tells running text from the cells of a table, so that a page's columns are not taken for a table's. */
import { type Box, boundsOf, middleY, overlapX, overlapY, width } from "../geometry.ts"
import { count, type Group } from "./lists.ts"
import type { Line, Phrase } from "./phrases.ts"
import { isFigure } from "./wording.ts"

// In ems.
const MIN_MEASURE = 9
const MAX_INDENT = 2.5
const MAX_LEADING = 1.1
/** Justified text has gaps up to this wide within a line. */
const STRETCHED_SPACE = 1.6
const MIN_LINES = 3
const MIN_WORDS = 4
/** A line that is followed by another of its paragraph fills this much of the measure. */
const FULL_LINE = 0.75

interface Paragraph extends Box {
  readonly phrases: Group<Phrase>
}

const isLong = (phrase: Phrase): boolean =>
  width(phrase) >= MIN_MEASURE * phrase.size &&
  (phrase.words.length >= MIN_WORDS || /[\u3000-\u9fff]{8}/.test(phrase.words[0].text))

/** The areas of a page that hold running text. */
export function proseAreas(lines: ReadonlyArray<Line>): Array<Box> {
  const paragraphs = paragraphsOf(lines)
  const running = paragraphs.filter((paragraph) => !isCell(paragraph, paragraphs, lines))
  return [...running, ...running.flatMap((paragraph) => stretchBelow(paragraph, running, lines))]
}

function paragraphsOf(lines: ReadonlyArray<Line>): Array<Paragraph> {
  const stacks: Array<Group<Phrase>> = []
  let open: Array<Group<Phrase>> = []
  for (const line of lines) {
    open = open.filter((stack) => line.top - (stack.at(-1) as Phrase).bottom < MAX_LEADING * stack[0].size)
    for (const phrase of line.phrases) {
      const stack = open.find((each) => follows(phrase, each))
      if (stack) stack.push(phrase)
      else if (isLong(phrase)) {
        const started: Group<Phrase> = [phrase]
        stacks.push(started)
        open.push(started)
      }
    }
  }
  return stacks.filter((phrases) => phrases.length >= MIN_LINES).map((phrases) => ({ ...boundsOf(phrases), phrases }))
}

function follows(phrase: Phrase, stack: Group<Phrase>): boolean {
  const above = stack.at(-1) as Phrase
  return (
    Math.abs(phrase.left - above.left) < MAX_INDENT * above.size &&
    Math.abs(phrase.size - above.size) < above.size / 8 &&
    phrase.top > middleY(above) &&
    width(above) > FULL_LINE * Math.max(width(stack[0]), width(phrase))
  )
}

/** A paragraph is a cell, or a column of labels, if what stands beside it is short and level with it. */
function isCell(paragraph: Paragraph, paragraphs: ReadonlyArray<Paragraph>, lines: ReadonlyArray<Line>): boolean {
  const [opening] = paragraph.phrases
  const beside = lines
    .filter((line) => overlapY(line, paragraph) > 0)
    .flatMap((line) => line.phrases.filter((phrase) => overlapX(phrase, paragraph) < 0))
  const twins = paragraphs.filter(
    (other) => overlapY(other, paragraph) > 0 && overlapX(other, paragraph) < 0 && isSameMeasure(other, paragraph),
  )
  const isLevel = (a: Box, b: Box) => Math.abs(a.bottom - b.bottom) < opening.size / STRETCHED_SPACE / 4
  const figures = beside.filter((phrase) => phrase.words.every((word) => isFigure(word.text)))
  const labels = count(paragraph.phrases, (phrase) => figures.some((figure) => isLevel(figure, phrase)))
  const isTwinned = twins.length > 0 || count(beside, (phrase) => isSameMeasure(phrase, paragraph)) > beside.length / 2
  if (isTwinned)
    return (
      beside.some((phrase) => !isLong(phrase) && isLevel(phrase, opening)) &&
      twins.some((twin) => isLevel(twin.phrases[0], opening))
    )
  const rowsBeside = new Set(figures.map((figure) => Math.round(figure.bottom / opening.size))).size
  if (rowsBeside > 1) return labels >= rowsBeside * FULL_LINE && !readsAsSentences(paragraph, beside)
  return beside.length > 0
}

const isSameMeasure = (a: Box, b: Box): boolean => Math.min(width(a), width(b)) > 0.8 * Math.max(width(a), width(b))

const readsAsSentences = ({ phrases }: Paragraph, beside: ReadonlyArray<Phrase>): boolean =>
  count(phrases, (phrase) => /^\p{Ll}/u.test(phrase.words[0].text)) > phrases.length * 0.6 &&
  beside.length > phrases.length * 1.5 &&
  phrases.length > 4

/** The headings and short paragraphs between two paragraphs of one page column are running text as well. */
function stretchBelow(paragraph: Box, running: ReadonlyArray<Box>, lines: ReadonlyArray<Line>): Array<Box> {
  const next = running.find((other) => other.top > paragraph.top && overlapX(other, paragraph) > 0)
  if (!next || !isSameMeasure(next, paragraph)) return []
  const between = { ...boundsOf([paragraph, next]), top: paragraph.bottom, bottom: next.top }
  const inside = lines.filter((line) => overlapY(line, between) > 0)
  const isPlain = inside.every((line) => count(line.phrases, (phrase) => overlapX(phrase, between) > 0) < 2)
  const hasNeighbour = running.some((other) => overlapX(other, between) < 0)
  return isPlain && hasNeighbour && between.bottom - between.top < width(between) / 2 ? [between] : []
}
