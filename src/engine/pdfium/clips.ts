/** Reads the area in which an object may paint. */
import { type Box, intersection, middleX, middleY } from "../../layout/geometry.ts"
import type { Handle } from "./api.ts"
import { clipIdOf } from "./internals.ts"
import type { Library } from "./library.ts"
import type { Matrix } from "./matrix.ts"
import { readOutline } from "./segments.ts"
import { boundsOfPoints, crosses, isRectangle, type Outline } from "./shapes.ts"

/** The area's bounds. */
export interface Clip extends Box {
  /** Those of its paths that are no rectangles. */
  readonly outlines: ReadonlyArray<Outline>
}

/** Only so many of the clips that lie on one object are measured. */
const MAX_CLIPS = 32
/** This bounds the work for each object. */
const MAX_CORNERS = 500

const narrowed = (clip: Clip, path: Clip): Clip => {
  const { left, top, right, bottom } = intersection(clip, path)
  return { left, top, right, bottom, outlines: clip.outlines.concat(path.outlines) }
}

/** Objects share their clips, and clips their paths, so each is measured once. A path is known by its first point. */
export const clipReader = ({ api, memory }: Library, outer: Clip, matrix: Matrix): ((object: Handle) => Clip) => {
  const paths = new Map<Handle, Clip>()
  const clips = new Map<number, Clip>([[0, outer]])

  const pathOf = (clip: Handle, index: number): Clip => {
    const first = api.FPDFClipPath_GetPathSegment(clip, index, 0)
    if (!paths.has(first)) {
      const outline = readOutline(memory.heap, first, api.FPDFClipPath_CountPathSegments(clip, index), matrix)
      const box = boundsOfPoints(outline.flat())
      const isPlain = outline.length < 2 && outline.every((points) => isRectangle(points, box))
      paths.set(first, { ...box, outlines: isPlain ? [] : [outline] })
    }
    return paths.get(first)!
  }

  return (object) => {
    const id = clipIdOf(memory.heap, object)
    let area = clips.get(id)
    if (area) return area
    const clip = api.FPDFPageObj_GetClipPath(object)
    area = outer
    for (let index = Math.min(MAX_CLIPS, api.FPDFClipPath_CountPaths(clip)) - 1; index >= 0; index--)
      area = narrowed(area, pathOf(clip, index))
    clips.set(id, area)
    return area
  }
}

/** True only if no edge comes near the box, and an odd number of edges lie to its left. */
const encloses = (outline: Outline, box: Box): boolean => {
  const [x, y] = [middleX(box), middleY(box)]
  let isInside = false
  let corners = 0
  for (const points of outline) {
    if ((corners += points.length) > MAX_CORNERS) return false
    for (const [index, to] of points.entries()) {
      const from = points.at(index - 1)!
      if (crosses(boundsOfPoints([from, to]), box)) return false
      if (from.y <= y !== to.y <= y && to.x < x) isInside = !isInside
    }
  }
  return isInside
}

/** Whether the shape of a clip, apart from its bounds, may cut into a box. */
export const mayCut = ({ outlines }: Clip, box: Box): boolean =>
  outlines.length > 0 && !outlines.every((outline) => encloses(outline, box))
