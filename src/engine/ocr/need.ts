/** Decides where a page may have text that only OCR can read: first from its content, and then from its pixels. */
import type { GreyImage } from "../../domain/ocr.ts"
import type { Page, PictureNeed } from "../../domain/page.ts"
import type { PageContent } from "../../layout/content.ts"
import { area, boundsOf, type Box, exists, height, holdsMiddleOf, intersection } from "../../layout/geometry.ts"
import { hasUnreadableText } from "../../layout/picture/judge.ts"
import { hasUnspaced } from "../../layout/scripts.ts"
import { characterCount } from "../../layout/word.ts"
import { wholeOf } from "../picture/scale.ts"
import { isLong, letterCount, LOWEST_LETTER } from "./lines.ts"
import { sheetOf } from "./sheet.ts"

/** Shares of the page's area. A scan may be cut into strips, each of which is still larger than an icon. */
const LARGE_IMAGE = 0.25
const STRIP = 0.02
/** An image with more characters typed on it is a background, unless the page was judged a scan under a stamp. */
const LABEL = 200

export const ocrAreaOf = (content: PageContent, picture: PictureNeed): Box | undefined => {
  if (picture === "none") return undefined
  const { words, images } = content
  const whole = wholeOf(content)
  if (hasUnreadableText(content) || (words.length === 0 && picture === "required")) return whole
  if (words.some(({ style }) => style.ocr) && content.garbledCharacters === 0) return undefined
  const isBare = (image: Box): boolean =>
    picture === "required" || characterCount(words.filter((word) => holdsMiddleOf(image, word))) < LABEL
  const bare = images
    .map((image) => intersection(image, whole))
    .filter((image) => exists(image) && area(image) >= STRIP * area(whole) && isBare(image))
  return bare.reduce((sum, image) => sum + area(image), 0) >= LARGE_IMAGE * area(whole) ? boundsOf(bare) : undefined
}

/** In letters. A page with no more typed on it than a number or a date has nothing else to offer. */
const HARDLY_TYPED = 12
/** More than the titles and labels of a chart have. */
const MUCH_TEXT = 300
/** Less text than that counts if its lines fill this share of the space that all the ink spans. */
const DENSE = 0.25
const FEWEST_LETTERS = 30
/** At least this share of the marks in a line of text are letters. */
const LETTER_SHARE = 0.6
/** At least this share of an image of text is of one tone, give or take a sixteenth. That of a photo is not. */
const PAPER = 0.55

const paperShareOf = ({ data }: GreyImage): number => {
  const counts = new Uint32Array(17)
  for (let at = 0; at < data.length; at += 7) counts[data[at]! >> 4]! += 7
  return Math.max(...counts.map((count, tone) => count + (counts[tone + 1] ?? 0))) / data.length
}

/** Spares typed pages the OCR of their photos and charts, which would take far longer than all their text. */
export const looksLikeText = (image: GreyImage, typedLetters: number): boolean => {
  if (typedLetters <= HARDLY_TYPED) return true
  if (paperShareOf(image) < PAPER) return false
  const sheet = sheetOf(image)
  // The hatching of a chart makes lines too, but of specks.
  const lines = sheet.lines.filter((line) => isLong(line) && letterCount(line) > LETTER_SHARE * line.marks.length)
  const letters = lines.reduce((sum, line) => sum + letterCount(line), 0)
  const filled = lines.reduce((sum, line) => sum + area(line), 0)
  return (
    letters >= Math.min(MUCH_TEXT, typedLetters) ||
    (letters >= FEWEST_LETTERS &&
      filled >= DENSE * area(boundsOf([...sheet.lines.filter((line) => height(line) > LOWEST_LETTER), ...sheet.rules])))
  )
}

/** What a page says of its text that came from OCR, ours or the file's. */
export const ocrMarksOf = ({ words }: PageContent): Pick<Page, "ocr" | "turn"> => {
  const read = words.filter(({ style }) => style.ocr)
  if (read.length === 0) return {}
  // Chinese and Japanese run down a page that is upright.
  const across = read.filter(({ text }) => !hasUnspaced(text))
  const turn = ([1, 2, 3] as const).find(
    (turn) => 2 * characterCount(across.filter(({ style }) => style.turn === turn)) > characterCount(words),
  )
  return { ocr: true, ...(turn && { turn }) }
}
