/** Reads where a tagged PDF's structure tree puts each piece of a page's content. */
import type { Tag } from "../../../layout/word.ts"
import type { Handle } from "../api.ts"
import type { LoadedPage } from "../file.ts"
import type { PageObject } from "../objects.ts"

const MAX_DEPTH = 64
const MAX_ELEMENTS = 100_000
const HEADING = /^H([1-6])?$/
const PARAGRAPHS = new Set(["P", "Caption", "BlockQuote", "Note", "TOCI", "BibEntry", "Title"])

const tagsByContentId = ({ api, memory, handle }: LoadedPage): Map<number, Tag> => {
  const tags = new Map<number, Tag>()
  let blocks = 0
  let elements = 0

  const tagFor = (type: string, outer: Tag): Tag => {
    const start = (role: Tag["role"], level = 0): Tag => ({ role, block: ++blocks, level })
    const heading = HEADING.exec(type)
    if (heading) return start("heading", Number(heading[1] ?? 1))
    if (type === "TD" || type === "TH") return start("cell")
    if (type === "LI") return start("item")
    if (type === "Figure") return start("figure")
    if (!PARAGRAPHS.has(type) || outer.role === "item" || outer.role === "heading") return outer
    return start(outer.role === "cell" ? "cell" : "paragraph")
  }

  const visit = (element: Handle, outer: Tag, depth: number): void => {
    if (depth > MAX_DEPTH || ++elements > MAX_ELEMENTS) return
    const type = memory.utf16((...out) => api.FPDF_StructElement_GetType(element, ...out))
    let tag = tagFor(type, outer)
    for (let index = 0, count = api.FPDF_StructElement_CountChildren(element); index < count; index++) {
      const child = api.FPDF_StructElement_GetChildAtIndex(element, index)
      const id = child === 0 ? api.FPDF_StructElement_GetChildMarkedContentID(element, index) : -1
      if (child !== 0) visit(child, tag, depth + 1)
      if (id < 0) continue
      if (tag.role === "other" && tag.block !== blocks) tag = { ...tag, block: ++blocks }
      tags.set(id, tag)
    }
  }

  const tree = api.FPDF_StructTree_GetForPage(handle)
  const root: Tag = { role: "other", block: -1, level: 0 }
  for (let index = 0, count = api.FPDF_StructTree_CountChildren(tree); index < count; index++) {
    const element = api.FPDF_StructTree_GetChildAtIndex(tree, index)
    if (element !== 0) visit(element, root, 0)
  }
  api.FPDF_StructTree_Close(tree)
  return tags
}

export const tagReader = (page: LoadedPage): ((object: PageObject) => Tag | undefined) => {
  const { api } = page
  if (!api.FPDFCatalog_IsTagged(page.document)) return () => undefined
  const tags = tagsByContentId(page)
  // A form XObject numbers its content afresh, so its text takes the tag of the form as a whole.
  return ({ handle, container }) => tags.get(api.FPDFPageObj_GetMarkedContentID(container.outermost || handle))
}
