/** The words that layout knows. They are English, but for those that number a page. */

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "))

/** Alternatives for a regular expression. */
export const NOTE_NAMES = "(?:other )?(?:sources?|notes?|nb)"
export const PAGE_NAMES = "page|seite|p[aá]gina|p\\."
export const OUT_OF = "of|von|de|di|sur|van|/"

/** A label does not end in one of these. */
export const LINKING_WORDS = "and|or|of|for|to|in|on|the|from|with|by|at"

/** First and last parts that are joined with a hyphen far more often than a word is broken at them. */
export const FIRST_PARTS = setOf(
  "all cross double dual eight five four full half high large long low nine non off one open part real self short single small third three two weighted well year",
)
export const LAST_PARTS = setOf(
  "art aware backed based class defined dependent driven end focused free friendly grade income known level like looking making month old only oriented owned party quality range related scale sized specific sponsored step term time to up weighted wide year",
)
/** What is left of a word such as "high-er" or "part-ner" is not a word of its own. */
export const ENDING =
  /^(?:e[dnrs]|ers|est|ings?|ly|ness|ments?|[ast]+ions?|[ai]ble|i?ty|i?t?ies|ful|less|ners?|n?e?r?ships?|sets?|a?lly|[ae]nces?|(?:i[sz]|ic|ive|fic|low).*)$/
/** Words that are also prefixes, and so say nothing by standing alone elsewhere. */
export const PREFIXES = setOf("over under with them there where some every after counter inter trans through")
/** The small words within a longer compound, as in "one-of-a-kind". */
export const JOINERS = setOf("and by for of on the to")
/** As in "short- and long-term". */
export const CONJUNCTION = /^(?:and|or|und|oder|and\/or)(?: |$)/

/** The spellings in which each ligature occurs and no other of its width does. It stands at the underscore. */
export const LIGATURE_SPELLINGS = Object.entries({
  ffi: /[aeiou]_(?:[cdlrx]|n[aei])/,
  ffl: /[au]_(?:e|u|ing)|\bo_(?:ine|oad)/,
  ff: /(?:\b(?:in)?di|\b[aeo]|su|bu|co|ine|una)_(?:e[cenrst]|or[dt]|air|us|set)|(?:\bo|sta|stu|tari|cli)_s?\b/,
  fi: /\b_(?:r[ems]|n[adei]|g[hu]|eld|l[elmt]|xe|ve|t[nst]|s[ch]|ft|b[er])|i_c|(?<!\b(?:in)?d)i_e[drs]|con_[dgnr]|(?:de|re|in)_n[ei]|de_c|(?:bene|pro)_[clt]|satis_/,
  fl: /_(?:ow|uen|ect|ict)|\b_(?:oo|oa|ex|a[gmstvw]|u[cix]|y[ei]|igh)|[di][en]_a[mt]|brie_y/,
  ti: /[a-z]_(?:ons?\b|onal|v[ei])/,
})
