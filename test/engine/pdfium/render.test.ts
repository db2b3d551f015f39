import { describe, expect, it } from "@effect/vitest"
import { readFileSync } from "node:fs"
import { darkPixels, levelAt } from "./pixels.ts"
import { font, open, stream, text } from "./support.ts"

const PIXELS = 200_000
const PLENTY = 100_000_000
const AT_200_DPI = 200 / 72

const fixture = (name) => open(readFileSync(new URL(`../../../fixtures/${name}.pdf`, import.meta.url)))
const render = (source, pixels = PIXELS) => open(source).renderPage(1, pixels)
const block = (x, y, width, height) => `${x} ${y} ${width} ${height} re f\n`
const shape = ({ width, height }) => width / height
const sizeOf = ({ width, height }) => [width, height]

/** A grey image of random levels from `darkest` to 255. */
const noise = (side, darkest) => {
  const levels = Buffer.from(
    Array.from({ length: side * side }, (_, at) => darkest + ((at * at * 31 + at) % (256 - darkest))),
  )
  const entries = `/Subtype /Image /Width ${side} /Height ${side} /BitsPerComponent 8 /ColorSpace /DeviceGray`
  return {
    resources: "/XObject << /I @image >>",
    objects: { image: stream(`${levels.toString("hex")}>`, `${entries} /Filter /ASCIIHexDecode`) },
  }
}

describe("size", () => {
  it.each([1, 7, 1000, PIXELS])("is at most %i pixels, and never empty", (pixels) => {
    const { data, width, height, channels } = render({ content: block(50, 400, 500, 20) }, pixels)
    expect(width * height).toBeGreaterThan(0)
    expect(width * height).toBeLessThanOrEqual(pixels)
    expect(data).toHaveLength(width * height * channels)
  })

  it("spends the pixels on the content, in its own proportions", () => {
    const bitmap = render({ content: block(100, 300, 400, 190) })
    expect(bitmap.width * bitmap.height).toBeGreaterThan(0.98 * PIXELS)
    expect(shape(bitmap)).toBeCloseTo(2, 1)
    expect(darkPixels(bitmap)).toBeGreaterThan(0.8 * PIXELS)
  })

  it("stops at 200 dpi", () => {
    expect(darkPixels(render({ content: block(100, 300, 72, 72) }, PLENTY)) / 200 ** 2).toBeCloseTo(1, 1)
  })

  it("goes on to the resolution of a finer image", () => {
    const bitmap = render(
      { content: "200 0 0 200 0 0 cm /I Do", page: "/CropBox [0 0 200 200]", ...noise(800, 0) },
      PLENTY,
    )
    expect(sizeOf(bitmap)).toEqual([800, 800])
  })

  it("goes on to the resolution of a scan in tiles, but not of one tile", () => {
    const tile = (at) => `q 50 0 0 50 ${50 * (at % 4)} ${50 * (at >> 2)} cm /I Do Q `
    const widthWith = (...tiles) =>
      render({ content: tiles.map(tile).join(""), page: "/CropBox [0 0 200 200]", ...noise(200, 0) }, PLENTY).width
    expect(widthWith(...Array(16).keys())).toBe(800)
    expect(widthWith(0, 15)).toBe(Math.floor(200 * AT_200_DPI))
  })

  it("enlarges a tiny page", () => {
    expect(sizeOf(render({ page: "/CropBox [0 0 10 5]" }, PLENTY))).toEqual([555, 277])
  })

  it("keeps each side within 8,000 pixels", () => {
    const bitmap = render({ content: block(0, 40, 14_000, 20), page: "/MediaBox [0 0 14400 100]" }, PLENTY)
    expect(bitmap.width).toBeGreaterThan(7990)
    expect(bitmap.width).toBeLessThanOrEqual(8000)
  })

  it("gives a blank page whole", () => {
    expect(shape(render({}))).toBeCloseTo(600 / 800, 2)
  })

  it("turns a rotated page as it is shown", () => {
    const bitmap = render({ content: block(100, 300, 400, 20) + block(100, 300, 20, 190), page: "/Rotate 90" })
    expect(shape(bitmap)).toBeCloseTo(0.5, 1)
    expect([levelAt(bitmap, 0.09, 0.5), levelAt(bitmap, 0.5, 0.045), levelAt(bitmap, 0.9, 0.9)]).toEqual([0, 0, 255])
  })
})

