/** Converts between the order in which right-to-left text is seen and the order in which it is read. */
import type { Bidi } from "bidi-js"
import { createRequire } from "node:module"

let loaded: Bidi | undefined

/** Loaded on first use, since most files never need it. */
const bidi = (): Bidi => (loaded ??= (createRequire(import.meta.url)("bidi-js") as () => Bidi)())

/** Arabic shows a percent sign to the left of its number. */
const PERCENTAGE = /(?<!\d)([%٪])(\d+(?:[.,]\d+)*)/g
/** Word processors set the space after a Latin word on its right, and leave it touching the word that follows. */
const LATIN_WORD_END = /(?<=[\u05d0-\u05ea\u0621-\u064a]\p{M}*)(?=[A-Za-z][A-Za-z\d]* )/gu

/** Files differ on whether a mirrored bracket has the code of its shape or of its meaning, so see which way pairs up. */
const opensBeforeClosing = (text: string): boolean => {
  const opening = text.match(/(?:^|\s)[([{«]\S|\S[)\]}»](?:$|[\s.,،؛:])/g)?.length ?? 0
  const closing = text.match(/(?:^|\s)[)\]}»]\S|\S[([{«](?:$|[\s.,،؛:])/g)?.length ?? 0
  return opening === closing ? !/^[^([{]*[)\]}].*[([{]/.test(text) : opening > closing
}

/**
 * The bidirectional algorithm goes from reading order to the order seen. It only reverses runs, so applying it to
 * what is seen leads back.
 */
export const reordered = (seen: string, rightToLeft: boolean): string => {
  const text = rightToLeft ? seen.replace(PERCENTAGE, "$2$1").replace(LATIN_WORD_END, " ") : seen
  // Digits after an Arabic letter would part from their percent sign and hyphens, but here that letter comes later.
  const classes = text.replace(/[\u0620-\u064a\u066e-\u06d3]|[\ud800-\udfff]/g, (unit) => (unit < "\ud800" ? "א" : "a"))
  const levels = bidi().getEmbeddingLevels(classes, rightToLeft ? "rtl" : "ltr")
  const order = bidi().getReorderedIndices(classes, levels)
  const mirrors = bidi().getMirroredCharactersMap(text, levels.levels)
  const mirrored = order.map((index) => mirrors.get(index) ?? text.charAt(index)).join("")
  return mirrors.size === 0 || opensBeforeClosing(mirrored)
    ? mirrored
    : order.map((index) => text.charAt(index)).join("")
}
