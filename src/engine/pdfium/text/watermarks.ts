/** Takes watermarks and stamps out of the text that they lie across, and makes them comments. */
import { count, median } from "../../../internal/collections.ts"
import type { Comment } from "../../../layout/content.ts"
import type { Size } from "../../../layout/frame.ts"
import { boundsOf, grown, holdsMiddleOf, sharedArea } from "../../../layout/geometry.ts"
import { type Glyph, store } from "../../../layout/glyphs/store.ts"
import { asOneLine } from "../../../layout/glyphs/words.ts"
import type { Run } from "./runs.ts"
import { linesOf, straighten } from "./slants.ts"

/** In ems of the page's usual text. */
const LARGE = 2
/** A watermark says little, however often. Slanted or faint text that says more is content. */
const WATERMARK_LENGTH = { min: 3, max: 200 }
/** It lies over at least so many letters and digits. A small label may sit in the box of a large figure. */
const MIN_COVERED = 3
/** A stamp that lies over no text has no more different lines. More are the labels of an axis. */
const MAX_STAMP_LINES = 3
/** In ems: the rim of a line's ink, which the lines around it may reach into. */
const RIM = 0.1
/** These bound the work on a page that is full of faint text. */
const MAX_SETS = 100
const MAX_COMPARISONS = 1_000_000

const coversText = (marks: ReadonlyArray<Run>, others: ReadonlyArray<Run>): boolean => {
  let covered = 0
  return marks.some((mark) => {
    const ink = grown(mark.bounds, -RIM * mark.style.size)
    const isCovered = (glyph: Glyph): boolean =>
      holdsMiddleOf(ink, glyph) &&
      /[\p{L}\p{N}]/u.test(glyph.text) &&
      mark.glyphs.some((each) => holdsMiddleOf(each, glyph))
    return others.some(
      (other) => sharedArea(ink, other.bounds) > 0 && (covered += count(other.glyphs, isCovered)) >= MIN_COVERED,
    )
  })
}

/** What the lines say, without the repeats and the pieces that the page's edge cuts off. */
const messageOf = (runs: ReadonlyArray<Run>, page: Size): Array<string> => {
  const before = runs.map((run) => run.glyphs)
  const texts = linesOf(runs).flatMap((line) => {
    straighten(line)
    // Tiles in a row share a baseline, so a line is cut where its first words come again.
    const text = asOneLine(store.join(line), page)
    return /^(.{3,}?)(?: \1)+$/.exec(text.slice(0, 10 * WATERMARK_LENGTH.max))?.[1] ?? text
  })
  runs.forEach((run, index) => (run.glyphs = before[index]!))
  const distinct = [...new Set(texts)].slice(0, WATERMARK_LENGTH.max)
  return distinct.filter((text) => !distinct.some((other) => other !== text && other.includes(text)))
}

/** A watermark is slanted, faint or large, and lies over other text. Or it is slanted, and unlike all other text. */
export const takeWatermarks = (runs: ReadonlyArray<Run>, page: Size): Array<Comment> => {
  const text = runs.filter(({ length, style }) => length > 0 && !style.ocr)
  const large = LARGE * median(text.map(({ style }) => style.size))
  const standsOut = (run: Run): boolean => run.baseline.oblique || run.isFaint || run.style.size >= large
  const candidates = text.filter(standsOut)
  if (candidates.length === 0 || candidates.length === text.length) return []
  const body = text.filter((run) => !standsOut(run))
  const colours = new Set(body.map(({ colour }) => colour))
  const sets = Map.groupBy(candidates, (run) => `${Math.round(run.style.size)} ${run.colour} ${run.baseline.oblique}`)

  return [...sets.values()].slice(0, MAX_SETS).flatMap((set) => {
    const { baseline, colour, style, isFaint } = set[0]!
    const isOverText = candidates.length * body.length <= MAX_COMPARISONS && coversText(set, body)
    if (!isOverText && !(baseline.oblique && (isFaint || style.size >= large || !colours.has(colour)))) return []
    const box = boundsOf(set.map(({ bounds }) => bounds))
    // A stamp may have a line of small print, such as a date, in its own colour.
    const ownColour = body.filter((run) => run.colour === colour)
    const isSmallPrint =
      ownColour.length < body.length / 2 && ownColour.every((run) => holdsMiddleOf(grown(box, style.size), run.bounds))
    const stamp = isSmallPrint ? set.concat(ownColour) : set
    const lines = messageOf(stamp, page)
    const says = lines.join(" ")
    const isBrief = says.length <= WATERMARK_LENGTH.max && (isOverText || lines.length <= MAX_STAMP_LINES)
    if (!isBrief || says.length < WATERMARK_LENGTH.min || !/\p{L}/u.test(says)) return []
    for (const run of stamp) run.glyphs = []
    return [{ ...box, kind: "watermark", author: "", text: says, marks: [] }]
  })
}
