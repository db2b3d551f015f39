import { describe, expect, it } from "@effect/vitest"
import { page, text } from "../support.ts"

const wordsOf = (glyphs) => page({ glyphs }).words

const read = (...glyphs) => wordsOf(glyphs.flat()).map((word) => word.text)
const small = { size: 6 }

describe("word boundaries", () => {
  it("parts words at drawn spaces and at gaps", () => {
    expect(read(text("one two", 0, 0), text("three", 38, 0))).toEqual(["one", "two", "three"])
  })

  it("tells the space of a tight line from kerning", () => {
    expect(read(text("A", 0, 0), text("V", 4, 0), text("ID", 9.6, 0), text("fan", 21, 0))).toEqual(["AVID", "fan"])
  })

  it("keeps letter-spaced words whole, with or without drawn spaces", () => {
    const wide = { tracking: 3 }
    expect(read(text("ANNUAL REVIEW", 0, 0, wide))).toEqual(["ANNUAL", "REVIEW"])
    expect(read(text("ANNUAL", 0, 0, wide), text("REVIEW", 52, 0, wide))).toEqual(["ANNUAL", "REVIEW"])
  })

  it("does not take a row of digits for letter-spacing", () => {
    expect(read(text("12345", 0, 0, { tracking: 4 }))).toEqual(["1", "2", "3", "4", "5"])
  })

  it("ignores a space that the next glyph overprints", () => {
    expect(read(text("of ", 0, 0), text("fice", 10, 0))).toEqual(["office"])
  })

  it("joins a word whose pieces are drawn far apart in the file", () => {
    expect(read(text("de", 0, 0), text("ne it", 15, 0), text("below", 0, 12), text("ﬁ", 10, 0))).toEqual([
      "define",
      "it",
      "below",
    ])
  })

  it("keeps text that is printed over other text apart from it", () => {
    expect(read(text("overflowing", 0, 0), text("next", 12, 0))).toEqual(["overflowing", "next"])
  })

  it("puts no space in spread Japanese", () => {
    expect(read(text("今日は", 0, 0), text("晴れです", 33, 0))).toEqual(["今日は晴れです"])
  })

  it("levels the lines of a skewed scan", () => {
    const skewed = text("a line that slopes down the page", 0, 100, { ocr: true }).map((glyph) => ({
      ...glyph,
      top: glyph.top + glyph.left / 20,
      bottom: glyph.bottom + glyph.left / 20,
    }))
    expect(new Set(wordsOf(skewed).map((word) => Math.round(word.top)))).toEqual(new Set([100]))
  })
})

describe("characters", () => {
  it("puts an accent on the letter that it is drawn over", () => {
    expect(read(text("caf´", 0, 0), text("e", 15, 0))).toEqual(["café"])
    expect(read(text("naı", 0, 0), text("¨ve", 10, 0))).toEqual(["naïve"])
  })

  it("composes a combining mark that has no width", () => {
    const [mark] = text("\u0303", 10, 0)
    expect(read(text("an", 0, 0), [{ ...mark, right: 10 }], text("o", 10, 0))).toEqual(["año"])
  })

  it("puts a vowel mark on the letter under its ink, wherever its box starts", () => {
    const spanning = (character, left, right) => text(character, left, 0).map((glyph) => ({ ...glyph, right }))
    const seen = [spanning("و", 0, 5), spanning("\u064f", 2, 7), spanning("ب", 5, 8)]
    expect(read(...seen)).toEqual(["و\u064fب"])
    expect(read(...seen.toSpliced(2, 0, spanning(" ", 5, 5)))).toEqual(["و\u064fب"])
    expect(read(...seen.with(1, spanning("\u064f", 1, 4)))).toEqual(["\u064fوب"])
  })

  it("leaves an accent that stands alone", () => {
    expect(read(text("`ls`", 0, 0))).toEqual(["`ls`"])
  })

  it("drops control codes and direction overrides", () => {
    expect(read(text("a \u001b \u202e b", 0, 0))).toEqual(["a", "b"])
  })

  it("begins a word with its drop cap", () => {
    expect(read(text("O", 0, 0, { size: 36 }), text("nce more", 20, 2))).toEqual(["Once", "more"])
  })
})

