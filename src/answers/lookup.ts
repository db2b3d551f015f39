/** Finds a quote in a page's Markdown. Its letters and figures must all be there; how they were set does not count. */

const MARKUP = /\]\(\w+:[^\s)]*\)|<br\s*\/?>/g
const RAISED = /[¹²³⁰-⁹]+/gu
/** Models drop a note's mark, or the currency sign in a table's cell, as often as they copy it. */
const DROPPABLE = /[\p{Lm}¹²³⁰-⁹\p{Sc}]+/gu
/** Soft hyphens and the like, and the vowel marks that Hebrew and Arabic can do without. */
const UNSPOKEN = /[\p{Cf}\u0591-\u05bd\u064b-\u065f]/gu
const ELLIPSIS = /\.{3,}|…/
/** A figure keeps its sign and its point, and is fenced off, since any change would make it another figure. */
const FIGURE = /(?:(?<![\p{L}\p{N}%)])-\p{Sc}?)?\p{N}+(?:[.,]\p{N}+)*/u
/** In scripts without spaces, a quote may start at any character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const WORD = new RegExp(
  `(${FIGURE.source})|[%\\p{Sc}]|${UNSPACED.source}|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}])+`,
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
    letters += figure === undefined ? word : `<${figure}>`
    edges.add(letters.length)
  }
  return { letters, edges }
}

/** Where the first match of whole words from `from` ends, or -1. */
const endOf = ({ letters, edges }: Folded, part: string, from: number): number => {
  for (let at = letters.indexOf(part, from); at >= 0; at = letters.indexOf(part, at + 1)) {
    if (edges.has(at) && edges.has(at + part.length)) return at + part.length
  }
  return -1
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

/** Tells whether a text holds all the parts of a quote, in their order. */
export const finderIn = (markdown: string): ((parts: ReadonlyArray<string>) => boolean) => {
  const spellings = [...new Set([markdown, markdown.replace(DROPPABLE, "")])].map(fold)
  return (parts) =>
    parts.length > 0 &&
    spellings.some((text) => parts.reduce((from, part) => (from < 0 ? from : endOf(text, part, from)), 0) >= 0)
}

/** The most blocks, such as footnotes, footers and headers, that may part a sentence at each side of a page break. */
const MARGIN_BLOCKS = [0, 1, 2, 3, 4]
/** The longest side of a break that is looked at. */
const JOINT_LENGTH = 2000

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
