/** An outline, a search or a list of files as a reply to an agent: framed as untrusted, and saying what did not fit. */
import { sep } from "node:path"
import { oneLine, redacted } from "../internal/text.ts"
import { asText, openTag, outlineLine } from "../request/framing.ts"
import { tokensOf } from "../request/tokens.ts"
import type { OutlineResult } from "./read.ts"
import type { SearchResult } from "./search.ts"

/** In tokens. */
const ROOM = { outline: 1500, hits: 7000, files: 6000, missing: 2000 }

/** The first lines that fit, and then what `rest` says of the others. */
const linesThatFit = (tokens: number, lines: ReadonlyArray<string>, rest: (count: number) => string): Array<string> => {
  let spent = 0
  const shown = lines.filter((line) => spent <= tokens && (spent += tokensOf(line) + 1) <= tokens)
  return shown.length === lines.length ? shown : [...shown, missing(rest(lines.length - shown.length))]
}

const missing = (clause: string): string => `<pdf_missing>${asText(oneLine(clause))}</pdf_missing>`

const allMissing = (omitted: ReadonlyArray<string> = []): Array<string> =>
  linesThatFit(
    ROOM.missing,
    omitted.map(missing),
    (count) => `${count} more remarks are not shown (give fewer files or pages)`,
  )

const item = (text: string): string => `- ${asText(oneLine(text))}`

/** As many levels as fit. */
export const outlineReply = (name: string, { pageCount, title, outline, omitted }: OutlineResult): string => {
  const levels = [...new Set(outline.map(({ level }) => level))].sort((a, b) => b - a)
  const linesTo = (depth = 0): Array<string> =>
    outline.filter(({ level }) => level <= depth).map((entry) => asText(outlineLine(entry)))
  const lines = linesTo(
    levels.find((depth) => tokensOf(linesTo(depth).join("\n")) <= 0.9 * ROOM.outline) ?? levels.at(-1),
  )
  const notShown = (count: number, which: string): string =>
    `${count} ${which} titles are not shown (ask for the outline of a section, or of some pages)`
  return [
    openTag("pdf_outline", { name, title: oneLine(title, 200), page_count: pageCount }),
    ...linesThatFit(ROOM.outline, lines, (count) => notShown(count, "later")),
    ...(lines.length < outline.length ? [missing(notShown(outline.length - lines.length, "lower"))] : []),
    ...(outline.length === 0 ? ["It has no outline or headings. Find pages with pdf_search."] : []),
    ...allMissing(omitted),
    "</pdf_outline>",
  ].join("\n")
}

/** A long path on each of a hundred lines would take most of a reply. */
const fromWorkspace = (workspace: string | undefined, path: string): string =>
  workspace !== undefined && path.startsWith(workspace + sep) ? `.${path.slice(workspace.length)}` : path

export const searchReply = ({ hits, total, files, searched, omitted }: SearchResult, workspace?: string): string => {
  const nameOf = (pdf: string): string => redacted(fromWorkspace(workspace, pdf))
  const hitLines = hits.map(
    ({ pdf, page, snippet, ocr }) =>
      `${openTag("pdf_hit", { file: nameOf(pdf), page, ocr: ocr && "true" })}${asText(oneLine(snippet))}</pdf_hit>`,
  )
  const fileLines = files.map(({ pdf, pages }) => item(`${nameOf(pdf)}: pages ${pages}`))
  const matches = [
    openTag("pdf_matches", { pages: total, files: files.length, files_searched: searched }),
    ...linesThatFit(
      ROOM.files,
      fileLines,
      (count) => `${count} more files match (search fewer, or for a phrase in quotes)`,
    ),
    "</pdf_matches>",
  ]
  return [
    ...linesThatFit(
      ROOM.hits,
      hitLines,
      (count) => `${count} weaker hits are not shown (narrow the query, or give pages)`,
    ),
    ...(total === 0 && searched > 0
      ? [`No page matches${searched > 1 ? ` in ${searched} files` : ""}. Try other words.`]
      : []),
    ...(total > hits.length || (total > 0 && searched > 1) ? matches : []),
    ...allMissing(omitted?.map((remark) => fromWorkspace(workspace, remark))),
  ].join("\n")
}

export const listReply = (pdfs: ReadonlyArray<string>, omitted: ReadonlyArray<string>, workspace?: string): string =>
  [
    openTag("pdf_files", { count: pdfs.length }),
    ...linesThatFit(
      ROOM.files + ROOM.hits,
      pdfs.map((pdf) => item(fromWorkspace(workspace, pdf))),
      (count) => `${count} more files are not shown (give a subfolder or a glob)`,
    ),
    "</pdf_files>",
    ...allMissing(omitted.map((remark) => fromWorkspace(workspace, remark))),
  ].join("\n")
