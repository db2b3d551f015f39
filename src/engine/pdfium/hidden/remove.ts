/** Takes the text that no one can see out of a page's runs, and marks a scan's OCR layer. */
import { most } from "../../../internal/collections.ts"
import { type Box, holdsMiddleOf, sharedArea } from "../../../layout/geometry.ts"
import type { Glyph } from "../../../layout/glyphs/store.ts"
import type { Paint } from "../art.ts"
import { mayCut } from "../clips.ts"
import type { LoadedPage } from "../file.ts"
import { areaScale } from "../matrix.ts"
import type { PageObject } from "../objects.ts"
import { glyphCount, type Run } from "../text/runs.ts"
import { annotationPaints, withImagesMeasured } from "./covers.ts"
import { runsInBlankLayers } from "./layers.ts"
import { isBlank, prepareToDraw, sightsOf } from "./proof.ts"
import { blackoutsOf, isOpaque, type Judge, judgeOf } from "./visibility.ts"

/** The letters that PDFium's own fonts can draw in place of a font that is not embedded. */
const ALWAYS_DRAWABLE = /^[ -\u00ff]*$/

/**
 * Whether a blank rendering means that the glyph is unseen. It does not for text that serves as a clip, nor for a
 * glyph that PDFium has no shape for and other viewers have.
 */
const isProvable = ({ typeface, colour }: Run, glyph: Glyph): boolean =>
  colour === "unpainted" || (colour !== "mixed" && (typeface.embedded || ALWAYS_DRAWABLE.test(glyph.text)))

const wordsIn = ({ glyphs }: Run): Array<Array<Glyph>> => {
  const words: Array<Array<Glyph>> = [[]]
  for (const glyph of glyphs) {
    if (isBlank(glyph)) words.push([])
    else words.at(-1)?.push(glyph)
  }
  return words
}

/** A word is kept if any of it shows, so a rounded corner that comes near one letter is no cause for doubt. */
const mayNotShow = (run: Run): boolean => {
  const isCut = (box: Box): boolean => mayCut(run.object.clip, box)
  const isAllCut = (word: ReadonlyArray<Glyph>): boolean => word.length > 0 && word.every(isCut)
  return run.isMasked || (isCut(run.bounds) && (run.length === 0 || wordsIn(run).some(isAllCut)))
}

const rulingOn = (judge: Judge, run: Run): ReturnType<Judge> => {
  const { bounds, object, style, colour } = run
  return judge({
    bounds,
    clip: object.clip,
    order: object.order,
    size: style.size,
    shrunk: areaScale(object.container.matrix) < 1,
    mayNotShow: mayNotShow(run),
    colour,
  })
}

/** Spaces and accents have no ink in their own box to judge by, so they go the way of the glyph before them. */
const withoutHidden = (glyphs: ReadonlyArray<Glyph>, hidden: ReadonlySet<Glyph>): Array<Glyph> => {
  const first = glyphs.find((glyph) => !isBlank(glyph))
  let hiding = first !== undefined && hidden.has(first)
  return glyphs.filter((glyph) => {
    if (!isBlank(glyph)) hiding = hidden.has(glyph)
    return !hiding
  })
}

/** A run that may be hidden, wholly or in part. */
interface Suspect {
  readonly run: Run
  readonly printings: ReadonlyArray<Run>
  readonly hidden: ReadonlyArray<Glyph>
  /** Each with the place where its ink would show. */
  readonly doubted: ReadonlyArray<{ readonly glyph: Glyph; readonly place: Box }>
}

/**
 * A glyph is as visible as the best of its printings. A word that an edge cuts through is kept whole, since what is
 * left of it would be another word or number.
 */
const examine = (judge: Judge, run: Run, printings: Array<Run>, inBlankLayer: boolean): Suspect | "ocr" => {
  const rulings = printings.map((printing) => rulingOn(judge, printing))
  if (rulings.includes("ocr") && !rulings.includes("seen")) return "ocr"
  const judged = (glyph: Glyph) => rulings.map((ruling) => (typeof ruling === "string" ? ruling : ruling(glyph)))
  const verdicts = new Map(run.glyphs.map((glyph) => [glyph, judged(glyph)]))
  const verdictsOn = (glyph: Glyph) => verdicts.get(glyph)!
  const isGone = (glyph: Glyph): boolean => verdictsOn(glyph).every((verdict) => verdict === "hidden")
  const isDoubted = (glyph: Glyph): boolean =>
    (inBlankLayer || !verdictsOn(glyph).includes("seen")) && isProvable(run, glyph)
  const words = wordsIn(run)
  const hidden = words.filter((word) => word.every(isGone)).flat()
  const doubted = words.flatMap((word) => {
    const inView = word.filter((glyph) => !isGone(glyph))
    return inView.length > 0 && inView.every(isDoubted) ? word : inView.filter(isDoubted)
  })
  const placed = (glyph: Glyph) => {
    const [verdict, ...others] = verdictsOn(glyph)
    // All the ink of a sign such as an underscore may lie outside the covered part.
    const isNarrowed = typeof verdict === "object" && others.length === 0 && /[\p{L}\p{N}]/u.test(glyph.text)
    return { glyph, place: isNarrowed ? verdict : glyph }
  }
  return { run, printings, hidden, doubted: doubted.map(placed) }
}

