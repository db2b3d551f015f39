/** Rows as CSV that a spreadsheet opens rightly, and runs nothing from. */
import { stringify } from "csv-stringify/sync"
import { printable } from "../../internal/text.ts"

/** Without it, Excel reads UTF-8 as the system's legacy encoding. */
export const BYTE_ORDER_MARK = "\ufeff"

const STARTS_LIKE_A_FORMULA = /^\s*[=+\-@＝＋－＠]/
const SIGNED_NUMBER = /^[+-](?:\p{Sc}?[.,]?\d(?:[\d.,]|\s(?=\d{3}))*(?:e[+-]?\d+)?\s?[%\p{Sc}]?)?$/iu

/** The library's own `escape_formulas` would turn negative numbers into text too. */
const asCell = (value: string): string => {
  // Typesetting uses a minus sign that a spreadsheet does not read as one.
  const text = printable(value).replace(/^−(?=\p{Sc}?[\d.,]+%?$)/u, "-")
  return STARTS_LIKE_A_FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text
}

/** A list or an object goes in one cell, as JSON. */
export const toCsv = (rows: ReadonlyArray<ReadonlyArray<unknown>>): string =>
  stringify(rows as Array<Array<unknown>>, {
    record_delimiter: "windows",
    // Some locales split at semicolons, and any reader at a bare line feed, where a formula could then start.
    // Gnumeric would guess that a bare apostrophe is the separator.
    quoted_match: /^'|[;\t\n]/,
    cast: { string: asCell, boolean: String },
  })
