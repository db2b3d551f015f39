import { describe, expect, it } from "@effect/vitest"
import type { Comment } from "../../../src/layout/content.ts"
import type { Box } from "../../../src/layout/geometry.ts"
import { judgePicture } from "../../../src/layout/picture/judge.ts"
import { box, grid, lines, page, type Parts, text } from "../support.ts"
import { LINES } from "./samples.ts"

const WHOLE_PAGE = box(0, 0, 612, 792)
const BLUE = 0x2255aa
const PALE = 0xddeeff
const prose = lines(LINES, 72, 140)
const fullPageOfProse = lines(Array.from({ length: 11 }, () => LINES).flat(), 72, 72)

const times = <A>(count: number, make: (index: number) => A) => Array.from({ length: count }, (_, index) => make(index))
const sized = (left: number, top: number, width: number, height: number) => box(left, top, left + width, top + height)
const drawing = (bounds: Box, segments: number) => ({ ...bounds, segments })
const fill = (bounds: Box, colour = BLUE) => ({ ...bounds, colour })
const comment = (kind: Comment["kind"]) => ({ ...sized(72, 140, 80, 20), kind, author: "", text: "", marks: [] })
const withLine = (line: string) => ({ glyphs: [...prose, ...text(line, 72, 300)] })

/** A page of prose, unless the parts bring their own glyphs. */
const judge = (parts: Parts, tables: Box[] = []) => judgePicture(page({ glyphs: prose, ...parts }), tables)

type Cases = Record<string, Parts>

const REQUIRED: Cases = {
  "a scan": { glyphs: [], images: [WHOLE_PAGE] },
  "a scan in strips": { glyphs: [], images: times(99, (row) => sized(0, row * 8, 612, 8)) },
  "a scan with an OCR layer": { glyphs: lines(LINES, 72, 140, { ocr: true }), images: [WHOLE_PAGE] },
  "a scan under a typed notice": { glyphs: lines(LINES, 72, 10), images: [box(0, 90, 612, 792)] },
  "a small image alone": { glyphs: [], images: [sized(72, 72, 60, 20)] },
  "a plan of straight lines": {
    glyphs: [],
    rules: times(4, (at) => grid([72 + at * 90, 150 + at * 90], [72, 200])).flat(),
  },
  "a drawing with a caption": {
    glyphs: text("The tower, seen from the landing stage", 72, 600),
    drawings: [drawing(sized(100, 150, 400, 400), 900)],
  },
  "text drawn as outlines, beside less that is real": {
    drawings: times(900, (index) => drawing(sized(72 + (index % 75) * 6, 300 + Math.floor(index / 75) * 12, 5, 8), 24)),
  },
}

const FIGURE: Cases = {
  "one short line": { glyphs: text("The end.", 72, 72) },
  "a photo": { images: [sized(72, 300, 200, 150)] },
  "a photo on a very long page": { height: 14_000, images: [sized(72, 600, 200, 150)] },
  "a line of text that is an image": { images: [sized(72, 300, 220, 14)] },
  "a line chart": { drawings: [drawing(sized(100, 300, 300, 120), 6)] },
  "upright bars": {
    fills: [40, 90, 65].map((height, at) => fill(box(100 + at * 40, 500 - height, 125 + at * 40, 500))),
  },
  "level bars": { fills: [140, 90, 200].map((width, at) => fill(sized(150, 300 + at * 30, width, 12))) },
  "two bars side by side": { fills: [140, 90].map((width, at) => fill(sized(150, 300 + at * 30, width, 24))) },
  "one stacked bar": {
    fills: [
      fill(sized(100, 300, 40, 30)),
      fill(sized(140, 300, 120, 30), 0x22aa55),
      fill(sized(260, 300, 70, 30), 0xaa2222),
    ],
  },
  "bars drawn as lines": { rules: times(8, (at) => box(100 + at * 20, 480 - at * 12, 101 + at * 20, 500)) },
  "boxes joined by arrows": {
    rules: [
      ...[100, 250, 400].flatMap((left) => grid([left, left + 90], [300, 340])),
      sized(190, 320, 60, 1),
      sized(340, 320, 60, 1),
    ],
    drawings: [drawing(sized(244, 317, 6, 6), 4), drawing(sized(394, 317, 6, 6), 4)],
  },
  "an ink annotation": { comments: [comment("mark")] },
  "a lost sign before a number": withLine("The level was \uFFFD0.93 metres."),
  "a lost character inside a number": withLine("The level was 12\uF02E5 metres."),
}

