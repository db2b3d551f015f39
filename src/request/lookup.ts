/**
 * Finds a quote in a page's Markdown. Typography and layout do not count. Whatever changes the meaning does: a sign,
 * a unit's case, a word cut in two, a "not" just outside the quote or inside its ellipsis, or a line through the text.
 */
import { blocksOf } from "../domain/markdown.ts"
import { isNumber, OPERATOR, type Token, tokenize, withoutStruck } from "./quoteTokens.ts"

type TokenList = ReadonlyArray<Token>

export interface ParsedQuote {
  /** The ways to read it. Each is a list of parts that must occur in that order on the page. */
  readonly readings: ReadonlyArray<ReadonlyArray<TokenList>>
  /** It is a printed line, which may start and end at any word. */
  readonly isLine: boolean
}

const ELLIPSIS = /\.{3,}|…/
const HYPHEN_AT_LINE_END = /(?<=[\p{Pd}\u00ad])\r?\n */gu
/** Shorter parts, or more of them, could be found by chance. In bytes, so that a few Chinese characters will do. */
const SHORTEST_PART = 8
const MOST_PARTS = 4
/** In tokens: the most that an ellipsis stands for. */
const LONGEST_GAP = 80

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/))
/** The `t` is that of "can't" and "won't". */
const NEGATIONS = wordSet(`not no never non cannot t neither nor without nicht kein keine keinen ohne ne pas sans jamais
  sin nunca não sem niet geen не нет без لا لم لن ليس غير לא אין 不 未 没 沒 无 無`)
/** Other words that an ellipsis may not stand for. */
const QUALIFIERS =
  wordSet(`except unless only if until none nothing nobody hardly rarely unable unlikely fail fails failed
  refuse refuses refused deny denies denied`)
const SCALES =
  wordSet(`% ‰ + percent thousand million billion trillion millions billions bn mn mio mrd millionen milliarden
  milliards millones lakh crore 万 亿 億`)
const NUMBER_JOINTS = wordSet("-range -loose / ⁄ :")

const SIGN = new RegExp(String.raw`^(?:-[mrl]|[\/:▲△▼▽]|${OPERATOR})`, "v")

const isSign = ({ text }: Token): boolean => SIGN.test(text)
const isWord = (token: Token | undefined): boolean => /^~?\p{L}/u.test(token?.text ?? "")
const byteLength = (part: TokenList): number => Buffer.byteLength(part.map(({ text }) => text).join(""))

/** Whether a hyphen is all that separates the word at `at` from the one before, so that they may be written as one. */
const isHyphenated = (tokens: TokenList, at: number): boolean =>
  isWord(tokens[at - 1]) &&
  isWord(tokens[at]) &&
  // English keeps the hyphen after "re" just where it matters: re-sign, re-cover.
  (tokens[at - 1]?.text === "re" ? /^-\s+$/ : /^-\s*$/).test(tokens[at]?.before ?? "")

