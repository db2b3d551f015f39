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
  readonly isRaised: boolean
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
/** Signs that say something of the number after them, as in ≈5 and √5. An equals sign, a bullet or a bar does not. */
export const OPERATOR = String.raw`[\p{Sm}--[=~\|←→↔⇒⇔∙⋅∗]]`
const TOKEN = new RegExp(
  [
    NUMBER,
    // Boxes and ticks, arrows that give a number its direction, and the sign of a grade such as BBB-.
    String.raw`[☐☒✓✗]|[▲△▼▽↑↓](?= ?\p{Nd})|(?<=\p{Lu})[+\-](?=$|[ \|.,;\)])`,
    `(?<raised>${RAISED}+)`,
    String.raw`(?<dash>[\-—](?=[ \|]*\.?\p{Nd}))`,
    String.raw`[%‰<>≤≥≠≈±∓×÷\p{Sc}]|${OPERATOR}(?= ?[\-+]?\p{Sc}?\.?\p{Nd})|(?<=\p{Nd})(?:\+|[\/:⁄](?=\p{Nd}))`,
    UNSPACED.source,
    String.raw`[[\p{L}\p{M}]--${UNSPACED.source}--${RAISED}]+`,
  ].join("|"),
  "gv",
)
/** Case tells units apart: mT from MT, nm from Nm, and Mb from MB. Some are units only after a number. */
const PREFIXED_UNIT =
  /^(?!(?:th|pm|ms)$)[pnμmckgt](?:[abcfghjklmnstvwω]|ah|wh|bar|va|hz|pa|sv|ev|bps|bit|gy|bq|ci|mol|eq)$/i
const PLAIN_UNIT = /^(?:[bcfghjklmnstvw]|ms|cal|rad)$/i
/** Other ways to write a box, a tick or a comparison. */
const SPELLINGS: ReadonlyArray<readonly [RegExp, string]> = [
  [/\[ \]/g, "☐"],
  [/\[x\]|☑/gi, "☒"],
  [/✔/g, "✓"],
  [/✘/g, "✗"],
  [/<=|[⩽≦]/g, "≤"],
  [/>=|[⩾≧]/g, "≥"],
  [/!=/g, "≠"],
  [/\+\/?-/g, "±"],
  [/(?<=\p{Nd}%?)[~∼](?=\p{Nd})/gu, "-"],
  [/[~∼≃≅]/g, "≈"],
]
const STRUCK = /~~(?=\S)((?:.|\n(?!\n))+?)~~/g
/** Stands at each end of struck text. It cannot be confused with a PDF's own text, which has no control codes. */
const STRIKE = "\u0001"

/** `10^-6` as `10⁻⁶`. */
const raised = (power: string): string =>
  power.slice(1).replace(/./g, (sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".charAt("-0123456789".indexOf(sign)))

const normalised = (markdown: string): string => {
  const plain = plainText(markdown)
    .replace(NOT_RAISED, (run) => run.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC"))
    .replace(/\u00ad\s*/g, "")
    .replace(SILENT, "")
    .replace(/(?<=\p{L})–(?!\p{Nd})/gu, "—")
    .replace(/(?!—)[\p{Pd}−]/gu, "-")
    .replace(/(?<=\p{L}-)\r?\n(?=\p{Nd})/gu, "")
    .replace(/\^-?\d+/g, raised)
    .replace(STRUCK, `${STRIKE}$1${STRIKE}`)
  return SPELLINGS.reduce((text, [pattern, sign]) => text.replace(pattern, sign), plain)
    .replace(CURRENCY_IN_SIGN, "$3$1$2")
    .replace(BRACKETED, " -$1$2 ")
    .replace(TRAILING_MINUS, " -$1")
}

/** Nothing for a long dash after a word, which is a pause. A short one there may be a minus, as in USD-5. */
const dashName = (text: string, at: number): string | undefined => {
  const [before = "", after = ""] = [text[at - 1], text[at + 1]]
  if (text[at] === "—" && /\p{L}/u.test(before) && !UNSPACED.test(before)) return undefined
  if (/^ *\|/.test(text.slice(at + 1, at + 4))) return "-nil"
  if (after === " ") return "-loose"
  return /[\p{Nd}%]/u.test(before) ? "-range" : "-minus"
}

export const isNumber = (token: Token | undefined): boolean => /^\.?\p{Nd}/u.test(token?.text ?? "")

/** The mark at the start of a footnote. */
const NOTE_START = new RegExp(String.raw`^(?:${RAISED}+|\d{1,3}(?= \p{Lu}))`, "gmv")
/** What takes a power and hardly a footnote: a short number, a symbol or a bracketed sum, as in 10³, m² and (1+r)². */
const BASE = /(?:(?<![\p{L}\p{Nd}]|\d[.,])(?:\d\d?|[a-z]{1,2})|\d[a-z]{1,2}|[+-] ?\w{1,2}\))$/iu
/** What may be a power or a note: a mark other than ¹ on a number that is no year, or a unit as in 5 inch². */
const POWER_OR_NOTE = new RegExp(
  String.raw`(?:\p{Nd}(?<!\b(?:19|20)\d\d)(?!¹$)${RAISED}+|(?:\p{Nd} ?|\/)\p{L}+[²³])$`,
  "v",
)

/** Whether raised signs only point to a note. Where they could be a power, the page must have that note. */
const isNoteMark = (mark: string, lead: string, notes: ReadonlySet<string>): boolean => {
  if (mark.startsWith("⁽")) return true
  if (BASE.test(lead) || /^[⁺⁻]|[⁺⁻]$/.test(mark)) return false
  return !POWER_OR_NOTE.test(lead + mark) || notes.has(mark.normalize("NFKC"))
}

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
export const tokenize = (markdown: string): Array<Token> => {
  const text = normalised(markdown)
  const lineNumbers = lineNumbersIn(text)
  const notes = new Set(text.match(NOTE_START)?.map((mark) => mark.normalize("NFKC")))
  const tokens: Array<Token> = []
  let [end, struck] = [0, false]
  for (const { 0: found, index, groups = {} } of text.matchAll(TOKEN)) {
    const name = groups.dash === undefined ? found : dashName(text, index)
    if (name === undefined) continue
    const before = text.slice(end, index)
    end = index + found.length
    if (before.split(STRIKE).length % 2 === 0) struck = !struck
    const isRaised = groups.raised !== undefined
    const last = tokens.at(-1)
    const optional = isRaised
      ? isNoteMark(name, text.slice(Math.max(0, index - 30), index), notes)
      : name === "-nil" ||
        /[\p{Sc}✓]/u.test(name) ||
        lineNumbers.has(index) ||
        (name === "-loose" && isBullet(text, index))
    const isDecade = before === "" && /^(?:19|20)\d0s$/i.test(`${last?.text}${name}`)
    const followsNumber = isNumber(last) && /^ ?$/.test(before) && !isDecade
    const isUnit = PREFIXED_UNIT.test(name) || (followsNumber && PLAIN_UNIT.test(name))
    const folded = isUnit ? name : name.normalize("NFKC").toLowerCase()
    // Typed on the line, both a negative power and a mark in brackets read as a sign and a number.
    for (const part of isRaised ? folded.replace(")", "").split(/(?<=[−(])/) : [folded]) {
      const token = /^[−(]$/.test(part) ? "-loose" : part
      tokens.push({ text: struck ? `~${token}` : token, before, optional, isRaised })
    }
  }
  return tokens
}

/** A page without the text that is struck out. */
export const withoutStruck = (markdown: string): string => markdown.replace(STRUCK, "")
