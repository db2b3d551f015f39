import { describe, expect, it } from "vitest"
import { betterOf, withSeparators } from "../../../src/engine/ocr/figures.ts"

/** Marks as they are printed: digits 20 high on a baseline at 20, a point on it, and a comma hanging below. */
const marksOf = (printed) =>
  [...printed].map((character, index) => ({
    left: 12 * index,
    right: 12 * index + (/\d/.test(character) ? 10 : 4),
    top: /\d/.test(character) ? 0 : 16,
    bottom: character === "," ? 24 : 20,
  }))

const reading = (text, confidence) => text.split(" ").map((text) => ({ text, confidence }))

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
  ])("%s, printed as %s, is %s", (text, printed, expected) => {
    expect(withSeparators({ text, confidence: 90 }, marksOf(printed)).text).toBe(expected)
  })

  it.each([
    ["324", 96, "32.4", 70, "32.4"],
    ["25.5", 60, "255", 96, "25.5"],
    ["323", 96, "32:3", 70, "32.3"],
    ["10:30", 90, "1030", 96, "10:30"],
    ["22,900", 80, "22.900", 90, "22,900"],
    ["(11-34) 5", 60, "(1.1-3.4) 5", 40, "(1.1-3.4) 5"],
    ["6,324", 90, "6,32.4", 80, "6,324"],
    ["54.86%", 90, "5.4.86%", 80, "54.86%"],
    ["929", 74, "99", 93, "99"],
    ["17.3", 96, "TIS", 39, "17.3"],
  ])("of %s (%i) and %s (%i), %s is taken", (first, sure, second, surer, expected) => {
    expect(
      betterOf(reading(first, sure), reading(second, surer))
        .map(({ text }) => text)
        .join(" "),
    ).toBe(expected)
  })
})
