/** Recognises what begins a list item. */
import type { Word } from "../word.ts"

/** Symbol fonts give their bullets private-use codes. */
const BULLET = /^[•◦▪▫■●○‣⁃∙◆◇♦❖➢➤►▶▸\uf020-\uf0ff]/
/** An asterisk is left alone, since it is as likely to be a footnote's mark. */
const DASH = /^[-–—·](?= \D)/
const NUMBER = /^(?:\d{1,3}[.)]|\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,5})\)|(?:[a-z]|[ivx]{2,5})[.)]|\[\d{1,3}\])(?= )/

export interface Marker {
  /** Only a bullet is sure to begin an item: a dash or a number may just have been wrapped to the start of a line. */
  readonly kind: "bullet" | "dash" | "number"
  readonly text: string
}

export const markerOf = (line: string): Marker | undefined => {
  const [bullet] = BULLET.exec(line) ?? []
  // A row of symbols, such as a rating, is not a list.
  if (bullet)
    return /^ ?$/.test(line.slice(1, 3)) || BULLET.test(line.slice(1).trimStart())
      ? undefined
      : { kind: "bullet", text: bullet }
  const [dash] = DASH.exec(line) ?? []
  if (dash) return { kind: "dash", text: dash }
  const [number] = NUMBER.exec(line) ?? []
  return number ? { kind: "number", text: number } : undefined
}

export const isMarker = (word: string): boolean => markerOf(`${word} x`)?.text === word

/** In ems. */
const LEAST_BULLET_GAP = 0.4

/** A bullet that is really a letter, which shows by its own font and the room after it. */
export const isLetterBullet = (word: Word, next: Word): boolean =>
  word.style.font !== next.style.font &&
  /^[loØ]$/.test(word.text) &&
  next.left - word.right > LEAST_BULLET_GAP * next.style.size &&
  /^\p{L}/u.test(next.text)
