import { describe, expect, it } from "vitest"
import { withSeparators } from "../../../src/engine/ocr/figures.ts"

/** Marks as they are printed: digits 20 high on a baseline at 20, a point on it, and a comma hanging below. */
const marksOf = (printed) =>
  [...printed].flatMap((character, index) =>
    character === " "
      ? []
      : {
          left: 12 * index + (/\d/.test(character) ? 0 : 3),
          right: 12 * index + (/\d/.test(character) ? 10 : 7),
          top: /\d/.test(character) ? 0 : 16,
          bottom: character === "," ? 24 : 20,
        },
  )

describe("figures", () => {
  it.each([
    ["929", "92.9", "92.9"],
    ["3423", "3,423", "3,423"],
    ["7.160", "7,160", "7,160"],
    ["22:7", "22.7", "22.7"],
    ["54.86", "5.4.86", "54.86"],
    ["929", "929", "929"],
    ["929", "929.", "929"],
    ["929", "92.91", "929"],
    ["1,099", "1,0.99", "1,099"],
    ["1,2345", "1,234.5", "1,234.5"],
    ["31,2016", "31, 2016", "31, 2016"],
    ["3,2016", "3,2016", "3,2016"],
  ])("%s, printed as %s, is %s", (text, printed, expected) => {
    expect(withSeparators({ text, confidence: 90 }, marksOf(printed)).text).toBe(expected)
  })

  it("finds the point beside digits that touch", () => {
    const [four, , ...rest] = marksOf("44.3")
    expect(withSeparators({ text: "443", confidence: 90 }, [{ ...four, right: 22 }, ...rest]).text).toBe("44.3")
  })

  it("takes no speck under the line for a point", () => {
    const marks = marksOf("27.4").with(2, { left: 24, right: 27, top: 27, bottom: 28 })
    expect(withSeparators({ text: "274", confidence: 90 }, marks).text).toBe("274")
  })
})
