/** The grammar of what begins a list item or a footnote. */
import type { Group } from "../internal/collections.ts"
import type { Word } from "./word.ts"

/** Symbol fonts give their bullets private-use codes. */
const BULLET = "[•◦▪▫■□●○‣⁃∙◆◇♦❖➢➤►▶▸\\uf020-\\uf0ff]"
const DASH = "[-–—·]"
const NUMBER = "\\d{1,3}[.)]|\\((?:\\d{1,2}|[a-zA-Z]|[ivx]{2,5})\\)|(?:[a-z]|[ivx]{2,5})[.)]|\\[\\d{1,3}\\]"
/** These mark an item only when set apart from it: "A." may be an initial, and "*" a footnote's mark. */
const SET_APART = "[^\\p{L}\\p{Nd}]{1,3}|\\(?(?:\\p{L}|[IVX]{2,4})[.)]|\\d{1,2}-|o|\\[x\\]"

/** A row of symbols, such as a rating, is not a list. */
const OPENING = new RegExp(`^(?:(${BULLET})(?! *(?:${BULLET}|$))|(${DASH})(?= \\D)|(?:${NUMBER})(?= ))`)
const ALONE = new RegExp(`^(?:${NUMBER}|${SET_APART})$`, "u")
const BULLET_ALONE = new RegExp(`^(?:${BULLET}|·)$`)

export interface Marker {
  /** Only a bullet is sure to begin an item: a dash or a number may just have been wrapped to the start of a line. */
  readonly kind: "bullet" | "dash" | "number"
  readonly text: string
}

export const markerOf = (line: string, words: Readonly<Group<Word>>): Marker | undefined => {
  if (words[1] && isLetterBullet(words[0], words[1]) && line.startsWith(words[0].text))
    return { kind: "bullet", text: words[0].text }
  const found = OPENING.exec(line)
  return found ? { kind: found[1] ? "bullet" : found[2] ? "dash" : "number", text: found[0] } : undefined
}

/** Of a text that stands apart from what follows it. */
export const isMarker = (text: string): boolean => ALONE.test(text)

export const isBullet = (text: string): boolean => BULLET_ALONE.test(text)

/** In ems. */
const LEAST_BULLET_GAP = 0.4

/** A bullet that is really a letter, which shows by its own font and the room after it. */
export const isLetterBullet = (word: Word, next: Word): boolean =>
  word.style.font !== next.style.font &&
  /^[loØ]$/.test(word.text) &&
  next.left - word.right > LEAST_BULLET_GAP * next.style.size &&
  /^\p{L}/u.test(next.text)

export const isBracketedMark = (text: string): boolean => /^(?:\((?:\d\d?|[a-g])\))+$/.test(text)
