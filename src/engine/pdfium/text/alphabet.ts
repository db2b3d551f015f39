/** What each code of a font comes to. It is worked out on the first page that uses the code, and then looked up. */
import type { LoadedPage } from "../file.ts"
import { characterOf, ligatureOf, type Shape, UNKNOWN } from "./characters.ts"
import { codeCount, firstCode } from "./codes.ts"
import type { Run } from "./runs.ts"
import { type Specimen, specimensOf } from "./specimens.ts"
import type { Typeface } from "./typeface.ts"

export interface Letter {
  readonly text: string
  /** The text is a guess. */
  readonly unmapped: boolean
  /** In nominal ems. */
  readonly width: number
}

const SPACE = 0x20
/** In ems. An italic f reaches this far past its advance. Ink that goes further shows that the advance is not real. */
const MAX_OVERHANG = 0.3
/** In a formula, the next letter is set clear of all the ink. */
const MATHS_LETTER = /[\u{1d400}-\u{1d7ff}]/u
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

const widthOf = ({ advance, shape }: Specimen, text: string, { vertical }: Typeface): number => {
  if (vertical) return Math.abs(advance)
  if (MATHS_LETTER.test(text)) return Math.max(advance, shape.end)
  return advance > 0 && shape.end - advance <= MAX_OVERHANG ? advance : Math.max(0, shape.end)
}

const letterOf = (specimen: Specimen, shape: Shape, font: Typeface): Letter => {
  const { characters, unmapped } = specimen
  const textOf = (code: number): string => characterOf({ code, unmapped, shape, font })
  const [first = SPACE] = characters
  const text = characters.length > 1 ? ligatureOf(characters.slice(0, MAX_LIGATURE).map(textOf)) : textOf(first)
  const isGuess = unmapped && (text === UNKNOWN || text.codePointAt(0) === first)
  return { text, unmapped: isGuess, width: widthOf(specimen, text, font) }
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

const newCodesIn = ({ memory: { heap } }: LoadedPage, runs: ReadonlyArray<Run>): Map<Typeface, Set<number>> => {
  const found = new Map<Typeface, Set<number>>()
  runs.forEach(({ object, typeface }) => {
    const first = firstCode(heap, object.handle)
    let codes: Set<number> | undefined
    for (let index = first, end = first + codeCount(heap, object.handle); index < end; index++) {
      const code = heap.words[index] ?? 0
      if (typeface.letters[code] === undefined) (codes ??= found.get(typeface) ?? new Set()).add(code)
    }
    if (codes !== undefined) found.set(typeface, codes)
  })
  return found
}

/** Gives each run's typeface the letters that the run uses. */
export const learnLetters = (page: LoadedPage, runs: ReadonlyArray<Run>): void => {
  for (const [typeface, codes] of newCodesIn(page, runs)) {
    const specimens = specimensOf(page, typeface, [...codes])
    if (typeface.isType3) learnType3(typeface, specimens, runs)
    else for (const each of specimens) typeface.letters[each.code] = letterOf(each, each.shape, typeface)
  }
}
