/** The tables of some pages as data: each with a header of one row, and joined where it runs on to the next page. */
import { isCaption } from "./designations.ts"
import { type Block, blocksOf, type Table as MarkdownTable } from "./markdown.ts"
import type { Page } from "./page.ts"
import * as PageRanges from "./pageRanges.ts"

type Row = ReadonlyArray<string>

export interface Table {
  /** In the `pages` grammar. */
  readonly pages: string
  /** Empty when it has none. */
  readonly caption: string
  /** A string for each column. Tiers are joined by a space, as in "2024 Revenue". */
  readonly header: Row
  readonly rows: ReadonlyArray<Row>
  /** Some of it came from OCR, so it may hold misread characters. */
  readonly ocr?: true
  /** The layout doubts that it put each figure in its row and column. */
  readonly unsure?: true
}

interface Grid {
  readonly header: Row
  readonly rows: ReadonlyArray<Row>
}

/** How the Markdown marks a cell that is merged with its neighbour. */
const [FROM_LEFT, FROM_ABOVE] = ["←", "↑"]
const LONGEST_CAPTION = 200
/** How many blocks at the top and bottom of a page may be a running head or foot. */
const MARGIN_BLOCKS = 4
const CONTINUED = /\bcont(?:inued|['’]d|\.)|\bfortsetzung|\(suite\)|\bcontinuaci[oó]n|[续續続]表/i

/** A year, a date or a period such as "1Q24" is not a figure, since it can head a column. */
const isFigure = (cell: string): boolean =>
  /^\P{L}*\d/u.test(cell) && !/\p{L}{2}|\d[QH]|^(?:19|20)\d\d\b|^\d\d?[./]\d\d?[./]\d{2,4}$/u.test(cell)

const saysContinued = (text: string): boolean => text.length <= LONGEST_CAPTION && CONTINUED.test(text)

/** For comparing running heads. A caption or a short title such as "Week 3" keeps its number, which tells tables apart. */
const withoutPageNumber = (text: string): string =>
  isCaption(text) || !/\bpage\b|\p{L}\s+\p{L}/iu.test(text)
    ? text
    : text.replace(/^\d{1,3}\b|\b\d{1,3}(?: ?(?:of|\/) ?\d+)?$/g, "").trim()

const unmerged = (rows: ReadonlyArray<Row>): Array<Row> => {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0)
  const filled: Array<Array<string>> = []
  for (const row of rows) {
    const cells: Array<string> = []
    for (let column = 0; column < width; column++) {
      const cell = row[column] ?? ""
      cells.push((cell === FROM_LEFT ? cells.at(-1) : cell === FROM_ABOVE ? filled.at(-1)?.[column] : cell) ?? cell)
    }
    filled.push(cells)
  }
  return filled
}

/**
 * Markdown has one header row, so a header's lower tiers are the first rows of the body. Such a row has no figures, and
 * either its first cell is empty or the row above has a merged cell.
 */
const gridOf = ({ header, rows }: MarkdownTable): Grid => {
  const all = unmerged([header, ...rows])
  const hasSpan = (row: Row = []): boolean =>
    row.some((cell, at) => cell !== "" && cell === row[at - 1]) && new Set(row).size > 1
  const isTier = (row: Row, at: number): boolean =>
    at < rows.length - 1 &&
    !row.some(isFigure) &&
    row.slice(1).some(Boolean) &&
    (row[0] === "" || row[0] === FROM_ABOVE || hasSpan(all[at]))
  const firstOfBody = rows.findIndex((row, at) => !isTier(row, at))
  const tiers = all.slice(0, 1 + Math.max(0, firstOfBody))
  return {
    header: (all[0] ?? []).map((_, column) =>
      [...new Set(tiers.map((tier) => tier[column]))].filter(Boolean).join(" "),
    ),
    rows: all.slice(tiers.length),
  }
}

const textsOf = (blocks: ReadonlyArray<Block>): Array<string> =>
  blocks.flatMap((block) => (block.kind === "table" ? [] : block.text))

const captionOf = (before: ReadonlyArray<Block>, after: ReadonlyArray<Block>): string => {
  const start = before.findLastIndex((block) => block.kind === "table" || block.text.length > LONGEST_CAPTION) + 1
  const near = before.slice(start).slice(-3)
  const [next = ""] = textsOf(after.slice(0, 1))
  const caption =
    textsOf(near).findLast(isCaption) ??
    textsOf(before.slice(-1)).find(isCaption) ??
    // A caption just before another table is that one's.
    (isCaption(next) && after[1]?.kind !== "table" ? next : undefined) ??
    textsOf(near.filter((block) => block.kind === "heading" || block.source.endsWith(":"))).findLast(
      (text) => !saysContinued(text),
    )
  return caption?.replaceAll("\n", " ") ?? ""
}

/** The rows that `next` adds to `table`, if it has the same columns: its header is the same, empty, or really a row. */
const continuation = (table: Grid, next: Grid): ReadonlyArray<Row> | undefined => {
  if (next.header.length !== table.header.length) return undefined
  if (next.header.every((cell, at) => cell === table.header[at]) || !next.header.some(Boolean)) return next.rows
  const last = table.rows.at(-1) ?? []
  const isRow =
    next.header.some(isFigure) &&
    next.header.every((cell, at) => !cell || !last[at] || isFigure(cell) === isFigure(last[at]))
  return isRow && !table.header.some(isFigure) ? [next.header, ...next.rows] : undefined
}

/** `pages` are ascending. */
export const tablesOf = (pages: ReadonlyArray<Page>): Array<Table> => {
  const parsed = pages.map((page) => ({ page, blocks: blocksOf(page.markdown) }))
  const margins = parsed.map(
    ({ blocks }) =>
      new Set(textsOf([...blocks.slice(0, MARGIN_BLOCKS), ...blocks.slice(-MARGIN_BLOCKS)]).map(withoutPageNumber)),
  )

  /** Between two parts of one table stand only running heads and page numbers, unless it says that it continues. */
  const areAdjacent = (at: number, after: ReadonlyArray<Block>, before: ReadonlyArray<Block>): boolean => {
    // Left and right pages may have different heads.
    const near = margins.slice(Math.max(0, at - 2), at + 2)
    const isContent = (text: string): boolean =>
      /\p{L}/u.test(text) && near.filter((lines) => lines.has(withoutPageNumber(text))).length < 2
    const [below, above] = [textsOf(after).filter(isContent), textsOf(before).filter(isContent)]
    if (!above.every((text) => saysContinued(text) || /^\(.*\)$/.test(text))) return false
    return below.length === 0 || [...below, ...above].some(saysContinued)
  }

  const found: Array<{ on: Array<Page>; caption: string; header: Row; rows: Array<Row>; after: Array<Block> }> = []
  for (const [at, { page, blocks }] of parsed.entries()) {
    for (const [index, block] of blocks.entries()) {
      if (block.kind !== "table") continue
      const [grid, before, after, open] = [gridOf(block), blocks.slice(0, index), blocks.slice(index + 1), found.at(-1)]
      const runsOn = open?.on.at(-1)?.page === page.page - 1 && areAdjacent(at, open.after, before)
      const added = runsOn ? continuation(open, grid) : undefined
      if (open && added) Object.assign(open, { on: [...open.on, page], rows: open.rows.concat(added), after })
      else
        found.push({ on: [page], caption: captionOf(before, after), header: grid.header, rows: [...grid.rows], after })
    }
  }
  return found.map(({ on, caption, header, rows }) => ({
    pages: PageRanges.format(on.map(({ page }) => page)),
    caption,
    header,
    rows,
    ...(on.some(({ ocr }) => ocr) && { ocr: true }),
    ...(on.some(({ unsure }) => unsure) && { unsure: true }),
  }))
}
