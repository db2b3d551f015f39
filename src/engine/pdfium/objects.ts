/** Walks a page's objects in drawing order, through its form XObjects, and reads what they all have. */
import { type Box, intersection } from "../../layout/geometry.ts"
import type { Handle } from "./api.ts"
import type { LoadedPage } from "./file.ts"
import type { Library } from "./library.ts"
import { Allowance } from "./limits.ts"
import { compose, mapBox, type Matrix } from "./matrix.ts"
import { readOutline } from "./segments.ts"
import { boundsOfPoints } from "./shapes.ts"
import { codeCount } from "./internals.ts"

export const ObjectType = { text: 1, path: 2, image: 3, shading: 4, form: 5 } as const

/** The page, or a form XObject as it is placed on the page. */
export interface Container {
  /** 0 for the page. */
  readonly handle: Handle
  /** The form on the page itself that holds this one, or is this one. 0 for the page. */
  readonly outermost: Handle
  /** From its coordinates to the page's, as shown. */
  readonly matrix: Matrix
  readonly clip: Box
  readonly opacity: number
  /** 0 for the page. */
  readonly depth: number
}

/** A class for the same reason as `Glyph`. */
export class PageObject {
  readonly handle: Handle
  readonly type: number
  /** Its place in drawing order. */
  readonly order: number
  readonly container: Container
  /** The bounds of the area in which it may paint. */
  readonly clip: Box

  constructor(handle: Handle, type: number, order: number, container: Container, clip: Box) {
    this.handle = handle
    this.type = type
    this.order = order
    this.container = container
    this.clip = clip
  }
}

export interface Ink {
  /** 0xRRGGBB */
  readonly colour: number
  readonly opacity: number
}

/** Only so many of the clips that lie on one object are measured. */
const MAX_CLIPS = 32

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
export const matrixOf = ({ api, memory }: Library, { handle, container }: PageObject): Matrix => {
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

/** The bounds of the object's ink, before any clip. */
export const boundsOfObject = ({ api, memory }: Library, { handle, container }: PageObject): Box => {
  const at = memory.scratch
  api.FPDFPageObj_GetBounds(handle, at, at + 4, at + 8, at + 12)
  return mapBox(container.matrix, memory.float(0), memory.float(1), memory.float(2), memory.float(3))
}

/** Objects share their clip paths, so each is measured once, and known by the address of its first point. */
const clipReader = (library: Library, container: Container): ((object: Handle) => Box) => {
  const { api } = library
  const measured = new Map<Handle, Box>()
  return (object) => {
    const clip = api.FPDFPageObj_GetClipPath(object)
    let box = container.clip
    for (let path = Math.min(MAX_CLIPS, api.FPDFClipPath_CountPaths(clip)) - 1; path >= 0; path--) {
      const first = api.FPDFClipPath_GetPathSegment(clip, path, 0)
      let bounds = measured.get(first)
      if (bounds === undefined) {
        const count = api.FPDFClipPath_CountPathSegments(clip, path)
        const segmentAt = (index: number): Handle => api.FPDFClipPath_GetPathSegment(clip, path, index)
        bounds = boundsOfPoints(readOutline(library, count, segmentAt, container.matrix).flat())
        measured.set(first, bounds)
      }
      box = intersection(box, bounds)
    }
    return box
  }
}

/** Every object but the forms themselves, as far as the allowance goes. */
export const objectsOf = (page: LoadedPage, allowance = new Allowance()): Array<PageObject> => {
  const { api, memory } = page
  const objects: Array<PageObject> = []

  const isAllowed = (object: Handle, type: number): boolean =>
    type === ObjectType.text
      ? allowance.characters.spend(codeCount(memory.heap, object))
      : type === ObjectType.form || allowance.shapes.spend(1)

  const walk = (container: Container, count: number, objectAt: (index: number) => Handle): void => {
    const clipOf = clipReader(page, container)
    for (let index = 0; index < count; index++) {
      const handle = objectAt(index)
      const type = api.FPDFPageObj_GetType(handle)
      if (!isAllowed(handle, type)) continue
      const object = new PageObject(handle, type, objects.length, container, clipOf(handle))
      if (type !== ObjectType.form) {
        objects.push(object)
        continue
      }
      const opacity = container.opacity * inkOf(page, handle, "fill").opacity
      const form = {
        handle,
        outermost: container.outermost || handle,
        matrix: matrixOf(page, object),
        clip: object.clip,
        opacity,
        depth: container.depth + 1,
      }
      allowance.nesting.reach(form.depth)
      walk(form, api.FPDFFormObj_CountObjects(handle), (child) => api.FPDFFormObj_GetObject(handle, child))
    }
  }

  const clip = { left: 0, top: 0, right: page.width, bottom: page.height }
  const root = { handle: 0, outermost: 0, matrix: page.matrix, clip, opacity: 1, depth: 0 }
  walk(root, api.FPDFPage_CountObjects(page.handle), (index) => api.FPDFPage_GetObject(page.handle, index))
  return objects
}
