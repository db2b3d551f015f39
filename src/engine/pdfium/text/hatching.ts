/** Takes hatching out of the text. Old drawing programs fill a shape with rows of one glyph from a pattern font. */
import { distinct } from "../../../internal/collections.ts"
import type { Drawing } from "../../../layout/content.ts"
import { intersection, overlapX } from "../../../layout/geometry.ts"
import { store } from "../../../layout/glyphs/store.ts"
import { glyphCount, type Run } from "./runs.ts"

const MIN_TILES = 24
/** A pattern font shows no more different glyphs on a page. */
const MAX_PATTERNS = 8
/** In ems: rows of tiles touch, where rows of stars or letters have room between them. */
const PITCH = { min: 0.3, max: 1.05 }
/** How many runs further down the page the next row is looked for. */
const REACH = 200

/** The runs that have another right above or below them. */
const stackedAmong = (runs: ReadonlyArray<Run>): Set<Run> => {
  const sorted = runs.toSorted((a, b) => a.baseline.f - b.baseline.f)
  const stacked = new Set<Run>()
  sorted.forEach((run, index) => {
    const below = sorted.slice(index + 1, index + REACH).find((other) => {
      const pitch = (other.baseline.f - run.baseline.f) / run.style.size
      return pitch >= PITCH.min && pitch <= PITCH.max && overlapX(run.bounds, other.bounds) > 0
    })
    if (below) stacked.add(run).add(below)
  })
  return stacked
}

const hatchingIn = (font: ReadonlyArray<Run>): ReadonlyArray<Run> => {
  const isTile = (run: Run): boolean => run.length === 1 || run.isOneGlyphRepeated
  const isPatternFont = font.every(isTile) && distinct(font, ({ start }) => store.code[start]!) <= MAX_PATTERNS
  const rows = font.filter((run) => (isPatternFont || run.isOneGlyphRepeated) && !/[\d$]/.test(store.textAt(run.start)))
  if (glyphCount(rows) < MIN_TILES) return []
  const stacked = [...stackedAmong(rows)]
  // In a font that is used for nothing else, a lone row is hatching too.
  return glyphCount(stacked) < MIN_TILES ? [] : isPatternFont ? rows : stacked
}

/** Gives the areas that were filled. */
export const takeHatching = (runs: ReadonlyArray<Run>): Array<Drawing> => {
  const printed = runs.filter(({ length, colour }) => length > 0 && colour !== "unpainted")
  return [...Map.groupBy(printed, ({ style }) => style.font).values()].flatMap(hatchingIn).map((run) => {
    const segments = run.length
    run.glyphs = []
    return { ...intersection(run.bounds, run.object.clip), segments }
  })
}
