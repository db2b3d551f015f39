import { describe, expect, it } from "@effect/vitest"
import { readFileSync } from "node:fs"
import { vi } from "vitest"
import { darkPixels } from "./pixels.ts"
import { font, open, text } from "./support.ts"

vi.mock("node:fs", { spy: true })

const PIXELS = 500_000

const fontReads = () => vi.mocked(readFileSync).mock.calls.filter(([path]) => String(path).endsWith(".woff")).length

/** A page of text in a font that is named but not embedded. */
const unembedded = (string, ordering, encoding) => {
  const descriptor = "<< /Type /FontDescriptor /FontName /Absent /Flags 4 >>"
  const system = `<< /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >>`
  const glyphs = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Absent /CIDSystemInfo ${system} /FontDescriptor ${descriptor} >>`
  return open({
    fonts: `/C << /Type /Font /Subtype /Type0 /BaseFont /Absent /Encoding /${encoding} /DescendantFonts [${glyphs}] >>`,
    content: `BT /C 20 Tf 100 700 Td <${Buffer.from(string, "utf16le").swap16().toString("hex")}> Tj ET`,
  })
}

const latin = () => open({ fonts: `/G ${font("Absent")}`, content: text("Low water").replace("/F", "/G") })

describe("fonts that are not embedded", () => {
  it("reads the CJK font once, when a page first needs it, and leaves Latin text as it was", () => {
    // PDFium's stand-in font varies in width, and settles only once it has been used.
    latin().renderPage(1, PIXELS)
    const before = latin().renderPage(1, PIXELS)
    expect([darkPixels(before) > 0, fontReads()]).toEqual([true, 0])

    unembedded("灯台", "Japan1", "UniJIS-UCS2-H").renderPage(1, PIXELS)
    unembedded("灯塔", "GB1", "UniGB-UCS2-H").renderPage(1, PIXELS)
    expect(fontReads()).toBe(1)
    expect(latin().renderPage(1, PIXELS)).toEqual(before)
  })

  it.each(["/TrueType /BaseFont /Absent", "/Type1 /BaseFont /Absent", "/Type1 /BaseFont /Times-Roman"])(
    "draws the letters that the built-in fonts lack in %s, and leaves Helvetica as it was",
    (kind) => {
      const helvetica = () => open({ content: text("Low \\256 water") }).renderPage(1, PIXELS)
      const before = helvetica()
      const inks = ["afii10024", "alpha", "ccaron", "afii57664"].map((name) => {
        const encoding = `/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [65 /${name}] >>`
        const fonts = `/G << /Subtype ${kind} /FirstChar 65 /Widths [600] ${encoding} >>`
        return darkPixels(open({ fonts, content: text("AAA", 100, 700, 20).replace("/F", "/G") }).renderPage(1, PIXELS))
      })
      expect(Math.min(...inks)).toBeGreaterThan(50)
      expect(new Set(inks).size).toBe(inks.length)
      expect(helvetica()).toEqual(before)
    },
  )

  it("draws those letters after a read that had to draw them to see whether they show", () => {
    const encoding = "/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [65 /afii57664] >>"
    const source = {
      fonts: `/G << /Subtype /TrueType /BaseFont /Absent /FirstChar 65 /Widths [600 600] ${encoding} >>`,
      content: `${text("AAA", 100, 700, 20)} 1 g ${text("BA", 100, 600, 20)}`.replaceAll("/F", "/G"),
    }
    const read = open(source)
    read.readPage(1)
    expect(darkPixels(read.renderPage(1, PIXELS))).toBe(darkPixels(open(source).renderPage(1, PIXELS)))
  })

  it.each([
    ["Simplified Chinese", "灯塔看守员", "GB1", "UniGB-UCS2-H"],
    ["Traditional Chinese", "燈塔看守員", "CNS1", "UniCNS-UCS2-H"],
    ["Japanese", "灯台のレンズ", "Japan1", "UniJIS-UCS2-H"],
    ["vertical Japanese", "灯台のレンズ", "Japan1", "UniJIS-UCS2-V"],
    ["Korean", "등대지기燈臺", "Korea1", "UniKS-UCS2-H"],
    ["digits in a CJK font", "1874", "Japan1", "UniJIS-UCS2-H"],
  ])("extracts and draws %s", (_, string, ordering, encoding) => {
    expect(unembedded(string, ordering, encoding).readPage(1).markdown).toBe(string)

    // A font that lacked the characters would draw them all alike.
    const inks = Array.from(string, (one) => darkPixels(unembedded(one, ordering, encoding).renderPage(1, PIXELS)))
    expect(Math.min(...inks)).toBeGreaterThan(50)
    expect(new Set(inks).size).toBe(inks.length)
  })
})
