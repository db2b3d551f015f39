/** What a short text says about its place on a page. */
import { designationOf, isCaption } from "../domain/designations.ts"
import { mapPairs, median, share } from "../internal/collections.ts"
import { startsInLowerCase } from "./scripts.ts"
import { LINKING_WORDS, NOTE_NAMES } from "./wordLists.ts"

const NUMBER = /^[^\p{L}\p{N}]*\p{N}\P{L}*(?:\p{L}{1,2}\P{L}*)?$/u
const NO_VALUE = /^[\p{Sc}( ]*(?:[\p{Pd}−.:*†‡#…•×✓✔☐☑☒]+|n\.?\/?[adms]\.?|x|\[[x ]\])[%) ]*$/iu
const PERIOD = /^(?:19|20)\d\d(?:\s?(?:[\p{Pd}/]|vs?\.?)\s?\d{2,4})?(?:\s?\(\w\)|[^\p{L}\p{Nd}%]*)$/u
const NOTE = new RegExp(`^${NOTE_NAMES}\\s?[:.]`, "i")
const OPEN_END = new RegExp(`(?:[,&/=×]|\\p{L}[-\\u00ad]|\\s(?:${LINKING_WORDS}))$`, "iu")
/** No figure is longer, and the limit keeps the patterns quick. */
const MAX_FIGURE_LENGTH = 40

export const isNumber = (text: string): boolean => text.length <= MAX_FIGURE_LENGTH && NUMBER.test(text)

/** A number, or a mark that stands for a missing one. */
export const isNumeric = (text: string): boolean =>
  text.length <= MAX_FIGURE_LENGTH && (NUMBER.test(text) || NO_VALUE.test(text))

/** Unlike a count, a rank or a page number. */
export const isMeasured = (text: string): boolean => /\d[.,]\d|[%\p{Sc}]/u.test(text)

/** A number that is complete, unlike a date's day before its year. */
export const endsNumber = (text: string): boolean => !text.endsWith(",") && isNumber(text)

export const areTwoNumbers = (before: string, text: string): boolean => endsNumber(before) && isNumber(text)

/** A year or a range of years: a figure that heads a column as often as it fills one. */
export const isPeriod = (text: string): boolean => PERIOD.test(text)

export const isBracketed = (text: string): boolean => /^[([]/.test(text)

export const isTickBox = (text: string): boolean => /^(?:[☐☑☒]|\[[x ]\])$/.test(text)

export const isDash = (text: string): boolean => /^\p{Pd}$/u.test(text)

export const isCurrency = (text: string): boolean => /^\(?\p{Sc}\(?$/u.test(text)

/** A sign that belongs to the figure after it, however far away that is. */
export const leadsFigure = (text: string): boolean => /^(?:\(?\p{Sc}\(?|[(<>≤≥±])$/u.test(text)

/** A sign that belongs to the figure before it. */
export const trailsFigure = (text: string): boolean => /^(?:\)%?|%\)?|±)$/.test(text)

/** A rule made of typed characters. */
export const isTypedRule = (text: string): boolean =>
  text.charCodeAt(1) === text.charCodeAt(2) && /^[-=─━═—+]{4}[-=─━═—+ ]*$/.test(text)

/** It starts in lower case, perhaps after a bracket or a quotation mark. */
export const opensMidSentence = (text: string): boolean => startsInLowerCase(/^[(“"]/.test(text) ? text.slice(1) : text)

/** Whether a text cannot end where it does. */
export const endsOpen = (text: string): boolean => OPEN_END.test(text.slice(-6))

export const isTableCaption = (text: string): boolean => designationOf(text, true)?.kind === "table"

/** A caption, a note or a source, which is no part of the table beside it. */
export const opensAside = (text: string): boolean => NOTE.test(text) || isCaption(text)

const MIN_TICKS = 3
const EVEN_STEPS = 0.7

/** Whether half of a chart's labels are numbers that fall by equal steps. */
export function isScale(texts: ReadonlyArray<string>): boolean {
  const ticks = texts
    .filter((text) => /^[-−–(]?\p{Sc}?[-−–(]?[\d,. ]+[%)]*$/u.test(text))
    .map((text) => Number(text.replace(/[−–(]/, "-").replaceAll(/[^\d.-]/g, "")))
  if (ticks.length < Math.max(MIN_TICKS, texts.length / 2)) return false
  const steps = mapPairs(ticks, (upper, lower) => upper - lower)
  const step = median(steps)
  return share(steps, (each) => Math.abs(each - step) < step / 100) > EVEN_STEPS
}
