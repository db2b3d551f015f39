/** What each code of a font comes to. It is worked out on the first page that uses the code, and then looked up. */
import { codeOf, SPACE } from "../../../layout/glyphs/store.ts"
import { hasRightToLeft } from "../../../layout/scripts.ts"
import type { LoadedPage } from "../file.ts"
import type { Run } from "../text/runs.ts"
import { characterOf, hasInk, ligatureOf, type Shape, UNKNOWN } from "./characters.ts"
import type { Letter, Typeface } from "./font.ts"
import { hasLegacyName, haveForeignShapes, SMALL_LETTERS } from "./legacy.ts"
import { type Specimen, specimensOf } from "./specimens.ts"

const NO_BREAK_SPACE = "\u00a0"
const LATIN_1_END = 0xff
const MARK = /\p{Mn}/u
/** In ems. An italic f reaches this far past its advance. Ink that goes further shows that the advance is not real. */
const MAX_OVERHANG = 0.3
/** In a formula, the next letter is set clear of all the ink. */
const MATHS_LETTER = /[\u{1d400}-\u{1d7ff}]/u
/** What files call a space by mistake: its number in a subset font, which counts from "!", or another glyph's text. */
const MISNAMED_SPACE = /^(?:[!-+]|[a-z]{2,})$/
const LAST_EARLY_CODE = 0x27
const MIN_INKED_SHARE = 0.9
/** No ligature stands for more characters. */
const MAX_LIGATURE = 32

const TALL_SHARE = 0.8
/** The height of tall letters, and the width of wide ones, in a usual font. */
const USUAL = { height: 0.7, width: 0.6 }
const PLAUSIBLE_EM = { min: 0.15, max: 1.6 }

const upperValue = (values: ReadonlyArray<number>): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * TALL_SHARE)] ?? 0

/** How many nominal ems make a true one, judged from the size of the glyphs. */
const trueEm = (specimens: ReadonlyArray<Specimen>): number => {
  const height = upperValue(specimens.map(({ shape }) => shape.high - shape.low))
  const width = upperValue(specimens.map(({ shape }) => shape.end - shape.start))
  const em = Math.max(height / USUAL.height, width / USUAL.width)
  return em > 0 && (em < PLAUSIBLE_EM.min || em > PLAUSIBLE_EM.max) ? em : 1
}

/** Marks and joined letters may advance by far less than their ink. A glyph with no name in a large font may be one. */
const isMeasuredByInk = (text: string, unmapped: boolean): boolean =>
  text.charCodeAt(0) > LATIN_1_END && (unmapped || MATHS_LETTER.test(text) || MARK.test(text) || hasRightToLeft(text))

const widthOf = ({ advance, shape, unmapped }: Specimen, text: string, { vertical }: Typeface): number => {
  if (vertical) return Math.abs(advance)
  if (isMeasuredByInk(text, unmapped)) return Math.max(advance, shape.end)
  return advance > 0 && shape.end - advance <= MAX_OVERHANG ? advance : Math.max(0, shape.end)
}

const letterOf = (specimen: Specimen, shape: Shape, font: Typeface): Letter => {
  const { characters, unmapped } = specimen
  const characterFor = (code: number): string => characterOf({ code, unmapped, shape, font })
  const [first = SPACE] = characters
  const given =
    characters.length > 1 ? ligatureOf(characters.slice(0, MAX_LIGATURE).map(characterFor)) : characterFor(first)
  const text = given === NO_BREAK_SPACE ? " " : given
  const isGuess = unmapped && (text === UNKNOWN || text.codePointAt(0) === first)
  return { text, code: codeOf(text), unmapped: isGuess, width: widthOf(specimen, text, font) }
}

/** A Type 3 font has units of its own, and may draw its glyphs upside down for the page to turn them back. */
const learnType3 = (typeface: Typeface, specimens: ReadonlyArray<Specimen>, runs: ReadonlyArray<Run>): void => {
  const em = trueEm(specimens)
  const own = runs.filter((run) => run.typeface === typeface)
  const isFlipped = own[0]?.baseline.flipped === true
  for (const specimen of specimens) {
    const { start, end, low, high } = specimen.shape
    const [bottom, top] = isFlipped ? [-high, -low] : [low, high]
    const shape = { start: start / em, end: end / em, low: bottom / em, high: top / em }
    typeface.letters[specimen.code] = letterOf(specimen, shape, typeface)
  }
  if (em !== 1) for (const run of own) run.style = { ...run.style, size: run.baseline.size * em }
}

/** Letters have no ink in a font that is damaged or made for OCR, so there its lack says nothing. */
const drawsItsLetters = (specimens: ReadonlyArray<Specimen>): boolean => {
  const letters = specimens.filter(({ characters }) => /[\p{L}\d]/u.test(String.fromCharCode(...characters)))
  return letters.filter(({ shape }) => hasInk(shape)).length > MIN_INKED_SHARE * letters.length
}

/** In a font whose numbers all pass for text, the space's is a sign of that, and is left to be found. */
const showsItsNumbers = (specimens: ReadonlyArray<Specimen>): boolean =>
  specimens.some(({ code, characters, shape }) => code === characters[0] && code <= LAST_EARLY_CODE && hasInk(shape))

const learnOutlines = (typeface: Typeface, specimens: ReadonlyArray<Specimen>): void => {
  const mendsSpaces = typeface.embedded && drawsItsLetters(specimens) && !showsItsNumbers(specimens)
  for (const specimen of specimens) {
    const letter = letterOf(specimen, specimen.shape, typeface)
    if (SMALL_LETTERS.test(letter.text) && !letter.unmapped) typeface.smallLetters.push(specimen.shape)
    const isBlank = !hasInk(specimen.shape) && MISNAMED_SPACE.test(letter.text)
    typeface.letters[specimen.code] =
      isBlank && mendsSpaces ? { text: " ", code: SPACE, unmapped: false, width: letter.width } : letter
  }
}

/** Gives a typeface the letters for some codes that the runs use. */
export const learnLetters = (
  page: LoadedPage,
  typeface: Typeface,
  codes: ReadonlyArray<number>,
  runs: ReadonlyArray<Run>,
): void => {
  const specimens = specimensOf(page, typeface.handle, codes)
  if (typeface.isType3) learnType3(typeface, specimens, runs)
  else learnOutlines(typeface, specimens)
  if (!hasLegacyName(typeface.name) && !haveForeignShapes(typeface.smallLetters)) return
  // Such a font keeps its digits in their places.
  for (const { code, shape } of specimens) {
    const { text, width } = typeface.letters[code]!
    if (hasInk(shape) && !/^[\d ]$/.test(text))
      typeface.letters[code] = { text: UNKNOWN, code: codeOf(UNKNOWN), unmapped: true, width }
  }
}
