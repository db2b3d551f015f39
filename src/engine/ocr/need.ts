/** Decides from a page's content, with nothing drawn, where it may have text that only OCR can read. */
import type { Page, PictureNeed } from "../../domain/page.ts"
import type { PageContent } from "../../layout/content.ts"
import { area, boundsOf, type Box, holdsMiddleOf, intersection } from "../../layout/geometry.ts"
import { hasUnreadableText } from "../../layout/picture/judge.ts"
import { hasUnspaced } from "../../layout/scripts.ts"
import type { Word } from "../../layout/word.ts"
import { wholeOf } from "../picture/scale.ts"

/** Shares of the page's area. A scan may be cut into strips, each of which is still larger than an icon. */
const LARGE_IMAGE = 0.25
const STRIP = 0.02
/** A stamp or footer has fewer characters than this. An image with more typed on it is a background. */
const STAMP = 200

const lengthOf = (words: ReadonlyArray<Word>): number => words.reduce((sum, { text }) => sum + text.length + 1, 0)

export const ocrAreaOf = (content: PageContent, picture: PictureNeed): Box | undefined => {
  if (picture === "none") return undefined
  const { words, images } = content
  const whole = wholeOf(content)
  if (hasUnreadableText(content) || (words.length === 0 && picture === "required")) return whole
  if (words.some(({ style }) => style.ocr) && content.garbledCharacters === 0) return undefined
  const bare = images
    .map((image) => intersection(image, whole))
    .filter(
      (image) =>
        area(image) >= STRIP * area(whole) && lengthOf(words.filter((word) => holdsMiddleOf(image, word))) < STAMP,
    )
  return bare.reduce((sum, image) => sum + area(image), 0) >= LARGE_IMAGE * area(whole) ? boundsOf(bare) : undefined
}

/** What a page says of its text that came from OCR, ours or the file's. */
export const ocrMarksOf = ({ words }: PageContent): Pick<Page, "ocr" | "turn"> => {
  const read = words.filter(({ style }) => style.ocr)
  if (read.length === 0) return {}
  // Chinese and Japanese run down a page that is upright.
  const across = read.filter(({ text }) => !hasUnspaced(text))
  const turn = ([1, 2, 3] as const).find(
    (turn) => 2 * lengthOf(across.filter(({ style }) => style.turn === turn)) > lengthOf(words),
  )
  return { ocr: true, ...(turn && { turn }) }
}
