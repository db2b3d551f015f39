/** Cuts a page or a quote into the tokens that are compared, keeping whatever can change the meaning. */
import { plainText } from "../domain/markdown.ts"
import { UNSPACED } from "../retrieval/terms.ts"

export interface Token {
  /** A dash is named for what it does: `-minus`, `-range`, `-nil` in a cell of its own, or `-loose` where that is unclear. */
  readonly text: string
  /** What stands between it and the token before. */
  readonly before: string
  /** A quote may leave it out, as models do with a currency sign or a footnote's mark. */
  readonly optional: boolean
}

/** Soft hyphens and the like, and the vowel marks that Hebrew and Arabic can do without. */
const SILENT = /[\p{Cf}\u0591-\u05bd\u064b-\u065f]/gu
const NUMBER = String.raw`(?:(?<![\p{L}\p{Nd}.\)])\.)?\p{Nd}+(?:[.,]\p{Nd}+)*`
const RAISED = "[¹²³⁰-⁹⁺⁻⁽⁾ᵃ-ᵛʰ-ʸᶜᶠᶻⁱⁿ]"
const NOT_RAISED = new RegExp(`[^${RAISED}]+`, "gv")
const CURRENCY_IN_SIGN = /([-(])([ |]*)(\p{Sc})[ |]*(?=[\p{Nd}.(-])/gu
/** The two ways that accounts write a negative number: `(1,234)` and `1,234-`. */
const BRACKETED = new RegExp(String.raw`\( ?(${NUMBER}(?:[ '’](?=\d{3})${NUMBER})*) ?([%x\p{Sc}]?)[ |]*\)`, "gu")
const TRAILING_MINUS = new RegExp(String.raw`(?<![\p{L}\p{Nd}.,-])(${NUMBER}%?)-(?!\S)`, "gu")
const TOKEN = new RegExp(
  [
    NUMBER,
    // Boxes and ticks, arrows that give a number its direction, and the sign of a grade such as BBB-.
    String.raw`[☐☒✓✗]|[▲△▼▽↑↓](?= ?\p{Nd})|(?<=\p{Lu})[+\-](?=$|[ \|.,;\)])`,
    `(?<raised>${RAISED}+)`,
    String.raw`(?<dash>[\-—](?=[ \|]*\.?\p{Nd}))`,
    String.raw`[%‰<>≤≥≠≈±∓×÷\p{Sc}]|\+(?= ?\p{Nd})|(?<=\p{Nd})(?:\+|[\/:⁄](?=\p{Nd}))`,
    UNSPACED.source,
    String.raw`[[\p{L}\p{M}]--${UNSPACED.source}--${RAISED}]+`,
  ].join("|"),
  "gv",
)
/** Case tells these units apart: mW from MW, and Mb from MB. */
const UNIT = /^(?:[mp](?:[abfgjlmnsvwω]|ah|wh|bar|va|hz|pa|sv|ev|bps)|[kgt]b(?:ps)?)$/i
/** Other ways to write a box or a tick. */
const MARKS: Record<string, string> = { "[ ]": "☐", "[x]": "☒", "☑": "☒", "✔": "✓", "✘": "✗" }
const STRUCK = /~~(?=\S)((?:.|\n(?!\n))+?)~~/g
/** Marks struck text from here on. Text from a PDF has no control codes. */
const STRIKE = "\u0001"

const normalised = (text: string): string =>
  plainText(text)
    .replace(NOT_RAISED, (run) => run.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC"))
    .replace(/\u00ad\s*/g, "")
    .replace(SILENT, "")
    .replace(/(?<=\p{L})–/gu, "—")
    .replace(/(?!—)[\p{Pd}−]/gu, "-")
    .replace(/\^(-?)(\d+)/g, " $1$2")
    .replace(/(?<=\de)-(?=\d)/gi, " -")
    .replace(/\[ \]|\[x\]|[☑✔✘]/gi, (mark) => MARKS[mark.toLowerCase()] ?? mark)
    .replace(CURRENCY_IN_SIGN, "$3$1$2")
    .replace(BRACKETED, " -$1$2 ")
    .replace(TRAILING_MINUS, " -$1")
    .replace(STRUCK, `${STRIKE}$1${STRIKE}`)

/** Nothing for a dash that follows a word, which is a hyphen or a pause. */
const dashName = (text: string, at: number): string | undefined => {
  const [before = "", after = ""] = [text[at - 1], text[at + 1]]
  if (/\p{L}/u.test(before) && !UNSPACED.test(before)) return undefined
  if (/^ *\|/.test(text.slice(at + 1, at + 4))) return "-nil"
  if (after === " ") return "-loose"
  return /[\p{Nd}%]/u.test(before) ? "-range" : "-minus"
}

/** A raised number after a short number or a symbol is a power, as in 10³ and m². Elsewhere it marks a note. */
const isPower = (base: Token | undefined, before: string): boolean =>
  before === "" && base !== undefined && /^(?:\d\d?|[a-z]{1,2})$/i.test(base.text)

/** The numbers that start lines and count on from line to line, as in a transcript, by their offsets. */
const lineNumbersIn = (text: string): ReadonlySet<number> => {
  const starts = Array.from(text.matchAll(/^\d{1,3}(?= )/gm), ({ 0: digits, index }) => ({ value: +digits, index }))
  const counting = starts.filter(
    ({ value }, at) => starts[at - 1]?.value === value - 1 || starts[at + 1]?.value === value + 1,
  )
  return new Set(counting.map(({ index }) => index))
}

const isBullet = (text: string, at: number): boolean =>
  /(?:^|\n) *$/.test(text.slice(Math.max(0, at - 20), at)) && /^- .*\p{L}{3}/u.test(text.slice(at, at + 80))

/** Struck tokens are marked, so that they match only those that a quote shows as struck too. */
export const tokensOf = (markdown: string): Array<Token> => {
  const text = normalised(markdown)
  const lineNumbers = lineNumbersIn(text)
  const tokens: Array<Token> = []
  let [end, struck] = [0, false]
  for (const { 0: found, index, groups = {} } of text.matchAll(TOKEN)) {
    const name = groups.dash === undefined ? found : dashName(text, index)
    if (name === undefined) continue
    const before = text.slice(end, index)
    end = index + found.length
    if (before.split(STRIKE).length % 2 === 0) struck = !struck
    const optional =
      groups.raised === undefined
        ? name === "-nil" ||
          /[\p{Sc}✓]/u.test(name) ||
          lineNumbers.has(index) ||
          (name === "-loose" && isBullet(text, index))
        : name.startsWith("⁽") || !isPower(tokens.at(-1), before)
    const folded = UNIT.test(name) ? name : name.normalize("NFKC").toLowerCase()
    // Typed on the line, both a negative power and a mark in brackets read as a sign and a number.
    for (const part of groups.raised === undefined ? [folded] : folded.replace(")", "").split(/(?<=[−(])/)) {
      const token = /^[−(]$/.test(part) ? "-loose" : part
      tokens.push({ text: struck ? `~${token}` : token, before, optional })
    }
  }
  return tokens
}

/** A page as it is in force. */
export const withoutStruck = (markdown: string): string => markdown.replace(STRUCK, "")
