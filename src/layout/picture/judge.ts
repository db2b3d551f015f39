/** Decides whether a page's text stands for the page, or a picture must go with it. */
import { designationOf } from "../../domain/designations.ts"
import type { PictureNeed } from "../../domain/page.ts"
import type { Drawing, PageContent } from "../content.ts"
import { area, type Box, height, holdsMiddleOf, overlapX, overlapY } from "../geometry.ts"
import type { Word } from "../word.ts"
import { findFigures } from "./figures.ts"

const LITTLE_TEXT = 200
/** No more than a page number or a stamp. */
const HARDLY_ANY_TEXT = 20
/** About a line. Less than this is a stray label. */
const MUCH_GARBLED_TEXT = 40
/** Shares of the page's area. */
const LARGE_FIGURE = 0.15
const SCAN_AREA = 0.6
/** About four lines of small print. */
const MAX_STAMP_COVER = 0.025
/** A blank page may still have a background and a border. */
const MAX_BLANK_MARKS = 12
const MIN_FIGURE_PARTS = 6
const FIGURE_NUMBER = /^\d+(?:[.-]\d+)?[:.]$/
const MAX_LOST_SHARE = 0.02
/** In ems. A minus sign is nearer to its number than this, and a bullet is not. */
const SIGN_GAP = 0.3
/** A letter drawn as a shape: how many segments it takes, and how tall a line of them is at most, in points. */
const OUTLINE = { minSegments: 8, meanSegments: 25, maxHeight: 24 }

const LOST = /[\ufffd\ue000-\uf8ff]/g
/** Sums, integrals, roots and the pieces of tall brackets. A line of text cannot show how far they reach. */
const FORMULA = /[∏-∑√-∜∫-∳⋀-⋃⌠⌡⎛-⎳⨀-⨆]/
const LOST_BY_DIGIT = new RegExp(`${LOST.source}\\d|\\d${LOST.source}`)

const wordsText = (words: ReadonlyArray<Word>): string => words.map(({ text }) => text).join(" ")

/** Such a character may be a minus sign or a decimal point. */
const isLostByDigit = (word: Word, next: Word | undefined): boolean => {
  const touches = next && Math.min(overlapX(word, next), overlapY(word, next)) > -SIGN_GAP * word.style.size
  return LOST_BY_DIGIT.test(touches ? word.text + next.text : word.text)
}

const outlinedLetters = (drawings: ReadonlyArray<Drawing>): number =>
  drawings
    .filter((drawing) => drawing.segments >= OUTLINE.minSegments && height(drawing) <= OUTLINE.maxHeight)
    .reduce((sum, drawing) => sum + drawing.segments / OUTLINE.meanSegments, 0)

const hasArt = ({ images, drawings, rules, fills }: PageContent): boolean =>
  images.length + drawings.length > 0 || rules.length + fills.length > MAX_BLANK_MARKS

/** A diagram of straight lines looks like a table, but its caption says what it is. */
const hasCaptionedFigure = ({ words, rules, fills, drawings }: PageContent): boolean =>
  rules.length + fills.length + drawings.length >= MIN_FIGURE_PARTS &&
  words.some(({ text }, index) => {
    const name = words[index - 1]
    const opensLine = name && words[index - 2]?.top !== name.top
    return opensLine && FIGURE_NUMBER.test(text) && designationOf(`${name.text} ${text}`, true)?.kind === "figure"
  })

/** A scan may have a header, a stamp or a notice typed on it. */
const isScan = (figure: Box, { words, width, height }: PageContent): boolean => {
  if (area(figure) < SCAN_AREA * width * height) return false
  const typed = words.filter((word) => holdsMiddleOf(figure, word))
  const cover = typed.reduce((sum, word) => sum + area(word), 0) / area(figure)
  return cover < MAX_STAMP_COVER || wordsText(typed).length < LITTLE_TEXT
}

/** Much of its text is garbled, has no known characters, or is drawn as shapes. */
export const hasUnreadableText = (content: PageContent, text = wordsText(content.words)): boolean =>
  content.garbledCharacters >= Math.min(MUCH_GARBLED_TEXT, text.length + 1) ||
  (text.match(LOST)?.length ?? 0) * 2 > text.length ||
  outlinedLetters(content.drawings) > Math.max(text.length, HARDLY_ANY_TEXT)

export function judgePicture(content: PageContent, tables: ReadonlyArray<Box>): PictureNeed {
  const { words, comments, fields, garbledCharacters } = content
  const text = wordsText(words)
  const recognised = words.reduce((sum, word) => (word.style.ocr ? sum + word.text.length + 1 : sum), 0)
  if (recognised * 2 > text.length || hasUnreadableText(content, text)) return "required"

  const figures = findFigures(content, tables)
  const hasDrawnComment = comments.some(({ kind }) => kind === "mark" || kind === "stamp")
  if (figures.some((figure) => isScan(figure, content))) return "required"
  if (text.length >= LITTLE_TEXT) {
    const lost = text.match(LOST)?.length ?? 0
    const lacksSign = lost > 0 && words.some((word, index) => isLostByDigit(word, words[index + 1]))
    const lacksText = garbledCharacters > 0 || lacksSign || lost > MAX_LOST_SHARE * text.length || FORMULA.test(text)
    return figures.length > 0 || hasDrawnComment || lacksText || hasCaptionedFigure(content) ? "figure" : "none"
  }

  const figureArea = figures.reduce((sum, figure) => sum + area(figure), 0)
  if (figureArea >= LARGE_FIGURE * content.width * content.height) return "required"
  if (text.length <= HARDLY_ANY_TEXT && figures.length > 0) return "required"
  if (text.length > 0) return "figure"
  if (hasArt(content) || hasDrawnComment) return "required"
  return fields.length + comments.length > 0 ? "figure" : "none"
}
