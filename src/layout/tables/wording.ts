/** What a short text says about its place in a table. */

const NUMBER = /^[^\p{L}\p{N}]*\p{N}[^\p{L}]*(?:\p{L}{1,2}[^\p{L}]*)?$/u
const NO_VALUE = /^(?:[\p{Pd}−.:*†‡#…•×✓✔$%() ]+|n\.?\/?[adms]\.?|x)$/iu
const PERIOD = /^(?:19|20)\d\d(?:\s?[\p{Pd}/]\s?\d{2,4})?(?:\s?\(\w\)|[^\p{L}\p{Nd}%]*)$/u

export const isNumber = (text: string): boolean => NUMBER.test(text)

/** A number, or a mark that stands for a missing one. */
export const isFigure = (text: string): boolean => NUMBER.test(text) || NO_VALUE.test(text)

/** A year or a range of years: a figure that heads a column as often as it fills one. */
export const isPeriod = (text: string): boolean => PERIOD.test(text)

/** A bullet, or the number or letter of a list item or footnote. */
export const isMarker = (text: string): boolean =>
  /^(?:[^\p{L}\p{Nd}]{1,3}|\(?(?:\d{1,3}|\p{L}|[ivx]{2,4})[.)]|\[\d{1,3}\]|o)$/iu.test(text)

export const isBullet = (text: string): boolean => /^[•◦▪■□●○►▶➢❖·\p{Co}]$/u.test(text)

/** A sign that accounts set apart from the figure after it. */
export const leadsFigure = (text: string): boolean => /^\(?\p{Sc}\(?$|^[(<>≤≥±]$/u.test(text)

/** A sign that accounts set apart from the figure before it. */
export const trailsFigure = (text: string): boolean => /^(?:\)%?|%\)?|±)$/.test(text)

/** A rule made of typed characters. */
export const isTypedRule = (text: string): boolean => text.length >= 6 && /^[-_=─━═—+]+$/.test(text)

export const startsLower = (text: string): boolean => /^[(“"]?\p{Ll}/u.test(text)

export const endsOpen = (text: string): boolean =>
  /(?:[,&/]|\p{L}[-\u00ad]|\s(?:and|or|of|for|to|in|on|the|from|with|by|at))$/u.test(text)

export const isCaption = (text: string): boolean =>
  /^(?:tab(?:le|leau|elle|la|ela)?|exhibit|fig(?:ure)?|chart|schedule|表|图|표)\.?\s*[A-Z]{0,3}[\p{Pd}.]?(?:\d|[IVX]+\b)/iu.test(
    text,
  )

export const isNote = (text: string): boolean => /^(?:other )?(?:sources?|notes?|nb)\s?[:.]/i.test(text)
