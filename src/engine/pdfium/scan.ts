/** Reads a loaded page into plain data, in one pass. */
import type { PageContent } from "../../layout/content.ts"
import { readArt } from "./art.ts"
import type { LoadedPage } from "./file.ts"
import { addGlyphs } from "./glyphs.ts"
import { objectsOf } from "./objects.ts"
import { readRuns } from "./runs.ts"

export const scanPage = (page: LoadedPage): PageContent => {
  const objects = objectsOf(page)
  const { rules, fills, drawings, images } = readArt(page, objects)
  const runs = readRuns(page, objects, () => undefined)
  addGlyphs(page, runs)
  return {
    width: page.width,
    height: page.height,
    glyphs: runs.flatMap((run) => run.glyphs),
    rules,
    fills,
    drawings,
    images,
    links: [],
    fields: [],
    comments: [],
    hiddenCharacters: 0,
    unmappedCharacters: runs.reduce((sum, run) => sum + run.unmapped, 0),
  }
}
