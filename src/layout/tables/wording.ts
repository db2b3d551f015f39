/** What a short text says about its place in a table. */

const NUMBER = /^[^\p{L}\p{N}]*\p{N}\P{L}*(?:\p{L}{1,2}\P{L}*)?$/u
const NO_VALUE = /^[\p{Sc}( ]*(?:[\p{Pd}−.:*†‡#…•×✓✔☐☑☒]+|n\.?\/?[adms]\.?|x)[%) ]*$/iu
const PERIOD = /^(?:19|20)\d\d(?:\s?[\p{Pd}/]\s?\d{2,4})?(?:\s?\(\w\)|[^\p{L}\p{Nd}%]*)$/u
const MARKER = /^(?:[^\p{L}\p{Nd}]{1,3}|\(?(?:\d{1,3}|\p{L}|[ivx]{2,4})[.)]|\d{1,2}-|\[\d{1,3}\]|o)$/iu
const CAPTION =
  /^(?:tab(?:le|leau|elle|la|ela)?|exhibit|fig(?:ure)?|chart|表|图|표)\.?\s*[A-Z]{0,3}[\p{Pd}.]?(?:\d|[IVX]+\b)/iu
const OPEN_END = /(?:[,&/=×]|\p{L}[-\u00ad]|\s(?:and|or|of|for|to|in|on|the|from|with|by|at))$/u
/** No figure is longer, and the limit keeps the patterns quick. */
const MAX_FIGURE_LENGTH = 40

export const isNumber = (text: string): boolean => text.length <= MAX_FIGURE_LENGTH && NUMBER.test(text)

/** A number, or a mark that stands for a missing one. */
export const isFigure = (text: string): boolean =>
  text.length <= MAX_FIGURE_LENGTH && (NUMBER.test(text) || NO_VALUE.test(text))

/** A number that is complete, unlike a date's day before its year. */
export const endsNumber = (text: string): boolean => !text.endsWith(",") && isNumber(text)

export const areTwoNumbers = (before: string, text: string): boolean => endsNumber(before) && isNumber(text)

/** A year or a range of years: a figure that heads a column as often as it fills one. */
export const isPeriod = (text: string): boolean => PERIOD.test(text)

/** A bullet, or the number or letter of a list item or footnote. */
export const isMarker = (text: string): boolean => MARKER.test(text)

export const isBracketed = (text: string): boolean => /^[([]/.test(text)

export const isBullet = (text: string): boolean => /^[•◦▪■□●○►▶➢❖·\p{Co}]$/u.test(text)

export const isTickBox = (text: string): boolean => text === "☐" || text === "☑" || text === "☒"

export const isDash = (text: string): boolean => /^\p{Pd}$/u.test(text)

export const isCurrency = (text: string): boolean => /^\(?\p{Sc}\(?$/u.test(text)

/** A sign that belongs to the figure after it, however far away that is. */
export const leadsFigure = (text: string): boolean => isCurrency(text) || /^[(<>≤≥±]$/.test(text)

/** A sign that belongs to the figure before it. */
export const trailsFigure = (text: string): boolean => /^(?:\)%?|%\)?|±)$/.test(text)

/** A rule made of typed characters. */
export const isTypedRule = (text: string): boolean =>
  text.length >= 4 && text.charCodeAt(1) === text.charCodeAt(2) && /^[-=─━═—+]+$/.test(text)

export const startsLower = (text: string): boolean => /^[(“"]?\p{Ll}/u.test(text)

export const startsUpper = (text: string): boolean => /^\p{Lu}/u.test(text)

/** Whether a text cannot end where it does. */
export const endsOpen = (text: string): boolean => OPEN_END.test(text)

/** A quick test of a first word, which every caption and note passes. */
export const mayOpenAside = (word: string): boolean => /^(?:tab|exh|fig|cha|[表图표]|other|sou|not|nb)/i.test(word)

export const isCaption = (text: string): boolean => CAPTION.test(text)

export const isTableCaption = (text: string): boolean => isCaption(text) && /^[t表표]/iu.test(text)

export const isNote = (text: string): boolean => /^(?:other )?(?:sources?|notes?|nb)\s?[:.]/i.test(text)

export const hasMathematics = (text: string): boolean => /[=∑∫∏√∂∈⎛-⎭{}]/u.test(text)

/** A prompt, a typed drawing's upright, or signs paired as only programs pair them. */
export const hasCode = (text: string): boolean => />>>|\||::|==|[[(]\[|\][\]),]|\(\)/.test(text)

/** A line of a program: it has a comment, a directive or a quoted key, or ends a statement. */
export const isStatement = (line: string): boolean => /(?:^| )\/[/*] |^#[a-z]{2}|^"[^"]+":|[;{]$/.test(line)
