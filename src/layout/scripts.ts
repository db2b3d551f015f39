/** What layout needs to know about writing systems. */

const UNSPACED = /[\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff9f\u{20000}-\u{3ffff}]/u
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/

/** Whether there is any Chinese or Japanese, which put no spaces between words. */
export const hasUnspaced = (text: string): boolean => UNSPACED.test(text)

export const hasRightToLeft = (text: string): boolean => RIGHT_TO_LEFT.test(text)

export const startsInLowerCase = (text: string): boolean => text.charAt(0) !== text.charAt(0).toUpperCase()

export const startsInUpperCase = (text: string): boolean => text.charAt(0) !== text.charAt(0).toLowerCase()

export const endsSentence = (text: string): boolean => /[.!?:。！？：؟]["'”’)\]」』）]*[⁰¹²³⁴-⁹]*$/.test(text.slice(-8))

/** Whether right-to-left letters outnumber the others. */
export const isRightToLeft = (text: string): boolean => {
  if (!hasRightToLeft(text)) return false
  const letters = text.match(/\p{L}/gu) ?? []
  return letters.filter(hasRightToLeft).length * 2 >= letters.length
}
