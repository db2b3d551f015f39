/** Lists the character codes that a page shows, and where. A cut erases hidden text by this list, and is checked by it. */
import type { PlacedCode, ShownText } from "../cut/erase.ts"
import type { Handle } from "./api.ts"
import type { LoadedPage } from "./file.ts"
import { codeCount, firstCode, firstPosition } from "./internals.ts"
import { mapX, mapY } from "./matrix.ts"
import { matrixOf, objectsOf, ObjectType } from "./objects.ts"

/** In points. PDFium adds up positions as 32-bit numbers. */
const MAX_DRIFT = 0.05

/** `hidden` gives, for a text object, the indexes of its hidden codes. */
export const shownText = (page: LoadedPage, hidden?: ReadonlyMap<Handle, ReadonlySet<number>>): Array<ShownText> =>
  objectsOf(page)
    .filter(({ type }) => type === ObjectType.text)
    .map((object) => {
      const { handle } = object
      const matrix = matrixOf(page, object)
      page.api.FPDFTextObj_GetFontSize(handle, page.memory.scratch)
      const size = page.memory.float(0)
      const { heap } = page.memory
      const codes = Array.from({ length: codeCount(heap, handle) }, (_, index): PlacedCode => {
        const along = heap.floats[firstPosition(heap, handle) + index] ?? 0
        const code = heap.words[firstCode(heap, handle) + index] ?? 0
        return { code, x: mapX(matrix, along, 0), y: mapY(matrix, along, 0), hidden: !!hidden?.get(handle)?.has(index) }
      })
      return { codes, em: { x: matrix.a * size, y: matrix.b * size } }
    })

/** Whether the page shows just the codes of `before` that were not hidden, each in its old place. */
export const showsOnlyVisible = (page: LoadedPage, before: ReadonlyArray<ShownText>): boolean => {
  const wanted = before.flatMap(({ codes }) => codes.filter(({ hidden }) => !hidden))
  const found = shownText(page).flatMap(({ codes }) => codes)
  const isAsWanted = ({ code, x, y }: PlacedCode, index: number): boolean =>
    code === wanted[index]?.code && Math.hypot(x - wanted[index].x, y - wanted[index].y) <= MAX_DRIFT
  return found.length === wanted.length && found.every(isAsWanted)
}
