/** Glyphs to words. */
import { median } from "./collections.ts"
import type { Glyph } from "./content.ts"
import { isOrdinary, withPlainCharacters } from "./glyphs/characters.ts"
import { isFiller, PARTING, withShortLeaders } from "./glyphs/leaders.ts"
import { withLigatures } from "./glyphs/ligatures.ts"
import { type Run, runsOf } from "./glyphs/runs.ts"
import { levelled } from "./glyphs/skew.ts"
import { withSuperscripts } from "./glyphs/superscripts.ts"
import { hasRightToLeft, hasUnspaced } from "./scripts.ts"
import type { Word } from "./word.ts"

// All in ems.
/** Wider than kerning, and narrower than the space of a tightly justified line. */
const WORD_GAP = 0.11
/** The space after a stop or comma is kerned tighter still. */
const GAP_AFTER_STOP = 0.06
/** Room is left between an f, which leans over, and a closing bracket. */
const ITALIC_GAP = 0.18
/** Chinese and Japanese are justified by spreading their characters. */
const UNSPACED_GAP = 0.4
/** Their stops and brackets may be set half as wide as other characters, with the other half left as a gap. */
const GAP_BY_HALF_WIDTH_STOP = 0.6
/** A drawn space with less room than this lies on top of a word, and does not part it. */
const NO_ROOM = 0.03
const WIDEST_TRACKING = 0.7

/** As a share of the usual space in its line. */
const NARROWEST_SPACE = 0.75
const FEWEST_SPACES = 3

const FEWEST_TRACKED_GAPS = 3
/** A run is not letter-spaced once its tight pairs lead by this many. */
const TIGHT_START = 4

/** The even spacing between the letters of a letter-spaced run, in points; 0 for any other run. */
const trackingOf = (run: Run): number => {
  const gaps: Array<number> = []
  let tight = 0
  let previous: Glyph | undefined
  for (const glyph of run) {
    if (previous !== undefined && previous.text !== " " && glyph.text !== " ") {
      const gap = glyph.left - previous.right
      if (gap > (WORD_GAP / 2) * glyph.style.size && gap < WIDEST_TRACKING * glyph.style.size) gaps.push(gap)
      else if (++tight > gaps.length + TIGHT_START) return 0
    }
    previous = glyph
  }
  if (gaps.length < FEWEST_TRACKED_GAPS || gaps.length < 2 * tight) return 0
  // Single digits and symbols in a row are a formula or a scale.
  return run.filter(({ text }) => /\p{L}/u.test(text)).length * 3 > gaps.length * 2 ? median(gaps) : 0
}

/** A space in Arabic may be narrower than kerning is in Latin, so a line's own gaps say how wide its spaces are. */
const rightToLeftGapOf = (run: Run): number => {
  const inked = run.filter(({ text }) => text !== " ")
  const gaps = inked.map(({ left, style }, index) => (left - (inked[index - 1]?.right ?? left)) / style.size)
  const wide = gaps.filter((gap) => gap > GAP_AFTER_STOP)
  return wide.length < FEWEST_SPACES ? WORD_GAP : Math.min(WORD_GAP, NARROWEST_SPACE * median(wide))
}

/** Whether a gap of so many ems, with no space drawn in it, parts two characters. */
const partsWords = (gap: number, before: string, after: string, rightToLeftGap: () => number): boolean => {
  if (gap <= GAP_AFTER_STOP) return false
  if (gap <= WORD_GAP && hasRightToLeft(before + after)) return gap > rightToLeftGap()
  if (gap <= WORD_GAP) return (before === "." || before === ",") && /\p{L}/u.test(after)
  if (gap <= ITALIC_GAP && before === "f" && after === ")") return false
  if (!hasUnspaced(before) || !hasUnspaced(after)) return true
  return gap > (/[、。，．）」』]/.test(before) || /[（「『]/.test(after) ? GAP_BY_HALF_WIDTH_STOP : UNSPACED_GAP)
}

const addWords = (run: Run, words: Array<Word>): void => {
  const tracking = trackingOf(run)
  let narrowest: number | undefined
  const rightToLeftGap = (): number => (narrowest ??= rightToLeftGapOf(run))
  let word: { -readonly [Key in keyof Word]: Word[Key] } | undefined
  let spaced = false
  let last = ""
  for (const { left, top, right, bottom, text, style } of run) {
    if (text === " ") spaced = true
    else if (text === PARTING) word = undefined
    else {
      const gap = word === undefined ? Infinity : (left - word.right) / style.size
      const parted = spaced
        ? style.ocr || Math.abs(gap) > NO_ROOM
        : partsWords(gap - tracking / style.size, last, text, rightToLeftGap)
      // With room for a link, so that all words have one shape.
      if (word === undefined || parted)
        words.push((word = { left, top, right, bottom, text, style, url: undefined, struck: false }))
      else {
        word.text += text
        if (right > word.right) word.right = right
      }
      spaced = false
      last = text
    }
  }
}

/** Most runs need no rewriting, and one look at each glyph is cheaper than one for each kind of rewriting. */
const isPlain = (run: Run): boolean => {
  const size = run[0]?.style.size
  let fillers = 0
  for (const glyph of run) {
    if (!isOrdinary(glyph) || glyph.style.size !== size) return false
    if (isFiller(glyph.text) && ++fillers > 2) return false
  }
  return true
}

/** The words of glyphs that all run from left to right, in the order in which the file draws their lines. */
export const wordsOf = (glyphs: ReadonlyArray<Glyph>): Array<Word> => {
  const words: Array<Word> = []
  for (const run of levelled(runsOf(glyphs)))
    addWords(isPlain(run) ? run : withShortLeaders(withSuperscripts(withPlainCharacters(withLigatures(run)))), words)
  return words
}
