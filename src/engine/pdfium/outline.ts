/** Reads a file's bookmarks. */
import type { OutlineEntry, Summary } from "../../domain/page.ts"
import type { Handle } from "./api.ts"
import type { Part } from "./embedded/portfolio.ts"
import type { PdfFile } from "./file.ts"
import { asTitle } from "./strings.ts"

const MAX_ENTRIES = 10_000
const MAX_LEVEL = 16
/** Of all titles together, which may be one long string many times over. */
const MAX_CHARACTERS = 2_000_000
const GO_TO = 1

/** From 0, or -1 when the bookmark leads to no page of this file. */
const targetOf = ({ api, document, pageCount }: PdfFile, bookmark: Handle): number => {
  const action = api.FPDFBookmark_GetAction(bookmark)
  if (action !== 0 && api.FPDFAction_GetType(action) !== GO_TO) return -1
  const index = api.FPDFDest_GetDestPageIndex(document, api.FPDFBookmark_GetDest(document, bookmark))
  return index < pageCount ? index : -1
}

interface Bookmark {
  readonly text: string
  readonly level: number
  readonly page?: number
}

/** A portfolio's member has an entry, with its own outline beneath. */
function* bookmarksOf({ file, name, depth, firstPage }: Part): Generator<Bookmark> {
  const { api, memory, document } = file
  if (depth > 0) yield { text: name, level: depth, page: firstPage }
  const seen = new Set<Handle>()
  const pending = [{ bookmark: api.FPDFBookmark_GetFirstChild(document, 0), level: depth + 1 }]
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const { bookmark, level } = next
    if (bookmark === 0 || seen.has(bookmark)) continue
    seen.add(bookmark)
    const text = memory.utf16((...out) => api.FPDFBookmark_GetTitle(bookmark, ...out))
    const target = targetOf(file, bookmark)
    yield target < 0 ? { text, level } : { text, level, page: firstPage + target }
    pending.push(
      { bookmark: api.FPDFBookmark_GetNextSibling(document, bookmark), level },
      { bookmark: api.FPDFBookmark_GetFirstChild(document, bookmark), level: Math.min(level + 1, MAX_LEVEL) },
    )
  }
}

function* allBookmarks(parts: ReadonlyArray<Part>): Generator<Bookmark> {
  for (const part of parts) yield* bookmarksOf(part)
}

export const outlineOf = (parts: ReadonlyArray<Part>): Pick<Summary, "outline" | "omissions"> => {
  const outline: Array<OutlineEntry> = []
  let [entries, characters] = [0, 0]
  for (const { text, ...place } of allBookmarks(parts)) {
    if (++entries > MAX_ENTRIES || (characters += text.length) > MAX_CHARACTERS) {
      return { outline, omissions: [{ _tag: "OutlineCut", kept: outline.length }] }
    }
    const title = asTitle(text)
    if (title !== "") outline.push({ title, ...place })
  }
  return { outline }
}