const NONE: Cases = {
  prose: {},
  "a blank page": { glyphs: [] },
  "a blank page with a background": { glyphs: text("   ", 72, 72), fills: [fill(WHOLE_PAGE, PALE)] },
  "a ruled table": { rules: grid([72, 200, 350, 540], [300, 320, 340, 360, 380]) },
  "striped rows": { fills: times(8, (row) => fill(sized(72, 300 + row * 28, 468, 14), PALE)) },
  "highlighted lines": {
    fills: LINES.map((line, row) => fill(sized(72, 140 + row * 12, line.length * 5, 10), 0xffff00)),
  },
  underlines: { rules: times(8, (row) => sized(72, 300 + row * 14, 100 + row * 30, 1)) },
  "a rounded page border": { drawings: [drawing(box(30, 30, 582, 762), 17)] },
  "a rounded panel around the text": { drawings: [drawing(box(62, 130, 430, 210), 17)] },
  "a header band": { images: [box(0, 0, 612, 80)] },
  "a band down the side": { images: [box(0, 0, 60, 792)] },
  "an image behind a line of text": { images: [sized(70, 139, 300, 12)] },
  "a strip of background from edge to edge": { images: [sized(0, 400, 612, 14)] },
  "a logo": { images: [sized(420, 30, 140, 70)] },
  "a flourish in the corner": { drawings: [drawing(box(0, 600, 300, 792), 30)] },
  "drawn bullets": { drawings: times(20, (row) => drawing(sized(60, 143 + row * 12, 4, 4), 13)) },
  "a background image behind a full page of text": { glyphs: fullPageOfProse, images: [WHOLE_PAGE] },
  "a highlight annotation": { comments: [comment("highlight")] },
  "a lost bullet before a number": withLine("\uF0B7  12 spare panes"),
}

describe("judgePicture", () => {
  describe.each([
    ["required", REQUIRED],
    ["figure", FIGURE],
    ["none", NONE],
  ])("says %s", (need, cases) => {
    it.each(Object.entries(cases))("for %s", (_, parts) => expect(judge(parts)).toBe(need))
  })

  it("requires a picture for a garbled line, and offers one for a garbled label", () => {
    expect([judge({ garbledCharacters: 60 }), judge({ garbledCharacters: 20 })]).toEqual(["required", "figure"])
  })

  it("takes pale bars in a table for shading, and strong ones for a chart", () => {
    const bars = (colour: number) =>
      [140, 90, 200].map((width, at) => fill(sized(150, 300 + at * 30, width, 12), colour))
    const table = box(72, 290, 540, 400)
    expect([judge({ fills: bars(PALE) }, [table]), judge({ fills: bars(BLUE) }, [table])]).toEqual(["none", "figure"])
  })

  it("offers a picture of a table whose cells hold drawn ticks", () => {
    const images = times(4, (row) => sized(400, 303 + row * 20, 10, 10))
    expect([judge({ images }, [box(72, 300, 540, 380)]), judge({ images })]).toEqual(["figure", "none"])
  })

  it("takes the letters of a logo in a cell for no ticks", () => {
    const drawings = times(4, (letter) => drawing(sized(80 + letter * 11, 303, 10, 10), 30))
    expect(judge({ drawings }, [box(72, 300, 540, 380)])).toBe("none")
  })

  it("counts one space between words, however many are drawn", () => {
    const words = (count: number, gap: string) => text(times(count, () => "tide").join(gap), 0, 72, { size: 2 })
    const undrawn = words(41, " ").filter((glyph) => glyph.text !== " ")
    expect([judge({ glyphs: undrawn }), judge({ glyphs: words(40, "    ") })]).toEqual(["none", "figure"])
  })

  it("copes with a great many paths, and with boxes that are not numbers", () => {
    const paths = times(100_000, (index) => drawing(sized(100 + (index % 50), 300, 300, 300), 3))
    expect(judge({ drawings: [drawing(box(NaN, NaN, NaN, NaN), 3), ...paths] })).toBe("figure")
  })
})
