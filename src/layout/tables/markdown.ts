/** Writes a table as a Markdown pipe table. */
import { type Cell, headerOf, SAME_AS_ABOVE, SAME_AS_LEFT, type Table } from "./table.ts"

/** The first row is the header, since Markdown has no table without one. */
export function tableMarkdown(table: Table, cellText: (cell: Cell) => string, fromRight = false): string {
  const tiers = table.rows.some((row) => row.includes(SAME_AS_LEFT)) ? Math.max(1, headerOf(table).length) : 0
  const rows = table.rows.map((row, index) => {
    let text = ""
    return row.map((cell) => {
      if (cell === SAME_AS_ABOVE) return index < tiers ? "" : "↑"
      if (cell === SAME_AS_LEFT) return index < tiers ? text : fromRight ? "→" : "←"
      return (text = escapeCell(cellText(cell)))
    })
  })
  const [header = [], ...body] = fromRight ? rows.map((row) => row.toReversed()) : rows
  return [header, header.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n")
}

/** Backslashes before a pipe are doubled, or they would undo its escape. */
const escapeCell = (text: string): string =>
  text.includes("|") || text.includes("\n") ? text.replaceAll(/(\\*)\|/g, "$1$1\\|").replaceAll("\n", " ") : text