/** Whether a quote that ended before `at`, or started there, would say something else than the page. */
const isCutBadly = (page: TokenList, at: number, side: "start" | "end"): boolean => {
  let [last, next] = [at - 1, at]
  while (page[last]?.optional) last--
  while (page[next]?.optional) next++
  const [left, right] = [page[last], page[next]]
  if (left === undefined || right === undefined) return false
  // A power belongs to its base.
  if (right.isRaised) return true
  const between = page
    .slice(last + 1, next + 1)
    .map(({ before }) => before)
    .join("")
  // One number, as are "1 234" and "1'234".
  if (/^\d{1,3}[ '’]\d{3}(?!\d)/.test(left.text + between + right.text)) return true
  // One word, as are "non-toxic", "BBB+", "F-16", "can't" and "5k".
  if (between === "" && /^(?:\+|-|-minus)$/.test(right.text)) return true
  if (/^-\n?$/.test(between) || (left.text === "non" && between === "—")) return true
  if (right.text === "t" && /^['’]$/.test(between)) return true
  if (between === "" && next === last + 1 && /^(?:[\d.,]+|[a-z]{1,2}) [a-z\d]/i.test(`${left.text} ${right.text}`))
    return true
  if (!/^ *$/.test(between)) return false
  if (isNumber(left) && NUMBER_JOINTS.has(right.text) && between.length < 2) return true
  // A word may stand between a negation and what it denies: "no longer valid", "not yet approved".
  const isDenied = NEGATIONS.has(left.text) || (left.before === " " && NEGATIONS.has(page[last - 1]?.text ?? ""))
  if (side === "start") return isDenied || (isSign(left) && (isNumber(right) || isSign(right)))
  return isNumber(left) ? SCALES.has(right.text) : right.text === "not" || right.text === "never"
}

/** A dash that is set apart on both sides may be any kind of dash. */
const areAlike = (onPage: string, quoted: string): boolean =>
  onPage === quoted || (onPage[0] === "-" && quoted[0] === "-" && (onPage === "-loose" || quoted === "-loose"))

/** Where `part` ends if the page has it from `start` on; otherwise -1. */
const endOf = (page: TokenList, start: number, part: TokenList): number => {
  let at = start
  for (let next = 0; next < part.length;) {
    const token = page[at++]
    let [onPage, quoted] = [token?.text ?? "", part[next]?.text ?? ""]
    if (token?.optional && next > 0 && !areAlike(onPage, quoted)) continue
    next++
    while (!areAlike(onPage, quoted)) {
      if (quoted.startsWith(onPage) && isHyphenated(page, at)) onPage += page[at++]?.text
      else if (onPage.startsWith(quoted) && isHyphenated(part, next)) quoted += part[next++]?.text
      else return -1
    }
  }
  return at
}

const startsSentence = (page: TokenList, at: number): boolean => {
  const token = page[at]
  return token === undefined || /\n|[。！？]|[.!?;]\S*\s/.test(token.before)
}

/** Whether an ellipsis may stand for the tokens from `from` up to `to`, where `next` is the part that follows it. */
const isFairGap = (page: TokenList, from: number, to: number, next: TokenList): boolean => {
  const gap = page.slice(from, to)
  const breaks = Array.from({ length: to - from + 1 }, (_, step) => from + step).filter((at) =>
    startsSentence(page, at),
  )
  const inTable = page.slice(from, to + 1).some(({ before }) => / \|| {2}/.test(before))
  // Parts of two sentences or rows must not read as one.
  if (breaks.length > 0) return breaks[0] === from && (!inTable || breaks.at(-1) === to)
  if (gap.some(({ text }) => NEGATIONS.has(text) || QUALIFIERS.has(text))) return false
  // A number may not take the place of one that is left out, unless the two are in one row.
  return !next.some(isNumber) || !gap.some(isNumber) || (inTable && !gap.some(isWord))
}

/** Each part is looked for only after the places where those before it can end. */
const stands = (page: TokenList, parts: ReadonlyArray<TokenList>, isLine: boolean): boolean => {
  let ends: Array<number> | undefined
  for (const part of parts) {
    const before = ends && new Set(ends)
    ends = []
    for (let start = 0; start < page.length; start++) {
      const end = endOf(page, start, part)
      if (end < 0 || (!isLine && (isCutBadly(page, start, "start") || isCutBadly(page, end, "end")))) continue
      const follows = (_: unknown, gap: number): boolean =>
        !!before?.has(start - gap) && isFairGap(page, start - gap, start, part)
      if (before === undefined || Array.from({ length: LONGEST_GAP + 1 }).some(follows)) ends.push(end)
    }
    if (ends.length === 0) return false
  }
  return true
}

/** An ellipsis may be the page's own, and a hyphen at the end of a line may be a minus sign. */
export const parseQuote = (quote: string, isLine = false): ParsedQuote => ({
  isLine,
  readings: [...new Set([quote, quote.replace(HYPHEN_AT_LINE_END, "")])].flatMap((text) => {
    const whole = tokenize(text)
    const parts = text
      .split(ELLIPSIS)
      .map(tokenize)
      .filter((part) => part.length > 0)
    const isElided =
      parts.length > 1 && parts.length <= MOST_PARTS && parts.every((part) => byteLength(part) >= SHORTEST_PART)
    return whole.length === 0 ? [] : isElided ? [[whole], parts] : [[whole]]
  }),
})

/** Each line of a quote as a quote of its own. A line that ends in a hyphen goes on in the next. */
export const parseLines = (quote: string): ReadonlyArray<ParsedQuote> =>
  quote
    .replace(HYPHEN_AT_LINE_END, "")
    .split("\n")
    .map((line) => parseQuote(line, true))
    .filter(({ readings }) => readings.length > 0)

/** Whether a quote is long enough to seek on other pages. One or two words occur by chance in any long file. */
export const isDistinctive = ({ readings }: ParsedQuote): boolean =>
  readings.flat().some((part) => byteLength(part) >= 12)

/** Tells whether a text says what a quote does. */
export const finderIn = (markdown: string): ((quote: ParsedQuote) => boolean) => {
  const versions = [...new Set([markdown, withoutStruck(markdown)])].map(tokenize)
  return ({ readings, isLine }) => readings.some((parts) => versions.some((page) => stands(page, parts, isLine)))
}

/** The most blocks, such as footnotes, footers and headers, that may interrupt a sentence at each side of a page break. */
const MARGIN_BLOCKS = 4
/** How many blocks of each side are looked at. */
const JOINED_BLOCKS = 3

/** The ways that one page's text may run on into the next. */
export const continuationsOf = (first: string, second: string): ReadonlyArray<string> => {
  const sides = (blocks: ReadonlyArray<string>): Array<Array<string>> =>
    blocks.slice(0, MARGIN_BLOCKS + 1).map((_, skipped) => blocks.slice(skipped, skipped + JOINED_BLOCKS))
  const [ends = [], starts = []] = [first, second].map((page) => blocksOf(page).map(({ source }) => source))
  return sides(ends.toReversed()).flatMap((end) =>
    sides(starts).map((start) => `${end.toReversed().join("\n\n")} ${start.join("\n\n")}`),
  )
}
