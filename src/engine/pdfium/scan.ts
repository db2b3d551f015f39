/** Reads a loaded page into plain data, in one pass. */
import type { Omission } from "../../domain/omission.ts"
import type { PageContent } from "../../layout/content.ts"
import { reflectedPage } from "../../layout/frame.ts"
import { readAnnotations } from "./annotations/read.ts"
import { readArt } from "./art.ts"
import type { LoadedPage } from "./file.ts"
import { addGlyphs, glyphsOf } from "./text/glyphs.ts"
import { removeHidden } from "./hidden/remove.ts"
import { applyReplacements, removeOverprints, straighten, unmirrorOcrWords, fitOcrWords } from "./text/mending.ts"
import { Allowance } from "./limits.ts"
import { objectsOf } from "./objects.ts"
import { foldReprints } from "./text/reprints.ts"
import { isMirrored, readRuns } from "./text/runs.ts"
import { tagReader } from "./text/tags.ts"

export interface Scan {
  readonly content: PageContent
  /** The names of the files that are pinned to the page. */
  readonly attachments: ReadonlyArray<string>
  /** The limits that the page is over. */
  readonly omissions: ReadonlyArray<Omission>
}

export const scanPage = (page: LoadedPage): Scan => {
  const allowance = new Allowance()
  const objects = objectsOf(page, allowance)
  const { paints, rules, fills, drawings, images } = readArt(page, objects)
  const runs = readRuns(page, objects, tagReader(page))
  addGlyphs(page, runs)
  foldReprints(runs)
  applyReplacements(runs, allowance)
  const hiddenCharacters = removeHidden(page, objects, paints, runs)
  removeOverprints(runs)
  fitOcrWords(runs)
  straighten(runs)
  unmirrorOcrWords(runs)

  const glyphs = glyphsOf(runs)
  const { attachments, links, fields, comments } = readAnnotations(page, allowance)
  const { width, height } = page
  const content = { width, height, glyphs, rules, fills, drawings, images, links, fields, comments, hiddenCharacters }
  const mirrored = glyphsOf(runs.filter((run) => !run.style.ocr && isMirrored(run)))
  const middle = mirrored.length * 2 > glyphs.length ? mirrored[mirrored.length >> 1] : undefined
  return {
    content: middle ? reflectedPage(content, middle.style.turn) : content,
    attachments,
    omissions: allowance.omissions(),
  }
}
