/** Walks a page's objects in drawing order, through its form XObjects, and reads what they all have. */
import type { Box } from "../../layout/geometry.ts"
import type { Handle } from "./api.ts"
import { type Clip, clipReader } from "./clips.ts"
import type { LoadedPage } from "./file.ts"
import { areSetAlike, boundsAt, codeCount, objectAt, originAt } from "./internals.ts"
import type { Library } from "./library.ts"
import { Allowance } from "./limits.ts"
import { compose, mapBox, type Matrix } from "./matrix.ts"
import type { Heap } from "./memory.ts"

export const ObjectType = { text: 1, path: 2, image: 3, shading: 4, form: 5 } as const

/** The page, or a form XObject as it is placed on the page. */
export interface Container {
  /** 0 for the page. */
  readonly handle: Handle
  /** The form on the page itself that holds this one, or is this one. 0 for the page. */
  readonly outermost: Handle
  /** From its coordinates to the page's, as shown. */
  readonly matrix: Matrix
  readonly clip: Clip
  readonly opacity: number
  /** 0 for the page. */
  readonly depth: number
}

export interface PageObject {
  readonly handle: Handle
  /** Starts with `handle`. There are more where text objects that carry on one line were joined. */
  readonly handles: ReadonlyArray<Handle>
  readonly type: number
  /** Its place in drawing order. */
  readonly order: number
  readonly container: Container
  /** The bounds of its ink, before any clip. */
  readonly bounds: Box
  readonly clip: Clip
  /** How many character codes it has. */
  readonly codes: number
}

export interface Ink {
  /** 0xRRGGBB */
  readonly colour: number
  readonly opacity: number
}

const BLACK: Ink = { colour: 0, opacity: 1 }

export const inkOf = ({ api, memory }: Library, object: Handle, use: "fill" | "stroke"): Ink => {
  const at = memory.scratch
  const known =
    use === "fill"
      ? api.FPDFPageObj_GetFillColor(object, at, at + 4, at + 8, at + 12)
      : api.FPDFPageObj_GetStrokeColor(object, at, at + 4, at + 8, at + 12)
  if (!known) return BLACK
  const colour = (memory.integer(0) << 16) | (memory.integer(1) << 8) | memory.integer(2)
  return { colour, opacity: memory.integer(3) / 255 }
}

/** From the object's coordinates to the page's, as shown. */
export const matrixOf = (
  { api, memory }: Library,
  { handle, container }: Pick<PageObject, "handle" | "container">,
): Matrix => {
  api.FPDFPageObj_GetMatrix(handle, memory.scratch)
  const own = {
    a: memory.float(0),
    b: memory.float(1),
    c: memory.float(2),
    d: memory.float(3),
    e: memory.float(4),
    f: memory.float(5),
  }
  return compose(own, container.matrix)
}

const UNPAINTED = 3

/** The em of a text object whose line may be carried on, in its container's units; else 0. OCR needs its words apart. */
const joiningEm = ({ api, memory }: Library, text: Handle): number => {
  api.FPDFPageObj_GetMatrix(text, memory.scratch)
  const scale = memory.float(1) === 0 ? memory.float(0) : 0
  api.FPDFTextObj_GetFontSize(text, memory.scratch)
  return api.FPDFTextObj_GetTextRenderMode(text) === UNPAINTED ? 0 : Math.max(0, scale * memory.float(0))
}

/** Whether a text object's ink starts before the middle of it has cleared the one before, as a second printing does. */
const stepsBack = ({ floats }: Heap, previous: Handle, next: Handle): boolean =>
  (floats[boundsAt(next)]! + floats[boundsAt(next) + 2]!) / 2 < floats[boundsAt(previous) + 2]! ||
  floats[originAt(next)]! <= floats[originAt(previous)]!

const liesOver = ({ floats }: Heap, previous: Handle, next: Handle): boolean => {
  const [a, b] = [boundsAt(previous), boundsAt(next)]
  const [x, y] = [(floats[b]! + floats[b + 2]!) / 2, (floats[b + 1]! + floats[b + 3]!) / 2]
  return floats[a]! < x && x < floats[a + 2]! && floats[a + 1]! < y && y < floats[a + 3]!
}

