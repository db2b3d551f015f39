/** Lists a page's comments, each with its kind, its author and the words that it marks. */
import type { PageContent } from "../content.ts"
import { holdsMiddleOf } from "../geometry.ts"
import { plainText } from "../glyphs/characters.ts"
import { phrasesOf } from "../phrases.ts"
import { escapeInline } from "../prose/escape.ts"
import { cellMarkdown } from "../prose/markdown.ts"

/** A longer quotation keeps only its two ends, of about half this length each. */
const LONGEST_QUOTATION = 100

const shortened = (text: string): string => {
  const characters = Array.from(text)
  if (characters.length <= LONGEST_QUOTATION) return text
  const start = characters.slice(0, LONGEST_QUOTATION / 2).join("")
  const end = characters.slice(-LONGEST_QUOTATION / 2).join("")
  return `${start.replace(/ \S*$/, "")} … ${end.replace(/^\S* /, "")}`
}

/** Typed-on text is left out, since it is in its place on the page. */
export const commentsMarkdown = ({ comments, words }: PageContent): string => {
  const items = comments.flatMap(({ kind, author, text, marks }) => {
    if (kind === "typed") return []
    const marked = marks.length === 0 ? [] : words.filter((word) => marks.some((mark) => holdsMiddleOf(mark, word)))
    const quotation = shortened(cellMarkdown(phrasesOf(marked), () => false))
    const [who, says] = [author, text].map((each) => escapeInline(plainText(each).trim()))
    if (!quotation && !says && kind !== "stamp") return []
    const name = kind === "watermark" ? "Watermark or stamp" : kind.charAt(0).toUpperCase() + kind.slice(1)
    return [`- ${name}${who && ` by ${who}`}${quotation && ` on “${quotation}”`}${says && `: ${says}`}`]
  })
  return items.length === 0 ? "" : ["Comments on this page:", ...items].join("\n")
}