describe("raised and lowered text", () => {
  it("keeps a footnote mark or exponent out of its number", () => {
    expect(read(text("12.5", 0, 10), text("3", 20, 9, small))).toEqual(["12.5³"])
    expect(read(text("10", 0, 10), text("-6", 10, 9, small), text(" m", 16, 10))).toEqual(["10⁻⁶", "m"])
    expect(read(text("2", 0, 10), text("3n", 5, 9, small))).toEqual(["2^3n"])
  })

  it("finds the mark that begins a footnote, and a subscript", () => {
    expect(read(text("a", 0, 9, small), text("Rounded", 3, 10))).toEqual(["ᵃRounded"])
    expect(read(text("4", 0, 9, small), text("25 cases", 3, 10))).toEqual(["⁴25", "cases"])
    expect(read(text("H", 0, 10), text("2", 5, 15, small), text("O", 8, 10))).toEqual(["H₂O"])
  })

  it("leaves ordinals, and small digits on the baseline", () => {
    expect(read(text("1", 0, 10), text("st", 5, 9, small))).toEqual(["1st"])
    expect(read(text("A", 0, 10), text("4", 5, 13.2, small))).toEqual(["A4"])
  })

  it("does not measure from a bullet", () => {
    expect(read(text("•", 0, 10, { size: 14 }), text(" Rule 405", 7, 10))).toEqual(["•", "Rule", "405"])
  })
})

describe("leaders", () => {
  it("makes one short word of a row of dots, as wide as the row", () => {
    const [, leader] = wordsOf(text("Sales..........12", 0, 0))
    expect(leader).toMatchObject({ text: "…", left: 25, right: 75 })
    expect(read(text("Sales . . . . . . 12", 0, 0))).toEqual(["Sales", "…", "12"])
    expect(read(text("Name:__________", 0, 0))).toEqual(["Name:", "___"])
  })

  it("leaves an ellipsis, and the point of a fraction", () => {
    expect(read(text("well... yes", 0, 0))).toEqual(["well...", "yes"])
    expect(read(text("Rate........ .05", 0, 0))).toEqual(["Rate", "…", ".05"])
  })
})

describe("glyphs that say the wrong thing", () => {
  /** The word with a glyph of so many ems, and of this text, in place of its underscore. */
  const spelled = (word, ems, meaning = "\ufffd") => {
    const [before, after] = word.split("_")
    const left = 5 * before.length
    const glyph = { ...text("x", left, 0)[0], right: left + 10 * ems, text: meaning }
    return read(text(before, 0, 0), glyph, text(after, glyph.right, 0))[0]
  }

  it.each([
    ["o_cer", 0.83, "officer"],
    ["shu_e", 0.83, "shuffle"],
    ["_rst", 0.55, "first"],
    ["modi_ed", 0.55, "modified"],
    ["over_ow", 0.55, "overflow"],
    ["di_er", 0.58, "differ"],
    ["sta_on", 0.56, "station"],
  ])("recovers the ligature in %s", (word, ems, whole) => expect(spelled(word, ems)).toBe(whole))

  it("does not guess when the width or the spelling does not tell", () => {
    expect([spelled("_rst", 0.3), spelled("_g", 0.57), spelled("ba_le", 0.6)]).toEqual(["�rst", "�g", "ba�le"])
  })

  it("takes a return arrow for ff only within a word", () => {
    expect([spelled("e_ort", 0.58, "↵"), spelled("Enter_", 0.58, "↵")]).toEqual(["effort", "Enter↵"])
  })

  it("moves a currency sign off the figure that it is printed over", () => {
    expect(read(text("4,321", 0, 0), text("$", 17, 0))).toEqual(["4,321", "$"])
  })

  it("does not shuffle a line that runs into the next column", () => {
    const glyphs = [text("a very overlong line", 0, 0), text("below", 0, 20), text("next column here", 86, 0)]
    expect(read(...glyphs).join(" ")).toBe("a very overlong line below next column here")
  })

  it("keeps a word whole when its marks are drawn with another part of the line", () => {
    const marks = [text("\u0301", 5, 0), text("\u0300", 10, 0)]
    expect(read(text("ca", 0, 0), text("far", 200, 0), text("e", 10, 0), ...marks)).toEqual(["cáè", "far"])
  })
})