const isLevelWith = ({ floats }: Heap, previous: Handle, next: Handle): boolean =>
  floats[originAt(next) + 1] === floats[originAt(previous) + 1]

const childOf = ({ api, memory, handle }: LoadedPage, container: Container, index: number): Handle =>
  container.handle === 0 ? objectAt(memory.heap, handle, index) : api.FPDFFormObj_GetObject(container.handle, index)

/** This keeps a line that is over the page's allowance from being lost as a whole. */
const MAX_JOINED = 1000

/** A text object, and those after it that carry on its line. Browsers print each letter as an object. */
const lineFrom = (
  page: LoadedPage,
  container: Container,
  start: number,
  count: number,
  before?: PageObject,
): Array<Handle> => {
  const first = childOf(page, container, start)
  const handles = [first]
  const { heap } = page.memory
  // Where each letter is printed twice, the second printing stays alone, so that it can be matched with the first.
  if (before?.codes === 1 && liesOver(heap, before.handle, first)) return handles
  let em: number | undefined
  for (let index = start + 1, last = first; index < count && handles.length < MAX_JOINED; index++) {
    const next = childOf(page, container, index)
    if (!areSetAlike(heap, last, next) || !isLevelWith(heap, last, next) || stepsBack(heap, last, next)) break
    em ??= joiningEm(page, first)
    if (em === 0 || heap.floats[boundsAt(next)]! - heap.floats[boundsAt(last) + 2]! > em) break
    handles.push((last = next))
  }
  return handles
}

const boundsOfAll = ({ floats }: Heap, handles: ReadonlyArray<Handle>, matrix: Matrix): Box => {
  let left = Infinity
  let bottom = Infinity
  let right = -Infinity
  let top = -Infinity
  for (let member = 0; member < handles.length; member++) {
    const at = boundsAt(handles[member]!)
    left = Math.min(left, floats[at]!)
    bottom = Math.min(bottom, floats[at + 1]!)
    right = Math.max(right, floats[at + 2]!)
    top = Math.max(top, floats[at + 3]!)
  }
  return mapBox(matrix, left, bottom, right, top)
}

/** Every object but the forms themselves, as far as the allowance goes. */
export const objectsOf = (page: LoadedPage, allowance = new Allowance(), join?: "join text"): Array<PageObject> => {
  const { api, memory } = page
  const objects: Array<PageObject> = []

  const walk = (container: Container, count: number): void => {
    const clipOf = clipReader(page, container.clip, container.matrix)
    for (let index = 0; index < count; index++) {
      const handle = childOf(page, container, index)
      const type = api.FPDFPageObj_GetType(handle)
      if (type === ObjectType.form) {
        const form = {
          handle,
          outermost: container.outermost || handle,
          matrix: matrixOf(page, { handle, container }),
          clip: clipOf(handle),
          opacity: container.opacity * inkOf(page, handle, "fill").opacity,
          depth: container.depth + 1,
        }
        allowance.nesting.reach(form.depth)
        walk(form, api.FPDFFormObj_CountObjects(handle))
        continue
      }
      const isText = type === ObjectType.text
      const handles = isText && join ? lineFrom(page, container, index, count, objects.at(-1)) : [handle]
      index += handles.length - 1
      const { heap } = memory
      let codes = 0
      if (isText) for (let member = 0; member < handles.length; member++) codes += codeCount(heap, handles[member]!)
      if (!(isText ? allowance.characters.spend(codes) : allowance.shapes.spend(1))) continue
      const bounds = boundsOfAll(heap, handles, container.matrix)
      objects.push({ handle, handles, type, order: objects.length, container, bounds, clip: clipOf(handle), codes })
    }
  }

  const clip = { left: 0, top: 0, right: page.width, bottom: page.height, outlines: [] }
  walk(
    { handle: 0, outermost: 0, matrix: page.matrix, clip, opacity: 1, depth: 0 },
    api.FPDFPage_CountObjects(page.handle),
  )
  return objects
}
