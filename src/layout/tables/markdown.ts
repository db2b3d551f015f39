/** Writes a table as a Markdown pipe table. */
import type { Cell, Table } from "./table.ts"

/** The first row is the header, since Markdown has no table without one. */
export function tableMarkdown(table: Table, cellText: (cell: Cell) => string, fromRight = false): string {
  const rows = table.rows.map((row) => row.map((cell) => escapeCell(cellText(cell))))
  const [header = [], ...body] = fromRight ? rows.map((row) => row.toReversed()) : rows
  return [header, header.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n")
}

/** Backslashes before a pipe are doubled, or they would undo its escape. */
const escapeCell = (text: string): string =>
  text.includes("|") || text.includes("\n") ? text.replaceAll(/(\\*)\|/g, "$1$1\\|").replaceAll("\n", " ") : text
