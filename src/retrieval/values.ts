/** The kind of value that a question asks for, and how a page prints one. */

const NOT_A_YEAR = String.raw`\b(?!(?:19|20)\d\d\b)`
/** An index or a citation prints its page numbers after a comma, as in "ferries, 112–115". */
const NOT_A_PAGE = "(?<!, |–)"
const MONTH = String.raw`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

/** The first kind that is asked for is taken, so the narrower ones come first. */
const KINDS: Record<string, { readonly asked: RegExp; readonly printed: RegExp }> = {
  link: { asked: /\b(?:e-?mail|web ?site|url)\b/i, printed: /\w@\w|www\.|https?:/ },
  percentage: { asked: /\b(?:percent\w*|proportion|rate|what share)\b/i, printed: /\d ?(?:%|percent)/ },
  measure: {
    asked: /\b(?:how (?:long|far|fast|heavy|soon|often)|length|weight|duration|time|speed|distance|temperature)\b/i,
    printed:
      /\d ?(?:°|(?:[kcm]?m|k?g|lbs?|ft|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|weeks?|months?|years?)\b)|since \d/i,
  },
  number: {
    asked: /\b(?:how (?:many|much|big|large|high)|amount|total|number of|(?:head)?count|size of)\b/i,
    printed: new RegExp(
      String.raw`[$€£] ?\d|\d [mb]illion|${NOT_A_PAGE}${NOT_A_YEAR}\d[\d,]{2}|[a-z] ${NOT_A_YEAR}\d[\d.]* [a-z]|\| \(?\d+\.\d`,
    ),
  },
  date: {
    asked: /^when\b|\bdate\b/i,
    printed: new RegExp(String.raw`${MONTH} \d|\d{4}-\d\d-\d\d|\d[/.]\d\d?[/.]\d\d`, "i"),
  },
  version: { asked: /\bversion\b/i, printed: /\d\.\d/ },
  person: { asked: /\b(?:whom?|name of)\b/i, printed: /\b[A-Z][a-z]+ [A-Z]\. [A-Z]|\/s\/|\b(?:M[rs]|Dr)\. / },
}

/** What finds such a value in a passage. */
export const valueAskedBy = (prompt: string): RegExp | undefined =>
  Object.values(KINDS).find(({ asked }) => asked.test(prompt))?.printed
