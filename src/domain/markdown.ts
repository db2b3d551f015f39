/** Reads a page's Markdown back into blocks. A swapped extractor gives only text, so all that needs structure starts here. */

export interface Heading {
  readonly kind: "heading"
  readonly level: number
  readonly text: string
  /** The block's own Markdown. */
  readonly source: string
}

/** Also a list or a block of code. */
export interface Paragraph {
  readonly kind: "paragraph"
  readonly text: string
  readonly source: string
}

export interface Table {
  readonly kind: "table"
  readonly header: ReadonlyArray<string>
  readonly rows: ReadonlyArray<ReadonlyArray<string>>
  readonly source: string
}

export type Block = Heading | Paragraph | Table

const TABLE_HEADER = String.raw`\|.*\n\|[ :]*-[-| :]*(?:\n|$)`
const BLOCK = new RegExp(
  [
    String.raw`^(?<fence>\`{3,}).*\n(?<code>[^]*?)\n\k<fence>$`,
    String.raw`^(?<level>#{1,6}) +(?<title>.*)`,
    String.raw`^(?<table>${TABLE_HEADER}(?:\|.*\n?)*)`,
    String.raw`^.+(?:\n(?!#{1,6} |\`{3}|${TABLE_HEADER}).+)*`,
  ].join("|"),
  "gm",
)
const STARTS_WITH_TABLE = new RegExp(`^${TABLE_HEADER}`)
const INLINE = /\\([!-/:-@[-`{-~])|\[((?:[^[\]\\]|\\.){0,500})\]\([^()\s]*\)|<br\s*\/?>/g
const HAS_INLINE = /\\|\]\(|<br/

/** Text without its escapes, line-break tags and link targets. Struck text keeps its `~~`. */
export const plainText = (markdown: string): string =>
  HAS_INLINE.test(markdown)
    ? markdown.replace(INLINE, (_, sign?: string, link?: string) => sign ?? plainText(link ?? " "))
    : markdown

const cellsOf = (row: string): Array<string> => {
  const isMarked = HAS_INLINE.test(row)
  const cells = row.split(isMarked ? /(?<!\\)\|/ : "|").map((cell) => (isMarked ? plainText(cell) : cell).trim())
  return cells.slice(1, cells.at(-1) === "" ? -1 : undefined)
}

export const blocksOf = (markdown: string): Array<Block> =>
  Array.from(markdown.replaceAll("\r\n", "\n").matchAll(BLOCK), ({ 0: match, groups = {} }): Block => {
    const { code, level, title = "", table } = groups
    const source = match.trimEnd()
    if (level !== undefined) return { kind: "heading", level: level.length, text: plainText(title.trim()), source }
    if (table === undefined) return { kind: "paragraph", text: code ?? plainText(source), source }
    const [header = "", , ...rows] = source.split("\n")
    return { kind: "table", header: cellsOf(header), rows: rows.map(cellsOf), source }
  }).filter(({ source }) => source !== "")

/** The cells of each row of a table. For other text, the parts of each line, where two spaces stand for a wide gap. */
export const rowsOf = (block: Block): ReadonlyArray<ReadonlyArray<string>> =>
  block.kind === "table"
    ? [block.header, ...block.rows]
    : block.text.split("\n").map((line) => line.trimStart().split("  "))

/** A page's words with no marks of Markdown, a line for each line or row. */
export const textOf = (markdown: string): string =>
  blocksOf(markdown)
    .flatMap(rowsOf)
    .map((cells) => cells.filter((cell) => cell !== "").join(" | "))
    .join("\n")

export interface TextPart {
  /** The header of the table that `text` starts in the middle of; otherwise empty. */
  readonly header: string
  /** The parts' texts, joined, are the whole Markdown. */
  readonly text: string
}

export interface SplitSizes {
  /** The most that a part may measure, with its header. */
  readonly size: number
  readonly firstSize?: number
  /** By default, in characters. */
  readonly measure?: (text: string) => number
}

/** The longest start within `size`. It ends between lines, sentences or words, because half a number reads as another number. */
const startOf = (text: string, size: number, measure: (text: string) => number): string => {
  let [fits, over] = [1, text.length + 1]
  while (over - fits > 1) {
    // Doubling before bisecting keeps the cost in proportion to the part, not to the rest of the text.
    const length = Math.min(2 * fits, (fits + over) >> 1)
    if (measure(text.slice(0, length)) <= size) fits = length
    else over = length
  }
  if (fits >= text.length) return text
  const start = text.slice(0, fits).replace(/(?<=.)[\ud800-\udbff]$/s, "")
  const ends = ["\n", ". ", "。", " "].map((joint) => start.lastIndexOf(joint) + joint.length)
  return start.slice(
    0,
    ends.find((end) => end > Math.max(1, fits / 2)),
  )
}

/** Cuts Markdown into parts of a limited size. Rows mean nothing without their header, so each part of a table gets it. */
export const split = (
  markdown: string,
  { size, firstSize = size, measure = (text) => text.length }: SplitSizes,
): Array<TextPart> => {
  const parts: Array<TextPart> = [{ header: "", text: startOf(markdown, firstSize, measure) }]
  for (let done = parts[0]?.text.length ?? 0; done < markdown.length;) {
    const block = markdown.slice(markdown.lastIndexOf("\n\n", done) + 1, done).trimStart()
    const open = markdown[done] === "|" ? (STARTS_WITH_TABLE.exec(block)?.[0] ?? "") : ""
    const header = measure(open) < size / 2 ? open : ""
    const text = startOf(markdown.slice(done), size - measure(header), measure)
    parts.push({ header, text })
    done += text.length
  }
  return parts
}
