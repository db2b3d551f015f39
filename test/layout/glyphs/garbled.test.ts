import { describe, expect, it } from "@effect/vitest"
import { withoutGarbledText } from "../../../src/layout/glyphs/garbled.ts"
import { type Glyph, store } from "../../../src/layout/glyphs/store.ts"
import { LINES, PROSE, shifted } from "../picture/samples.ts"
import { lines, text } from "../support.ts"

const SHIFTED = LINES.map((line) => shifted(line, 3))

const legible = (...parts: Glyph[][]) => {
  const { text, garbledCharacters } = withoutGarbledText(store.add(parts.flat()))
  return {
    text: store
      .list(text)
      .map((glyph) => glyph.text)
      .join(""),
    garbledCharacters,
  }
}

describe("withoutGarbledText", () => {
  it("leaves a readable page as it is, even if its font does not name its characters", () => {
    expect(legible(lines(LINES, 72, 72, { unmapped: true }))).toEqual({ text: LINES.join(""), garbledCharacters: 0 })
  })

  it("puts one marker in place of a garbled paragraph, and keeps those around it", () => {
    expect(legible(lines(LINES, 72, 72), lines(SHIFTED, 72, 200), lines(LINES, 72, 300))).toEqual({
      text: `${LINES.join("")}[garbled]${LINES.join("")}`,
      garbledCharacters: PROSE.replaceAll(" ", "").length,
    })
  })

  it("keeps a short readable line that follows garbled text in the same font", () => {
    expect(legible(lines([...SHIFTED, "See the notes"], 72, 72)).text).toBe("[garbled]See the notes")
  })

  it("judges a font by all its scattered words, and spares the font between them", () => {
    const rows = ["Height", "Range", "Colour", "Period"].flatMap((label, row) => [
      text(label, 72, 72 + 14 * row),
      text(shifted(label, 0xf000), 200, 72 + 14 * row, { font: 1 }),
    ])
    expect(legible(...rows).text).toBe("Height[garbled]Range[garbled]Colour[garbled]Period[garbled]")
  })

  it("takes an OCR layer as a whole, whatever its fonts", () => {
    const words = "CMoTpHTenb MaRKa Ka>KAbiH Be4ep noAHHMaeTCR necTHHue 3a>KHraeT naMny Ha6awHe".split(" ")
    expect(legible(...words.map((word, font) => text(word, 72, 72 + 14 * font, { font, ocr: true }))).text).toBe(
      "[garbled]",
    )
  })

  it("does not set the marker as a heading", () => {
    const glyphs = [...lines(SHIFTED, 72, 72, { size: 14, bold: true }), ...lines(LINES, 72, 300)]
    const [marker] = store.list(withoutGarbledText(store.add(glyphs)).text)
    expect(marker).toMatchObject({ text: "[garbled]", style: { size: 10, bold: false } })
  })

  it("finds the words where the file draws no spaces", () => {
    const unspaced = lines(SHIFTED, 72, 72).filter((glyph) => glyph.text !== " ")
    expect(legible(unspaced).text).toBe("[garbled]")
  })

  it("does not take a symbol font's bullets for garbled text", () => {
    const items = Array.from({ length: 30 }, (_, row) => [
      text("\uF0B7", 72, 72 + 14 * row, { font: 1 }),
      text("Check the lamp", 90, 72 + 14 * row),
    ])
    expect(legible(...items.flat()).garbledCharacters).toBe(0)
  })
})
