/** Gives each word the address of the link that lies over it. */
import type { Link } from "../content.ts"
import { middleY, overlapX, width } from "../geometry.ts"
import { plainText } from "../glyphs/characters.ts"
import { makeWord, type Word } from "../word.ts"

/** Addresses that run code or carry content are not passed on as links. */
const UNSAFE = /^(?:javascript|vbscript|data):|^$/i

const covers = (link: Link, word: Word): boolean =>
  link.top <= middleY(word) &&
  middleY(word) <= link.bottom &&
  overlapX(link, word) > Math.min(width(link), width(word)) / 2

export const withLinks = (words: ReadonlyArray<Word>, all: ReadonlyArray<Link>): ReadonlyArray<Word> => {
  const links = all.map((link) => ({ ...link, url: plainText(link.url).trim() })).filter(({ url }) => !UNSAFE.test(url))
  if (links.length === 0) return words
  let row = NaN
  let onRow = links
  return words.map((word) => {
    if (word.top !== row) onRow = links.filter((link) => link.top <= word.bottom && link.bottom >= word.top)
    row = word.top
    const link = onRow.find((each) => covers(each, word))
    return link ? makeWord(word, word.text, word.style, link.url, word.struck) : word
  })
}
