/** The checks of `facts.jsonl` and `hard.jsonl`: each says one thing about what `read` gives for a page. */
import { headingsIn, plain, tablesIn } from "./markdown.ts"

export type Check = {
  readonly file: string
  readonly kind: string
  readonly page?: number
  readonly password?: string
  /** A picture of the page passes too. */
  readonly or_image?: boolean
} & (
  | { readonly type: "present" | "absent" | "heading" | "not_heading"; readonly text: string }
  | { readonly type: "order"; readonly before: string; readonly after: string }
  | { readonly type: "matches"; readonly regex: string }
  | { readonly type: "cell"; readonly text: string; readonly row: string; readonly column: string }
  | { readonly type: "needs_image" | "required_image" | "no_image" }
  | { readonly type: "pages"; readonly count: number }
  | { readonly type: "error"; readonly code: keyof typeof ERRORS }
)

/** The page that a check names, or the tag of the error that reading it gave. */
export type Reading = { readonly markdown: string; readonly picture: string; readonly pageCount: number } | string

const ERRORS = { invalid_pdf: "InvalidPdf", password_required: "PasswordRequired" }

const holds = (text: string | undefined, part: string): boolean => plain(text ?? "").includes(plain(part))

const hasCell = (markdown: string, { text, row, column }: Extract<Check, { type: "cell" }>): boolean => {
  for (const rows of tablesIn(markdown))
    for (const [y, cells] of rows.entries())
      for (const [x, cell] of cells.entries()) {
        if (!holds(cell, text) || !cells.slice(0, x).some((label) => holds(label, row))) continue
        if (rows.slice(0, y).some((above) => holds(above[x], column))) return true
      }
  return false
}

export const hasPicture = (reading: Reading): boolean => typeof reading !== "string" && reading.picture !== "none"

export const passes = (check: Check, reading: Reading): boolean => {
  if (check.type === "error") return reading === ERRORS[check.code]
  if (typeof reading === "string") return false
  if (check.or_image && hasPicture(reading)) return true
  const { markdown } = reading
  switch (check.type) {
    case "present":
    case "absent":
      return holds(markdown, check.text) === (check.type === "present")
    case "heading":
    case "not_heading":
      return headingsIn(markdown).some((line) => holds(line, check.text)) === (check.type === "heading")
    case "order": {
      const [before = -1, after = -1] = [check.before, check.after].map((text) => plain(markdown).indexOf(plain(text)))
      return before >= 0 && before < after
    }
    case "matches":
      return new RegExp(check.regex).test(markdown)
    case "cell":
      return hasCell(markdown, check)
    case "needs_image":
    case "no_image":
      return hasPicture(reading) === (check.type === "needs_image")
    case "required_image":
      return reading.picture === "required"
    case "pages":
      return reading.pageCount === check.count
  }
}
