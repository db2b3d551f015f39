/** The two halves of OCR that need the page: drawing it for the recogniser, and laying out what that finds. */
import type { GreyImage } from "../../domain/ocr.ts"
import { hasOmission } from "../../domain/omission.ts"
import type { PageContent } from "../../layout/content.ts"
import { asShown, upright } from "../../layout/frame.ts"
import { area, type Box, grown, height, holdsMiddleOf, intersection, width } from "../../layout/geometry.ts"
import { hasUnreadableText } from "../../layout/picture/judge.ts"
import { GARBLED, makeWord } from "../../layout/word.ts"
import { looksLikeText } from "../ocr/need.ts"
import type { Raster } from "../picture/crop.ts"
import { scaleToFit, wholeOf } from "../picture/scale.ts"
import type { Recognised } from "../protocol.ts"
import type { LoadedPage } from "./file.ts"
import { chooseFallbacks } from "./fonts.ts"
import { objectsOf } from "./objects.ts"
import { imageScale, withRaster } from "./render.ts"
import { type Scan, scanPage } from "./scan.ts"

/** In pixels per point. */
const PRINT = 200 / 72
/** A coarser image is enlarged to this, which keeps its lines of text apart. */
const COARSEST = 2
/** A page whose size in points is its size in pixels is large, and yet not coarse. */
const PIXELS = { enlarged: 3_000_000, fine: 5_000_000, most: 16_000_000 }

/** An image is best read at its own resolution. */
const scaleFor = (page: LoadedPage, box: Box): number => {
  const fit = (pixels: number): number => scaleToFit(box, { pixels })
  const wanted = Math.max(imageScale(page, objectsOf(page), box) || PRINT, Math.min(COARSEST, fit(PIXELS.enlarged)))
  // The small addition keeps rounding from losing the image's last row, which would blur all the others.
  return Math.min(wanted + 1e-4, Math.max(fit(PIXELS.fine), Math.min(PRINT, fit(PIXELS.most))))
}

const greyOf = ({ data: source, width, height }: Raster): GreyImage => {
  const data = new Uint8Array(width * height)
  for (let to = 0, from = 0; to < data.length; to++, from += 4)
    data[to] = (77 * source[from]! + 150 * source[from + 1]! + 29 * source[from + 2]!) >> 8
  return { data, width, height }
}

const legibleWords = ({ words }: PageContent) =>
  words.filter(({ text }) => !text.includes(GARBLED) && !/^[\ufffd\p{Co}\p{P}]*[\ufffd\p{Co}]{2}/u.test(text))

/** A part of the page in grey, with its typed text painted out. Nothing, if it does not look like text. */
export const imageForOcr = (page: LoadedPage, box: Box): GreyImage | undefined => {
  const { content } = scanPage(page)
  const typed = legibleWords(content)
  const scale = scaleFor(page, box)
  chooseFallbacks(page)
  const image = withRaster(page, box, scale, greyOf)

  for (const word of typed) {
    const [x, y] = [
      (at: number) => Math.round((at - box.left) * scale),
      (at: number) => Math.round((at - box.top) * scale),
    ]
    const inPixels = { left: x(word.left), top: y(word.top), right: x(word.right), bottom: y(word.bottom) }
    const { left, top, right, bottom } = intersection(grown(inPixels, 2), wholeOf(image))
    const paper = image.data[top * image.width + left] ?? 255
    for (let row = top; row < bottom && left < right; row++)
      image.data.fill(paper, row * image.width + left, row * image.width + right)
  }

  const typedLetters = typed.reduce((sum, { text }) => sum + text.length, 0)
  return hasUnreadableText(content) || looksLikeText(image, typedLetters) ? image : undefined
}

const OCR_STYLE = { font: -1, unmapped: false, bold: false, monospace: false, ocr: true, tag: undefined } as const

/** The page with the recognised words beside those that the file gives. */
export const withRecognised = (
  { content, omissions }: Scan,
  { recognition, box, pixels }: Recognised,
): Pick<Scan, "content" | "omissions"> => {
  const { words, rules = [], turn = 0, illegible = false } = recognition
  const scale = Math.sqrt(area(box) / pixels)
  const { left: x, top: y } = upright(box, turn, content)
  const onPage = ({ left, top, right, bottom }: Box): Box =>
    asShown(
      { left: x + left * scale, top: y + top * scale, right: x + right * scale, bottom: y + bottom * scale },
      turn,
      content,
    )

  const typed = legibleWords(content)
  const found = words
    .filter((word) => word.text.trim() !== "" && width(word) > 0 && height(word) > 0)
    .map((word) =>
      makeWord(onPage(word), word.text.replace(/\s+/g, " ").trim(), { ...OCR_STYLE, size: height(word) * scale, turn }),
    )
    .filter((word) => !typed.some((other) => holdsMiddleOf(other, word)))
  const readsGarbled = found.length > 0 && !illegible && area(box) >= content.width * content.height
  const left = omissions.filter((omission) => !readsGarbled || !hasOmission({ omissions: [omission] }, "GarbledText"))
  return {
    content: {
      ...content,
      words: [...(readsGarbled ? typed : content.words), ...found],
      rules: [...content.rules, ...rules.map(onPage)],
    },
    omissions: illegible ? [...left, { _tag: "OcrIllegible" }] : left,
  }
}
