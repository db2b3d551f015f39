import { describe, expect, it } from "@effect/vitest"
import { font, image, inM, mapped, open, scan, stream, text, textOf } from "./support.ts"

const markdownOf = (content, rest = {}) => open({ content, ...rest }).readPage(1).markdown
const kerned = (pieces) => `BT /M 10 Tf 100 700 Td [${pieces}] TJ ET`

/** Makes /M Helvetica with other meanings, in which the letter i advances by so many thousandths of an em. */
const withMark = (meanings, advance = 0) => {
  const widths = Array.from({ length: 9 }, (_, index) => (index === 8 ? advance : 556))
  return mapped(meanings, "Helvetica", `/FirstChar 97 /LastChar 105 /Widths [${widths.join(" ")}]`)
}

describe("a mark", () => {
  it.each([
    ["Thai", "กับ"],
    ["Devanagari", "मुझ"],
    ["Tibetan", "ཡུལ"],
  ])("stays with the letter drawn before it in %s, though it starts within the next", (_, word) => {
    const [a, i, b] = word
    expect(markdownOf(kerned("(a) -5 (i) 10 (b)"), withMark({ a, i, b }))).toBe(word)
  })

  it("is on the Arabic letter under its ink, though it advances by a hair", () => {
    expect(markdownOf(kerned("(bia)"), withMark({ a: "س", i: "\u0651", b: "د" }, 1))).toBe("سّد")
  })
})

describe("a gap in Arabic", () => {
  const arabic = mapped({ a: "س", b: "ر" })

  it("parts words when it is narrow, if the line's other spaces are too", () => {
    expect(markdownOf(kerned("(ba) -80 (ba) -80 (ba) -80 (ba)"), arabic)).toBe("سر سر سر سر")
  })

  it("is kerning when the line's spaces are much wider", () => {
    expect(markdownOf(kerned("(ba) -80 (ba) -300 (ba) -300 (ba)"), arabic)).toBe("سر سر سرسر")
  })
})

it("puts no space in the half em that follows a Japanese comma", () => {
  const japanese = mapped({ a: "山", b: "、", d: "川" })
  expect(markdownOf(kerned("(ab) -500 (d) -500 (a)"), japanese)).toBe("山、川 山")
})

it("fences a command among Japanese prose, though the prose has fewer spaces", () => {
  const { fonts, objects } = mapped({ a: "山" })
  const content = inM("a".repeat(30)) + text("$ make all -j 2", 100, 660).replace("/F", "/C")
  expect(markdownOf(content, { fonts: `${fonts} /C ${font("Courier")}`, objects })).toContain(
    "```\n$ make all -j 2\n```",
  )
})

describe("a blank that is an object of its own", () => {
  it("parts the words of an OCR layer, however close they are", () => {
    const words = "BT 3 Tr /F 10 Tf 100 700 Td (an) Tj 11.2 0 Td ( ) Tj 0.5 0 Td (end) Tj ET"
    expect(markdownOf(image(0, 0, 600, 800) + words)).toBe("an end")
  })

  it("is left out when it is a non-joiner, which within a word is kept", () => {
    const content = `${inM("aib")} BT /M 10 Tf 200 700 Td (ii) Tj ET`
    expect(textOf(scan(content, withMark({ a: "a", b: "b", i: "\u200c" })))).toBe("a\u200cb")
  })
})

describe("a glyph with no ink that the file calls #", () => {
  /** A CFF font of three glyphs: the missing one, a space, and "!", which draws the given path. */
  const withFont = (path, meanings = {}) => {
    const outlines = `0003 01 01 02 03 ${(4 + path.length / 2).toString(16).padStart(2, "0")} 0e 0e ${path}0e`
    const program = `01000401 000101010246 00010101 03 a011 0000 0000 ${outlines}>`
    const entries =
      "/FirstChar 32 /LastChar 34 /Widths [300 500 500] /Encoding << /Differences [32 /space /exclam /exclam] >> /FontDescriptor << /Flags 32 /FontFile3 @program >>"
    const { fonts, objects } = mapped({ " ": "#", "!": "a", ...meanings }, "Subset", entries)
    return { fonts, objects: { ...objects, program: stream(program, "/Subtype /Type1C /Filter /ASCIIHexDecode") } }
  }

  it("is a space in a font whose letters have ink", () => {
    expect(textOf(scan(inM("! !"), withFont("8b8b15efef2706")))).toBe("a a")
  })

  it("keeps its text in a font that gives other glyphs their numbers too", () => {
    expect(textOf(scan(inM('! "'), withFont("8b8b15efef2706", { '"': '"' })))).toBe('a#"')
  })

  it("keeps its text in a font that draws nothing", () => {
    expect(textOf(scan(inM("! !"), withFont("")))).toBe("a#a")
  })
})

describe("text that is printed several times", () => {
  it("comes once from a shadow that is further off than its first letter is wide", () => {
    expect(textOf(scan(text("Ideas", 103, 698, 12) + text("Ideas", 100, 700, 12)))).toBe("Ideas")
  })

  it("comes once from a shadow that is built up in many steps", () => {
    const steps = Array.from({ length: 12 }, (_, step) => text("Deep", 100 + step, 700 - step, 30))
    expect(textOf(scan(steps.join("")))).toBe("Deep")
  })
})

describe("a font that writes downwards", () => {
  it("is known for one though its space does not advance", () => {
    const fonts = `/M << /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /Identity-V /ToUnicode @map
      /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /Mincho /FontDescriptor << /Flags 6 >> /W2 [0 1 0 500 880] >>] >>`
    const map = stream("4 beginbfchar <0001> <0020> <0002> <3042> <0003> <3044> <0004> <3046> endbfchar")
    expect(markdownOf("BT /M 10 Tf 100 700 Td <000200030004> Tj ET", { fonts, objects: { map } })).toBe("あいう")
  })
})

it("does not mirror the brackets of a font that also has a right-to-left mark", () => {
  expect(textOf(scan(inM("x[a]"), mapped({ x: "\u200f" })))).toBe("\u200f[a]")
})

it("reads text whose font is missing from the file", () => {
  expect(markdownOf(inM("Still here"))).toBe("Still here")
})
