/** Takes out of the text what is only drawn with glyphs over or under it: watermarks, stamps and hatching. */
import { median } from "../../../layout/collections.ts"
import type { Comment, Drawing } from "../../../layout/content.ts"
import type { Size } from "../../../layout/frame.ts"
import {
  boundsOf,
  grown,
  height,
  holdsMiddleOf,
  intersection,
  overlapX,
  overlapY,
  sharedArea,
} from "../../../layout/geometry.ts"
import { store } from "../../../layout/glyphs/store.ts"
import { textOf } from "../../../layout/glyphs/words.ts"
import { glyphCount, type Run } from "./runs.ts"
import { linesOf, straighten } from "./slants.ts"

/** In ems of the page's usual text. */
const LARGE = 2.5
/** A watermark says little, however often. Slanted or faint text that says more is content. */
const WATERMARK_LENGTH = { min: 3, max: 200 }
/** It lies over at least so many other glyphs. Type that is merely set tight touches a few. */
const MIN_COVERED = 6
/** In ems: the rim of a line's ink, which the lines around it may reach into. */
const RIM = 0.1
/** This bounds the work on a page that is full of faint text. */
const MAX_COMPARISONS = 1_000_000

const coversText = (marks: ReadonlyArray<Run>, others: ReadonlyArray<Run>): boolean => {
  if (marks.length * others.length > MAX_COMPARISONS) return false
  let covered = 0
  for (const mark of marks) {
    const ink = grown(mark.bounds, -RIM * mark.style.size)
    for (const other of others) {
      if (!(sharedArea(ink, other.bounds) > 0)) continue
      for (const glyph of other.glyphs)
        if (holdsMiddleOf(ink, glyph) && mark.glyphs.some((each) => holdsMiddleOf(each, glyph))) covered++
      if (covered >= MIN_COVERED) return true
    }
  }
  return false
}

/** What the lines say, without the repeats and the pieces that the page's edge cuts off. */
const messageOf = (runs: ReadonlyArray<Run>, page: Size): string => {
  const before = runs.map((run) => run.glyphs)
  const texts = linesOf(runs).flatMap((line) => {
    straighten(line)
    // Tiles in a row share a baseline, so a line is cut where its first words come again.
    const text = textOf(store.join(line), page)
    return /^(.{3,}?)(?: \1)+$/.exec(text.slice(0, 10 * WATERMARK_LENGTH.max))?.[1] ?? text
  })
  runs.forEach((run, index) => (run.glyphs = before[index]!))
  const distinct = [...new Set(texts)].slice(0, WATERMARK_LENGTH.max)
  return distinct.filter((text) => !distinct.some((other) => other !== text && other.includes(text))).join(" ")
}

/** A watermark is set in one way, and has two of these signs: slanted, faint or large, and over other text. */
export const takeWatermarks = (runs: ReadonlyArray<Run>, page: Size): Array<Comment> => {
  const text = runs.filter(({ length, style }) => length > 0 && !style.ocr)
  const large = LARGE * median(text.map(({ style }) => style.size))
  const standsOut = (run: Run): boolean => run.baseline.oblique || run.isFaint || run.style.size >= large
  const candidates = text.filter(standsOut)
  if (candidates.length === 0) return []
  const body = text.filter((run) => !standsOut(run))
  const sets = Map.groupBy(
    candidates,
    ({ style, colour, baseline }) => `${Math.round(style.size)} ${colour} ${baseline.oblique}`,
  )
  return [...sets.values()].flatMap((set) => {
    const { baseline, isFaint } = set[0]!
    if (!(baseline.oblique && isFaint && body.length > 0) && !coversText(set, body)) return []
    const message = messageOf(set, page)
    if (message.length < WATERMARK_LENGTH.min || message.length > WATERMARK_LENGTH.max || !/\p{L}/u.test(message))
      return []
    for (const run of set) run.glyphs = []
    return [{ ...boundsOf(set.map(({ bounds }) => bounds)), kind: "watermark", author: "", text: message, marks: [] }]
  })
}

const MIN_TILES = 24
/** In ems: rows of tiles touch, where rows of stars or letters have room between them. */
const SEAM = 0.06
const MIN_TILE_HEIGHT = 0.4

/** Old drawing programs fill a shape with rows of one glyph from a pattern font. Gives the areas so filled. */
export const takeHatching = (runs: ReadonlyArray<Run>): Array<Drawing> => {
  const rows = runs.filter((run) => run.isOneGlyphRepeated && height(run.bounds) >= MIN_TILE_HEIGHT * run.style.size)
  if (glyphCount(rows) < MIN_TILES) return []
  const touch = (a: Run, b: Run | undefined): boolean =>
    b !== undefined && overlapX(a.bounds, b.bounds) > 0 && overlapY(a.bounds, b.bounds) > -SEAM * a.style.size
  return [...Map.groupBy(rows, ({ style }) => style.font)].flatMap(([font, own]) => {
    const tiled = own.filter((run, index) => touch(run, own[index - 1]) || touch(run, own[index + 1]))
    const all = runs.filter(({ style, length }) => style.font === font && length > 0)
    if (glyphCount(tiled) < MIN_TILES) return []
    // In a font that is used for little else, a lone tile is hatching too.
    return (
      glyphCount(own) * 2 > glyphCount(all) ? all.filter((run) => run.length === 1 || own.includes(run)) : tiled
    ).map((run) => {
      const segments = run.length
      run.glyphs = []
      return { ...intersection(run.bounds, run.object.clip), segments }
    })
  })
}
