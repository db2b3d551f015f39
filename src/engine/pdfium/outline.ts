/** Reads a file's bookmarks. */
import type { OutlineEntry } from "../model.ts"
import type { Handle } from "./api.ts"
import type { PdfFile } from "./file.ts"
import { oneLine } from "./strings.ts"

const MAX_ENTRIES = 10_000
const MAX_LEVEL = 16
const MAX_TITLE_LENGTH = 1000
/** Of all titles together, which may be one long string many times over. */
const MAX_CHARACTERS = 2_000_000
const GO_TO = 1

export const asTitle = (text: string): string => oneLine(text.slice(0, MAX_TITLE_LENGTH))

/** From 0, or -1 when the bookmark leads to no page of this file. */
const targetOf = ({ api, document, pageCount }: PdfFile, bookmark: Handle): number => {
  const action = api.FPDFBookmark_GetAction(bookmark)
  if (action !== 0 && api.FPDFAction_GetType(action) !== GO_TO) return -1
  const index = api.FPDFDest_GetDestPageIndex(document, api.FPDFBookmark_GetDest(document, bookmark))
  return index < pageCount ? index : -1
}

/** The entries start at `level`, and the file's pages are numbered from `firstPage`. */
export const outlineOf = (file: PdfFile, level: number, firstPage: number): Array<OutlineEntry> => {
  const { api, memory, document } = file
  const entries: Array<OutlineEntry> = []
  const seen = new Set<Handle>()
  let characters = 0
  const pending = [{ bookmark: api.FPDFBookmark_GetFirstChild(document, 0), level }]
  for (let next = pending.pop(); next !== undefined && seen.size < MAX_ENTRIES; next = pending.pop()) {
    const { bookmark, level } = next
    if (bookmark === 0 || seen.has(bookmark)) continue
    seen.add(bookmark)
    const text = memory.utf16((...out) => api.FPDFBookmark_GetTitle(bookmark, ...out))
    characters += text.length
    if (characters > MAX_CHARACTERS) break
    const title = asTitle(text)
    const target = targetOf(file, bookmark)
    if (title !== "") entries.push(target < 0 ? { title, level } : { title, level, page: firstPage + target })
    pending.push(
      { bookmark: api.FPDFBookmark_GetNextSibling(document, bookmark), level },
      { bookmark: api.FPDFBookmark_GetFirstChild(document, bookmark), level: Math.min(level + 1, MAX_LEVEL) },
    )
  }
  return entries
}
