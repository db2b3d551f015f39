/** The pages that give the best idea of a whole document, for when the prompt points at nothing in particular. */
import type { OutlineEntry } from "../domain/page.ts"

/** `count` items, evenly spaced, with the first and the last among them. */
export const spread = <A>(items: ReadonlyArray<A>, count: number): ReadonlyArray<A> => {
  if (items.length <= count) return items
  const step = (items.length - 1) / Math.max(1, count - 1)
  const picked = new Set(Array.from({ length: count }, (_, index) => Math.round(index * step)))
  return items.filter((_, index) => picked.has(index))
}

/** A quarter for the opening, up to half for section starts, and the rest spread evenly; in that order. */
export const overview = (
  pages: ReadonlyArray<number>,
  outline: ReadonlyArray<OutlineEntry>,
  count: number,
): ReadonlyArray<number> => {
  const chosen = new Set(pages.slice(0, Math.ceil(count / 4)))
  const add = (from: ReadonlyArray<number>, most: number): void => {
    const fresh = from.filter((page) => !chosen.has(page))
    for (const page of spread(fresh, Math.min(most, count - chosen.size))) chosen.add(page)
  }
  // A lone top entry is the document's title, and its sections are a level down.
  const depth = outline.filter(({ level }) => level === 1).length > 1 ? 1 : 2
  const starts = new Set(outline.filter(({ level }) => level <= depth).map(({ page }) => page))
  add(
    pages.filter((page) => starts.has(page)),
    Math.floor(count / 2),
  )
  add(pages, count)
  return [...chosen]
}
