/** Decides whether a page's text stands for the page, or a picture must go with it. */
import type { PictureNeed } from "../../domain/page.ts"
import type { Drawing, Glyph, PageContent } from "../content.ts"
import { area, type Box, height, holdsMiddleOf } from "../geometry.ts"
import { findFigures } from "./figures.ts"
import { gapBetween, isLost, textOf } from "./text.ts"

const LITTLE_TEXT = 200
/** With this many glyphs, spaces make no difference to the verdict. */
const MUCH_TEXT = 600
/** No more than a page number or a stamp. */
const HARDLY_ANY_TEXT = 20
/** About a line. Less than this is a stray label. */
const MUCH_GARBLED_TEXT = 40
/** Shares of the page's area. */
const LARGE_FIGURE = 0.15
const SCAN_AREA = 0.6
/** A blank page may still have a background and a border. */
const MAX_BLANK_MARKS = 12
const MAX_LOST_SHARE = 0.02
/** In ems. A minus sign is nearer to its number than this, and a bullet is not. */
const SIGN_GAP = 0.3
/** A letter drawn as a shape: how many segments it takes, and how tall a line of them is at most, in points. */
const OUTLINE = { minSegments: 8, meanSegments: 25, maxHeight: 24 }

interface Census {
  readonly characters: number
  readonly ocr: number
  readonly lost: number
  readonly lostBesideDigit: boolean
}

const isDigitBeside = (glyph: Glyph, other: Glyph | undefined): boolean =>
  other !== undefined && /\d/.test(other.text) && gapBetween(glyph, other) < SIGN_GAP

const censusOf = (glyphs: ReadonlyArray<Glyph>): Census => {
  let [ocr, lost, lostBesideDigit] = [0, 0, false]
  for (let index = 0, glyph = glyphs[0]; glyph !== undefined; glyph = glyphs[++index]) {
    if (glyph.style.ocr) ocr++
    if (!isLost(glyph.text.charCodeAt(0))) continue
    lost++
    lostBesideDigit ||= isDigitBeside(glyph, glyphs[index - 1]) || isDigitBeside(glyph, glyphs[index + 1])
  }
  const characters = glyphs.length < MUCH_TEXT ? textOf(glyphs).length : glyphs.length
  return { characters, ocr, lost, lostBesideDigit }
}

const outlinedLetters = (drawings: ReadonlyArray<Drawing>): number =>
  drawings
    .filter((drawing) => drawing.segments >= OUTLINE.minSegments && height(drawing) <= OUTLINE.maxHeight)
    .reduce((sum, drawing) => sum + drawing.segments / OUTLINE.meanSegments, 0)

const hasArt = ({ images, drawings, rules, fills }: PageContent): boolean =>
  images.length + drawings.length > 0 || rules.length + fills.length > MAX_BLANK_MARKS

/** A scan may have a header or a notice typed around it. */
const isScan = (figure: Box, { glyphs, width, height }: PageContent): boolean =>
  area(figure) >= SCAN_AREA * width * height &&
  glyphs.filter((glyph) => holdsMiddleOf(figure, glyph)).length < LITTLE_TEXT

/** `garbledCharacters` is how many `withoutGarbledText` took out of the content. */
export const judgePicture = (content: PageContent, tables: ReadonlyArray<Box>, garbledCharacters = 0): PictureNeed => {
  const { characters, ocr, lost, lostBesideDigit } = censusOf(content.glyphs)
  if (garbledCharacters >= Math.min(MUCH_GARBLED_TEXT, characters + 1)) return "required"
  if (ocr * 2 > characters || lost * 2 > characters) return "required"
  if (outlinedLetters(content.drawings) > Math.max(characters, HARDLY_ANY_TEXT)) return "required"

  const figures = findFigures(content, tables)
  const hasDrawnComment = content.comments.some(({ kind }) => kind === "mark" || kind === "stamp")
  if (figures.some((figure) => isScan(figure, content))) return "required"
  if (characters >= LITTLE_TEXT) {
    const lacksCharacters = garbledCharacters > 0 || lostBesideDigit || lost > MAX_LOST_SHARE * characters
    return figures.length > 0 || hasDrawnComment || lacksCharacters ? "figure" : "none"
  }

  const figureArea = figures.reduce((sum, figure) => sum + area(figure), 0)
  if (figureArea >= LARGE_FIGURE * content.width * content.height) return "required"
  if (characters <= HARDLY_ANY_TEXT && figures.length > 0) return "required"
  if (characters > 0) return "figure"
  if (hasArt(content) || hasDrawnComment) return "required"
  return content.fields.length + content.comments.length > 0 ? "figure" : "none"
}
