/** Takes the text that no one can see out of a page's runs, and marks a scan's OCR layer. */
import type { Glyph } from "../../layout/content.ts"
import { area, type Box, sharedArea, width } from "../../layout/geometry.ts"
import type { Paint } from "./art.ts"
import type { LoadedPage } from "./file.ts"
import { restyle } from "./glyphs.ts"
import type { PageObject } from "./objects.ts"
import { blankAmong, boxesMarkedBy } from "./proof.ts"
import type { Run } from "./runs.ts"
import { type Judge, judgeOf, type Verdict } from "./visibility.ts"

/** How far back PDFium looks for the text object that a later one repeats. */
const REPRINT_REACH = 5
const MAX_LAYERS = 32
const BEST_FIRST: ReadonlyArray<Verdict> = ["seen", "ocr", "doubted", "hidden"]
/** The letters that PDFium's own fonts can draw in place of a font that is not embedded. */
const ALWAYS_DRAWABLE = /^[ -\u00ff]*$/

const isBlank = (glyph: Glyph): boolean => glyph.text.trim() === "" || area(glyph) === 0

/** A glyph that PDFium has no shape for renders as nothing, though other viewers show it. */
const isDrawable = (run: Run, glyph: Glyph): boolean => run.typeface.embedded || ALWAYS_DRAWABLE.test(glyph.text)

/** A run and its later printings, which have no glyphs of their own. Text over its own shadow is such a pair. */
const printingsOf = (runs: ReadonlyArray<Run>, run: Run, index: number): Array<Run> => [
  run,
  ...runs
    .slice(index + 1, index + 1 + REPRINT_REACH)
    .filter(({ glyphs, bounds }) => glyphs.length === 0 && sharedArea(bounds, run.bounds) > area(run.bounds) / 2),
]

const rulingOn = (judge: Judge, { bounds, object, style, colour }: Run): ReturnType<Judge> =>
  judge({ bounds, clip: object.clip, order: object.order, size: style.size, colour })

/**
 * PDFium does not say whether a layer is off, but does not render one that is. A form XObject may be a layer too.
 * So one run from each is tried.
 */
const runsInBlankLayers = (page: LoadedPage, objects: ReadonlyArray<PageObject>, runs: ReadonlyArray<Run>) => {
  const layered = runs.filter((run) => run.marks.layers !== "" || run.object.container.handle !== 0)
  const layers = Map.groupBy(layered, (run) => `${run.object.container.handle}${run.marks.layers}`)
  const samples = [...layers.values()].slice(0, MAX_LAYERS).flatMap((members) => {
    const candidates = members.filter((run) => run.colour !== "unpainted" && !run.glyphs.every(isBlank))
    const [shortest] = candidates.sort((a, b) => width(a.bounds) - width(b.bounds))
    return shortest ? [{ object: shortest.object, bounds: shortest.bounds, members }] : []
  })
  return new Set(samples.length === 0 ? [] : blankAmong(page, objects, samples).flatMap(({ members }) => members))
}

/** Spaces, and accents with no width, have no ink to judge by, so they go the way of the glyph before them. */
const withoutHidden = (glyphs: ReadonlyArray<Glyph>, isHidden: (glyph: Glyph) => boolean): Array<Glyph> => {
  const first = glyphs.find((glyph) => !isBlank(glyph))
  let hiding = first === undefined || isHidden(first)
  return glyphs.filter((glyph) => {
    if (!isBlank(glyph)) hiding = isHidden(glyph)
    return !hiding
  })
}

/** Gives how many characters were taken out. */
export const removeHidden = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  paints: ReadonlyArray<Paint>,
  runs: ReadonlyArray<Run>,
): number => {
  const judge = judgeOf({ left: 0, top: 0, right: page.width, bottom: page.height }, paints)
  const switchedOff = runsInBlankLayers(page, objects, runs)
  const hidden = new Set<Box>()
  const doubted: Array<Glyph> = []
  const suspects = new Map<Run, ReadonlyArray<Run>>()

  for (const [index, run] of runs.entries()) {
    if (run.glyphs.length === 0 || (rulingOn(judge, run) === "seen" && !switchedOff.has(run))) continue
    const printings = printingsOf(runs, run, index)
    const rulings = printings.map((printing) => rulingOn(judge, printing))
    if (rulings.includes("ocr") && !rulings.includes("seen")) {
      restyle(run, { ...run.style, ocr: true })
      continue
    }
    for (const glyph of run.glyphs) {
      const verdicts = rulings.map((ruling) => (typeof ruling === "string" ? ruling : ruling(glyph)))
      const verdict = BEST_FIRST.find((best) => verdicts.includes(best))
      if (isBlank(glyph) || (verdict === "seen" && !switchedOff.has(run))) continue
      if (verdict === "hidden") hidden.add(glyph)
      else if (run.colour === "unpainted" || isDrawable(run, glyph)) doubted.push(glyph)
      suspects.set(run, printings)
    }
  }

  if (doubted.length > 0) {
    const drawn = [...suspects.values()].flat().map((run) => run.object)
    const marked = boxesMarkedBy(page, objects, drawn, doubted)
    for (const glyph of doubted) if (!marked.has(glyph)) hidden.add(glyph)
  }
  for (const run of suspects.keys()) run.glyphs = withoutHidden(run.glyphs, (glyph) => hidden.has(glyph))
  return hidden.size
}
