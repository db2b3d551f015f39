import { describe, expect, it } from "vitest"
import { marksOf, Pixel } from "../../../src/engine/ocr/marks.ts"
import { looksLikeText } from "../../../src/engine/ocr/need.ts"
import { sheetOf } from "../../../src/engine/ocr/sheet.ts"
import { text } from "../pdfium/support.ts"
import { imageOf, lines } from "./scans.ts"

describe("an image for OCR", () => {
  it("has as many marks as a flood fill finds", () => {
    let seed = 7
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
    for (let run = 0; run < 50; run++) {
      const [width, height] = [20, 15]
      // A mask always has a border of paper.
      const data = new Uint8Array(width * height).map((_, at) =>
        Number(at % width > 0 && at % width < width - 1 && random() < 0.35),
      )
      const left = data.slice()
      const fill = (at) => {
        if (left[at] !== 1) return 0
        left[at] = 0
        for (const row of [-width, 0, width]) for (const column of [-1, 0, 1]) fill(at + row + column)
        return 1
      }
      expect(marksOf({ data, width, height }, Pixel.ink)).toHaveLength(data.reduce((sum, _, at) => sum + fill(at), 0))
    }
  })

  it("has no line of text where a rule is broken", async () => {
    const broken = "0.6 w 200 700 m 200 600 l S 200 590 m 200 582 l S 200 570 m 200 562 l S"
    const sheet = sheetOf(await imageOf(text("Depth", 100, 650) + text("1", 300, 650) + broken))
    expect([sheet.lines.length, sheet.rules.length]).toEqual([2, 1])
  })

  it("leaves nothing of a close grid of thick rules beside its text", async () => {
    const cells = Array.from({ length: 24 }, (_, at) => [60 + 70 * (at % 3), 700 - 12 * Math.floor(at / 3)])
    const grid = cells.map(([x, y]) => `${x} ${y} 70 12 re S ${text("07012015", x + 2.5, y + 2.5, 9.5)}`)
    const sheet = sheetOf(await imageOf(`1.1 w ${grid.join("")}`))
    expect(sheet.lines.map(({ marks }) => marks.length)).toEqual(Array(24).fill(8))
  })

  it("has a line either side of a row of dots", async () => {
    const sheet = sheetOf(await imageOf(text(`Total${".".repeat(60)}96`)))
    expect(sheet.lines.map(({ left, right }) => right - left < 80)).toEqual([true, true])
  })

  it("on a typed page is not worth reading for the dashes of a hatched bar", async () => {
    const dashes = Array.from(
      { length: 900 },
      (_, at) => `${100 + 1.8 * (at % 60)} ${400 + 5 * Math.floor(at / 60)} 1 1.4 re `,
    )
    expect(looksLikeText(await imageOf(`${dashes.join("")} f`), 400)).toBe(false)
  })

  it("on a typed page is worth reading if it is a notice, and not if it is a chart", async () => {
    const axis = [0, 1, 2, 3, 4].map(
      (step) => text(`${2018 + step}`, 100 + 90 * step, 380) + text(`${100 * step + 100}`, 60, 400 + 60 * step),
    )
    const chart = `${text("Cumulative total return over five years", 200, 700)}${axis.join("")} 100 400 m 250 600 l 500 500 l S`
    expect([looksLikeText(await imageOf(lines()), 1500), looksLikeText(await imageOf(chart), 1500)]).toEqual([
      true,
      false,
    ])
  })
})
