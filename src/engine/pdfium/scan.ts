/** Reads a loaded page into plain data, in one pass. */
import type { Omission } from "../../domain/omission.ts"
import type { PageContent } from "../../layout/content.ts"
import { withBoxesMoved } from "../../layout/frame.ts"
import type { Box } from "../../layout/geometry.ts"
import { withoutGarbledText } from "../../layout/glyphs/garbled.ts"
import { glyphOf, type Span, store } from "../../layout/glyphs/store.ts"
import { wordsFromGlyphs } from "../../layout/glyphs/words.ts"
import { readAnnotations } from "./annotations/read.ts"
import { readArt } from "./art.ts"
import type { LoadedPage } from "./file.ts"
import { withoutArtInBlankLayers } from "./hidden/layers.ts"
import { removeHidden } from "./hidden/remove.ts"
import { Allowance } from "./limits.ts"
import { objectsOf } from "./objects.ts"
import { isPhoto } from "./photos.ts"
import { crossingsOf, dashedLinesAmong } from "./text/crossings.ts"
import { loneFractions, writeFractions } from "./text/fractions.ts"
import { addGlyphs } from "./text/glyphs.ts"
import { takeHatching } from "./text/hatching.ts"
import { applyReplacements, fitClippedCells, fitOcrWords, unmirrorOcrWords } from "./text/mending.ts"
import { foldReprints, removeOverprints } from "./text/reprints.ts"
import { glyphCount, isMirrored, readRuns, type Run } from "./text/runs.ts"
import { straightenSlants } from "./text/slants.ts"
import { markOverstrikes, markStrikeouts, markStrikes } from "./text/strikes.ts"
import { tagReader } from "./text/tags.ts"
import { takeWatermarks } from "./text/watermarks.ts"
import { withTicks } from "./ticks/find.ts"

export interface Scan {
  readonly content: PageContent
  /** The glyphs that the words were made of, which are good until the next page is read. */
  readonly glyphs: Span
  /** The names of the files that are pinned to the page. */
  readonly attachments: ReadonlyArray<string>
  readonly hasPhoto: boolean
  readonly omissions: ReadonlyArray<Omission>
}

/** Turns a page back that is mostly in mirror writing, as for printing on film. */
const unmirrored = (runs: ReadonlyArray<Run>, content: PageContent): PageContent => {
  const mirrored = runs.filter((run) => !run.style.ocr && isMirrored(run))
  if (glyphCount(mirrored) * 2 <= glyphCount(runs)) return content
  const { turn } = mirrored[mirrored.length >> 1]!.style
  // The mirror lies along the lines.
  const reflected = ({ left, top, right, bottom }: Box): Box =>
    turn % 2 === 0
      ? { left, top: content.height - bottom, right, bottom: content.height - top }
      : { left: content.width - right, top, right: content.width - left, bottom }
  for (const run of runs) run.glyphs = run.glyphs.map((glyph) => glyphOf(reflected(glyph), glyph.text, glyph.style))
  return withBoxesMoved(content, reflected)
}

export const scanPage = (page: LoadedPage): Scan => {
  const { width, height } = page
  const allowance = new Allowance()
  const objects = objectsOf(page, allowance, "join text")
  const { paints, rules, fills, drawings, images, ribbons } = readArt(page, withoutArtInBlankLayers(page, objects))
  const { attachments, links, fields, comments, hiddenCharacters: inAnnotations } = readAnnotations(page, allowance)

  // What is printed.
  const runs = readRuns(page, objects, tagReader(page))
  addGlyphs(page, runs)
  foldReprints(runs)
  applyReplacements(runs, allowance)
  const hatching = takeHatching(runs)
  const hiddenCharacters = removeHidden(page, objects, paints, runs) + inAnnotations
  removeOverprints(runs)
  const watermarks = takeWatermarks(runs, page)

  // What it says.
  fitOcrWords(runs)
  unmirrorOcrWords(runs)
  const crossings = crossingsOf(runs, rules.concat(dashedLinesAmong(rules), ribbons))
  markStrikes(crossings)
  markStrikeouts(
    runs,
    comments.flatMap(({ kind, marks }) => (kind === "strikeout" ? marks : [])),
  )
  markOverstrikes(runs)
  const bars = writeFractions(crossings, runs, rules, page)
  fitClippedCells(runs)
  straightenSlants(runs, page)

  const art = unmirrored(runs, {
    width,
    height,
    words: [],
    rules: bars.size === 0 ? rules : rules.filter((rule) => !bars.has(rule)),
    fills,
    drawings: drawings.concat(hatching),
    images,
    links,
    fields,
    comments: comments.concat(watermarks, loneFractions(runs, rules, bars)),
    hiddenCharacters,
    garbledCharacters: 0,
  })
  const glyphs = store.join(runs)
  const { text, garbledCharacters } = withoutGarbledText(glyphs)
  const content = withTicks(page, objects, { ...art, words: wordsFromGlyphs(text, page), garbledCharacters })

  const omissions = allowance.omissions()
  if (garbledCharacters > 0) omissions.push({ _tag: "GarbledText" })
  if (hatching.length > 0) omissions.push({ _tag: "Hatching" })
  if (page.isDamaged) omissions.push({ _tag: "BrokenContent" })
  const hasPhoto = images.length > 0 && objects.some((object) => isPhoto(page, object))
  return { content, glyphs, attachments, hasPhoto, omissions }
}