describe("a region", () => {
  const source = { content: block(300, 700, 300, 100) }
  const zoom = (options) => open(source).renderPage(1, PIXELS, options)

  it("gets all the pixels, and keeps its margins", () => {
    const bitmap = zoom({ region: [0.45, 0.1, 0.55, 0.15] })
    expect(bitmap.width * bitmap.height).toBeGreaterThan(0.99 * PIXELS)
    expect(shape(bitmap)).toBeCloseTo(60 / 40, 1)
    const corners = [levelAt(bitmap, 0.52, 0.48), levelAt(bitmap, 0.48, 0.48), levelAt(bitmap, 0.52, 0.52)]
    expect(corners).toEqual([0, 255, 255])
  })

  it("is a part of the page once that is upright", () => {
    const bitmap = zoom({ region: [0, 0, 0.12, 0.49], turn: 1 })
    expect(darkPixels(bitmap)).toBe(bitmap.width * bitmap.height)
  })

  it.each([[undefined], [[0, 0, 1, 0.1]]])("keeps within a longest side: %j", (region) => {
    expect(zoom({ region, maxSide: 300 }).width).toBeOneOf([299, 300])
  })
})

describe("cropping", () => {
  const body = block(200, 300, 200, 200)

  it.each([
    ["a small page number", text("1", 300, 20, 6)],
    ["faint text", `0.85 g ${text("draft", 300, 20, 8)}`],
    ["a hairline", "0.1 w 280 20 m 320 20 l S"],
    ["a pale tint", `0.96 g ${block(280, 20, 40, 10)}`],
  ])("keeps %s far from the rest", (_, mark) => {
    expect(render({ content: body + mark }, PLENTY).height).toBeGreaterThan(480 * AT_200_DPI)
  })

  it("sees through specks, and grainy off-white paper", () => {
    const specks = block(30, 30, 1, 1) + block(560, 700, 0.8, 0.8)
    const bitmap = render({ content: `q 600 0 0 800 0 0 cm /I Do Q ${specks}${body}`, ...noise(200, 240) })
    expect(darkPixels(bitmap)).toBeGreaterThan(0.8 * PIXELS)
  })

  it("takes a dark background for paper", () => {
    expect(shape(render({ content: `${block(0, 0, 600, 800)} 1 g ${body}` }))).toBeCloseTo(1, 1)
  })

  it("finds a line of text on a huge page", () => {
    const bitmap = render({ content: text("Low water at noon", 9000, 5000), page: "/MediaBox [0 0 14400 14400]" })
    expect(bitmap.width).toBeLessThan(200 * AT_200_DPI)
    expect(darkPixels(bitmap)).toBeGreaterThan(500)
  })

  it("crops a scan to its text", () => {
    expect(shape(fixture("scan").renderPage(1, PIXELS))).toBeGreaterThan(3)
  })
})

describe("colour", () => {
  it("is left out of a page that has none", () => {
    expect([1, 2, 3].map((page) => fixture("mixed").renderPage(page, PIXELS).channels)).toEqual([1, 1, 3])
  })

  it.each([
    ["1 0 0", 3],
    ["0 1 0", 3],
    ["0 0 1", 3],
    ["0.5 0.5 0.52", 1],
  ])("gives a thin line of %s on a black page %i channels", (colour, channels) => {
    const content = `${block(50, 100, 500, 600)}${colour} rg ${block(300, 400, 2, 40)}`
    expect(render({ content }).channels).toBe(channels)
  })

  it("comes as red, green, blue", () => {
    const { data } = render({ content: `1 0.6 0.2 rg ${block(0, 0, 600, 800)}` })
    expect([...data.subarray(0, 3)]).toEqual([255, 153, 51])
  })
})

describe("forms and annotations", () => {
  const field = (value) => ({
    content: "90 690 220 40 re S",
    page: "/Annots [@field]",
    catalog: `/AcroForm << /Fields [@field] /DR << /Font << /F ${font("Helvetica")} >> >> >>`,
    objects: {
      field: `<< /Subtype /Widget /FT /Tx /T (port) /V (${value}) /DA (/F 12 Tf 0 g) /Rect [100 700 300 720] /F 4 >>`,
    },
  })

  it("draws a value that has no appearance stream, with no tint", () => {
    const [filled, empty] = [render(field("Westhaven")), render(field(""))]
    expect(darkPixels(filled) - darkPixels(empty)).toBeGreaterThan(500)
    expect([filled.channels, levelAt(filled, 0.8, 0.5)]).toEqual([1, 255])
  })

  it("draws an annotation in the margin, and crops around it", () => {
    const square = "<< /Subtype /Square /Rect [20 20 120 120] /IC [0 0 1] /F 4 >>"
    const bitmap = render({ content: text("Low water at noon", 400), page: `/Annots [${square}]` })
    expect([bitmap.channels, levelAt(bitmap, 0.1, 0.9)]).toEqual([3, 0])
  })
})
