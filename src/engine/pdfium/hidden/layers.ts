/** PDFium does not say whether a layer is off, but does not render one that is. So a sample of each is drawn. */
import { area, width } from "../../../layout/geometry.ts"
import type { LoadedPage } from "../file.ts"
import { ObjectType, type PageObject } from "../objects.ts"
import { marksReader } from "../text/marks.ts"
import type { Run } from "../text/runs.ts"
import { blankAmong, isBlank, prepareToDraw } from "./proof.ts"

const MAX_LAYERS = 32
/** One sample may paint nothing for a reason of its own. */
const SHAPES_TRIED = 3

/** The runs in layers that are off. A form XObject may be a layer too. Past a limit, every layer is taken to be off. */
export const runsInBlankLayers = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  runs: ReadonlyArray<Run>,
): Set<Run> => {
  const layered = runs.filter((run) => run.marks.layers !== "" || run.object.container.handle !== 0)
  const layers = [...Map.groupBy(layered, (run) => `${run.object.container.handle}${run.marks.layers}`).values()]
  const samples = layers.slice(0, MAX_LAYERS).flatMap((members) => {
    const shortest = members
      .sort((a, b) => width(a.bounds) - width(b.bounds))
      .find((run) => run.colour !== "unpainted" && !run.glyphs.every(isBlank))
    if (shortest) prepareToDraw(page, shortest)
    return shortest ? [{ object: shortest.object, bounds: shortest.bounds, members }] : []
  })
  const blank = blankAmong(page, objects, samples).flatMap(({ members }) => members)
  return new Set(blank.concat(layers.slice(MAX_LAYERS).flat()))
}

/** The objects, without the lines, shapes and images in layers that are off. */
export const withoutArtInBlankLayers = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
): ReadonlyArray<PageObject> => {
  const marksOf = marksReader(page)
  const layered = objects.filter(({ type, handle }) => type !== ObjectType.text && marksOf(handle).layers !== "")
  if (layered.length === 0) return objects
  const layers = [...Map.groupBy(layered, ({ handle }) => marksOf(handle).layers).values()].slice(0, MAX_LAYERS)
  const paintsNothing = (object: PageObject): boolean =>
    blankAmong(page, objects, [{ object, bounds: object.bounds }]).length > 0
  const off = layers.filter((members) =>
    members
      .toSorted((a, b) => area(a.bounds) - area(b.bounds))
      .slice(0, SHAPES_TRIED)
      .every(paintsNothing),
  )
  const unseen = new Set(off.flat())
  return objects.filter((object) => !unseen.has(object))
}
