/** Reads our Markdown back, as the checks need it. */

/** The text without Markdown's own marks, and with one space between words. */
export const plain = (markdown: string): string =>
  markdown
    .normalize("NFKC")
    .replaceAll(/\||<br ?\/?>/g, " ")
    .replaceAll(/[#*\\_`]/g, "")
    .split(/\s+/)
    .filter(Boolean)
    .join(" ")

export type Rows = ReadonlyArray<ReadonlyArray<string>>

const isDivider = (cells: ReadonlyArray<string>): boolean => cells.every((cell) => /^ *:?-+:? *$/.test(cell))

/** The cells of each pipe table, without the line under its header. */
export const tablesIn = (markdown: string): Array<Rows> => {
  const tables: Array<Array<Array<string>>> = []
  let isInTable = false
  for (const line of markdown.split("\n")) {
    const cells = line.startsWith("|") ? line.split(/(?<!\\)\|/).slice(1, -1) : undefined
    if (cells && !isInTable) tables.push([])
    if (cells && !isDivider(cells)) tables.at(-1)?.push(cells)
    isInTable = cells !== undefined
  }
  return tables
}

export const headingsIn = (markdown: string): Array<string> =>
  markdown.split("\n").filter((line) => /^#{1,6} /.test(line))
