/** Tells which character codes of a page's text objects no one can see. */
import type { Glyph } from "../../../layout/glyphs/store.ts"
import type { Handle } from "../api.ts"
import { readArt } from "../art.ts"
import type { LoadedPage } from "../file.ts"
import { codeCount, firstCode } from "../internals.ts"
import { Allowance } from "../limits.ts"
import { objectsOf } from "../objects.ts"
import { addGlyphs } from "../text/glyphs.ts"
import { applyReplacements } from "../text/mending.ts"
import { foldReprints } from "../text/reprints.ts"
import { readRuns, type Run } from "../text/runs.ts"
import { removeHidden } from "./remove.ts"

/** For each text object that has any, the indexes of its hidden codes. Throws if the words are also in a scan. */
export const hiddenCodes = (page: LoadedPage): Map<Handle, Set<number>> => {
  const objects = objectsOf(page, new Allowance(), "join text")
  const runs = readRuns(page, objects, () => undefined)
  addGlyphs(page, runs)
  foldReprints(runs)
  applyReplacements(runs, new Allowance())
  const before = runs.map((run) => run.glyphs)
  removeHidden(page, objects, readArt(page, objects).paints, runs)
  const { heap } = page.memory
  const hidden = new Map<Handle, Set<number>>()

  /** A code that gave no glyph, such as a second space, goes the way of the one before it. */
  const mark = ({ object, typeface }: Run, glyphs: ReadonlyArray<Glyph>, kept: ReadonlySet<Glyph>): void => {
    let next = 0
    for (const handle of object.handles) {
      const indexes = Array.from({ length: codeCount(heap, handle) }, (_, index) => index).filter((index) => {
        const text = typeface.letters[heap.words[firstCode(heap, handle) + index] ?? 0]?.text
        if (text !== undefined && text === glyphs[next]?.text) next++
        return !kept.has(glyphs[Math.max(0, next - 1)]!)
      })
      if (indexes.length > 0) hidden.set(handle, new Set(indexes))
    }
  }

  runs.forEach((run, index) => {
    const glyphs = before[index] ?? []
    if (run.glyphs.length === glyphs.length) return
    if (run.style.ocr) throw new Error("the words under a bar are still in the scan beneath it")
    const { replacement } = run.marks
    const members = replacement ? runs.filter(({ marks }) => marks.replacement === replacement) : [run]
    const kept = new Set(replacement ? [] : run.glyphs)
    for (const printing of [...members, ...(run.reprints ?? [])]) mark(printing, glyphs, kept)
  })
  return hidden
}
