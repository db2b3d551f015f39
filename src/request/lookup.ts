/** Finds a quote in a page's Markdown. Its letters and figures must all be there; how they were set does not count. */

const MARKUP = /\]\(\w+:[^\s)]*\)|<br\s*\/?>/g
const RAISED = /[¹²³⁰-⁹]+/gu
/** Models drop a note's mark, or the currency sign in a table's cell, as often as they copy it. */
const DROPPABLE = /[\p{Lm}¹²³⁰-⁹\p{Sc}]+/gu
/** Soft hyphens and the like, and the vowel marks that Hebrew and Arabic can do without. */
const UNSPOKEN = /[\p{Cf}\u0591-\u05bd\u064b-\u065f]/gu
/** As in a transcript. */
const LINE_NUMBER = /^\d{1,3} /gm
const ELLIPSIS = /\.{3,}|…/
/** A figure keeps its sign and its point, and is fenced off, since any change would make it another figure. */
const FIGURE = /(?:(?<![\p{L}\p{N}%)])-\p{Sc}?)?(?:(?<![\p{L}\p{N}.)])\.)?\p{N}+(?:[.,]\p{N}+)*/u
/** In scripts without spaces, a quote may start at any character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const WORD = new RegExp(
  `(${FIGURE.source})|[%<>≤≥≠\\p{Sc}]|${UNSPACED.source}|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}])+`,
  "gu",
)

/** A text's words run together, so that hyphens and line breaks vanish, with the offsets at which a word ends. */
interface Folded {
  readonly letters: string
  readonly edges: ReadonlySet<number>
}

const fold = (text: string): Folded => {
  const plain = text
    .replace(MARKUP, " ")
    .replace(RAISED, " $&")
    .normalize("NFKC")
    .replace(UNSPOKEN, "")
    .replace(/[\p{Pd}−]/gu, "-")
    .toLowerCase()
  let letters = ""
  const edges = new Set([0])
  for (const [word, figure] of plain.matchAll(WORD)) {
    letters += figure === undefined ? word : `|${figure}|`
    edges.add(letters.length)
  }
  return { letters, edges }
}

/** An ellipsis must not make a sentence out of scraps. Lengths are in folded letters. */
const SHORTEST_PART = 8
const LONGEST_GAP = 400
const MOST_PARTS = 4

/** True when the parts stand in order as whole words, the first of them starting within `reach` of `from`. */
const follow = (text: Folded, [part, ...rest]: ReadonlyArray<string>, from: number, reach: number): boolean => {
  if (part === undefined) return true
  const { letters, edges } = text
  for (let at = letters.indexOf(part, from); at >= 0 && at - from <= reach; at = letters.indexOf(part, at + 1)) {
    const end = at + part.length
    if (edges.has(at) && edges.has(end) && follow(text, rest, end, LONGEST_GAP)) return true
  }
  return false
}

/** The pieces of a quote between its ellipses. A quote with no words has none. */
export const partsOf = (quote: string): ReadonlyArray<string> =>
  quote
    .split(ELLIPSIS)
    .map((part) => fold(part).letters)
    .filter((part) => part !== "")

/** Each line of a quote as a quote of its own. A line that ends in a hyphen goes on in the next. */
export const linesOf = (quote: string): ReadonlyArray<ReadonlyArray<string>> =>
  quote
    .split(/(?<![\p{Pd}\u00ad]\r?)\n/u)
    .map(partsOf)
    .filter((parts) => parts.length > 0)

export type Finder = (parts: ReadonlyArray<string>) => boolean

/** Tells whether a text holds a quote. Its ellipses may be the text's own. */
export const finderIn = (markdown: string): Finder => {
  const spellings = [...new Set([markdown, markdown.replace(DROPPABLE, "").replace(LINE_NUMBER, "")])].map(fold)
  const holds = (parts: ReadonlyArray<string>): boolean => spellings.some((text) => follow(text, parts, 0, Infinity))
  return (parts) =>
    parts.length > 0 &&
    (holds([parts.join("")]) ||
      (parts.length <= MOST_PARTS && parts.every((part) => Buffer.byteLength(part) >= SHORTEST_PART) && holds(parts)))
}

/** The most blocks, such as footnotes, footers and headers, that may part a sentence at each side of a page break. */
const MARGIN_BLOCKS = [0, 1, 2, 3, 4]
/** The longest side of a break that is looked at. */
const JOINT_LENGTH = 600

/** The ways that one page's text may run on into the next. */
export const jointsOf = (first: string, second: string): ReadonlyArray<string> => {
  const [ends, starts] = [first.split("\n\n"), second.split("\n\n")]
  return MARGIN_BLOCKS.filter((footer) => footer < ends.length).flatMap((footer) =>
    MARGIN_BLOCKS.filter((header) => header < starts.length).map((header) => {
      const end = ends.slice(0, ends.length - footer).join(" ")
      return `${end.slice(-JOINT_LENGTH)} ${starts.slice(header).join(" ").slice(0, JOINT_LENGTH)}`
    }),
  )
}
