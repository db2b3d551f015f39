/** Reads a loaded page into plain data, in one pass. */
import type { Omission } from "../../domain/omission.ts"
import type { PageContent } from "../../layout/content.ts"
import { reflected, reflectedPage } from "../../layout/frame.ts"
import { withoutGarbledText } from "../../layout/glyphs/garbled.ts"
import { glyphOf, type Span, store } from "../../layout/glyphs/store.ts"
import { wordsOf } from "../../layout/glyphs/words.ts"
import { readAnnotations } from "./annotations/read.ts"
import { readArt } from "./art.ts"
import type { LoadedPage } from "./file.ts"
import { removeHidden } from "./hidden/remove.ts"
import { Allowance } from "./limits.ts"
import { objectsOf } from "./objects.ts"
import { addGlyphs } from "./text/glyphs.ts"
import { applyReplacements, fitOcrWords, straighten, unmirrorOcrWords } from "./text/mending.ts"
import { foldReprints, removeOverprints } from "./text/reprints.ts"
import { glyphCount, isMirrored, readRuns, type Run } from "./text/runs.ts"
import { markStrikes } from "./text/strikes.ts"
import { tagReader } from "./text/tags.ts"

export interface Scan {
  readonly content: PageContent
  /** The glyphs that the words were made of, which are good until the next page is read. */
  readonly glyphs: Span
  /** The names of the files that are pinned to the page. */
  readonly attachments: ReadonlyArray<string>
  readonly omissions: ReadonlyArray<Omission>
}

/** Turns a page back that is mostly in mirror writing, as for printing on film. */
const unmirrored = (content: PageContent, runs: ReadonlyArray<Run>): PageContent => {
  const mirrored = runs.filter((run) => !run.style.ocr && isMirrored(run))
  if (glyphCount(mirrored) * 2 <= glyphCount(runs)) return content
  const { turn } = mirrored[mirrored.length >> 1]!.style
  for (const run of runs)
    run.glyphs = run.glyphs.map((glyph) => glyphOf(reflected(glyph, turn, content), glyph.text, glyph.style))
  return reflectedPage(content, turn)
}

export const scanPage = (page: LoadedPage): Scan => {
  const allowance = new Allowance()
  const objects = objectsOf(page, allowance, "join text")
  const { paints, rules, fills, drawings, images } = readArt(page, objects)
  const runs = readRuns(page, objects, tagReader(page))
  addGlyphs(page, runs)
  foldReprints(runs)
  applyReplacements(runs, allowance)
  const hiddenCharacters = removeHidden(page, objects, paints, runs)
  removeOverprints(runs)
  fitOcrWords(runs)
  markStrikes(runs, rules)
  straighten(runs)
  unmirrorOcrWords(runs)

  const { attachments, links, fields, comments } = readAnnotations(page, allowance)
  const { width, height } = page
  const art = { width, height, rules, fills, drawings, images, links, fields, comments }
  const content = unmirrored({ ...art, words: [], hiddenCharacters, garbledCharacters: 0 }, runs)
  const glyphs = store.join(runs)
  const { text, garbledCharacters } = withoutGarbledText(glyphs)

  const omissions = allowance.omissions()
  if (garbledCharacters > 0) omissions.push({ _tag: "GarbledText" })
  if (page.breaksOff) omissions.push({ _tag: "BrokenContent" })
  return { content: { ...content, words: wordsOf(text, content), garbledCharacters }, glyphs, attachments, omissions }
}