const confirmed = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  all: ReadonlyArray<Suspect>,
  paints: ReadonlyArray<Paint>,
): Array<Glyph> => {
  const suspects = all.filter(({ doubted }) => doubted.length > 0)
  if (suspects.length === 0) return []
  for (const { run } of suspects) prepareToDraw(page, run)
  const drawn = suspects.flatMap(({ printings }) => printings.map((run) => run.object))
  const places = suspects.flatMap(({ doubted }) => doubted.map(({ place }) => place))
  const isAnnotated = paints.at(-1)?.kind === "annotation"
  const sights = sightsOf(page, objects, drawn, places, isAnnotated)
  const images = paints.filter(({ kind }) => kind === "image")
  const grouped = paints.filter(({ order }) => (objects[order]?.container.depth ?? 0) > 0)
  return suspects.flatMap(({ run, doubted }) => {
    const unmarked = doubted.filter(({ place }) => sights.get(place) !== "marked")
    if (unmarked.length === 0) return []
    const meets = ({ box }: Paint): boolean => sharedArea(box, run.bounds) > 0
    const isUnderImage = images.some((image) => image.order > run.object.order && meets(image))
    if (most(unmarked, ({ place }) => sights.get(place) === "busy")) {
      // A flattened page or a pasted scan shows the same words in the image that covers them.
      if (isUnderImage) return []
      // Browsers fill letters with a gradient by masking a group with their shapes, and add the text unpainted.
      if (run.colour === "unpainted" && grouped.some(meets)) return []
    }
    const unseen = new Set(unmarked.map(({ glyph }) => glyph))
    if (!mayNotShow(run) && !isUnderImage) return [...unseen]
    // The edge of a mask, a clip or a stamp may cut through a word by chance. A bar is meant to hide its part.
    const bars = paints.filter((paint) => paint.order > run.object.order && isOpaque(paint) && meets(paint))
    const isBarred = (glyph: Glyph): boolean => unseen.has(glyph) && bars.some(({ box }) => holdsMiddleOf(box, glyph))
    return wordsIn(run).flatMap((word) => (word.every((glyph) => unseen.has(glyph)) ? word : word.filter(isBarred)))
  })
}

/** Gives how many characters were taken out, not counting spaces. */
export const removeHidden = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  art: ReadonlyArray<Paint>,
  runs: ReadonlyArray<Run>,
): number => {
  const paints = withImagesMeasured(page, objects, art, runs).concat(annotationPaints(page))
  const whole = { left: 0, top: 0, right: page.width, bottom: page.height }
  const glyphs = glyphCount(runs)
  const judge = judgeOf(whole, paints, glyphs)
  let isBlackedOut: ((glyph: Box) => boolean) | undefined
  const switchedOff = runsInBlankLayers(page, objects, runs)
  const isSeen = (run: Run): boolean => rulingOn(judge, run) === "seen" && !switchedOff.has(run)
  const suspects: Array<Suspect> = []
  for (const run of runs) {
    if (run.length === 0 || isSeen(run)) continue
    const finding = examine(judge, run, [run, ...(run.reprints ?? [])], switchedOff.has(run))
    if (finding !== "ocr") suspects.push(finding)
    else {
      run.restyle({ ocr: true })
      const blackedOut = run.glyphs.filter((isBlackedOut ??= blackoutsOf(whole, paints, glyphs)))
      suspects.push({ run, printings: [], hidden: blackedOut.filter((glyph) => !isBlank(glyph)), doubted: [] })
    }
  }
  const hidden = new Set([
    ...suspects.flatMap((suspect) => suspect.hidden),
    ...confirmed(page, objects, suspects, paints),
  ])
  if (hidden.size === 0) return 0
  for (const { run } of suspects) run.glyphs = withoutHidden(run.glyphs, hidden)
  return Array.from(hidden).reduce((count, { text }) => count + text.length, 0)
}
