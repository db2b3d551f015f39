/** Lets the layout of a page look back at earlier ones, for a table's header and for a running head. */
import type { PageContent } from "../../layout/content.ts"
import { type Layout, layOut } from "../../layout/page.ts"
import type { Edges } from "../../layout/sheet.ts"
import type { PdfFile } from "./file.ts"
import { scanPage } from "./scan.ts"

/** A page's edges depend on no other page, so it makes no difference which pages were read before. */
const known = new WeakMap<PdfFile, Map<number, Edges | undefined>>()

/** `index` counts from 0. */
export const layOutInFile = (file: PdfFile, index: number, content: PageContent): Layout => {
  const edges = known.get(file) ?? new Map<number, Edges | undefined>()
  known.set(file, edges)
  const layout = layOut(content, (back) => {
    const earlier = index - back
    if (earlier >= 0 && !edges.has(earlier))
      edges.set(
        earlier,
        file.withPage(earlier, (page) => layOut(scanPage(page).content).edges),
      )
    return edges.get(earlier)
  })
  edges.set(index, layout.edges)
  return layout
}
