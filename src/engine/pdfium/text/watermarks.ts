/** Takes watermarks and stamps out of the text that they lie across, and makes them comments. */
import { median } from "../../../layout/collections.ts"
import type { Comment } from "../../../layout/content.ts"
import type { Size } from "../../../layout/frame.ts"
import { boundsOf, grown, holdsMiddleOf, sharedArea } from "../../../layout/geometry.ts"
import { store } from "../../../layout/glyphs/store.ts"
import { textOf } from "../../../layout/glyphs/words.ts"
import type { Run } from "./runs.ts"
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
