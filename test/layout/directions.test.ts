import { describe, expect, it } from "@effect/vitest"
import { asShown } from "../../src/layout/frame.ts"
import { layOut } from "../../src/layout/page.ts"
import { fromRight, grid, lines, markdown, page, text, turned } from "./support.ts"

const reversed = (content) => Array.from(content).reverse().join("")
/** Pieces of a line as they are seen from left to right. */
const seen = (...pieces) => markdown([text(pieces.join(" "), 100, 200)])

describe("right-to-left text", () => {
  it("reads from the right, whichever way the glyphs are drawn", () => {
    const glyphs = fromRight("בוקר טוב לכם", 400, 200)
    expect(markdown([glyphs])).toBe("בוקר טוב לכם")
    expect(markdown([glyphs.toReversed()])).toBe("בוקר טוב לכם")
  })

  it("keeps numbers and Latin runs in their own order", () => {
    expect(seen(reversed("الجديد"), "Big Data", reversed("في"), "12.5%", reversed("زيادة"))).toBe(
      "زيادة 12.5% في Big Data الجديد",
    )
  })

  it("puts a percent sign after its number", () => {
    expect(seen("%40", reversed("زيادة"))).toBe("زيادة 40%")
  })

  it("reads a right-to-left phrase within an English line", () => {
    expect(seen("They greet us with", reversed("בוקר טוב"), "every day")).toBe("They greet us with בוקר טוב every day")
  })

  it("turns brackets the right way, whether they are coded by shape or by meaning", () => {
    expect(seen(`(${reversed("מאוד")})`, reversed("טוב"))).toBe("טוב (מאוד)")
    expect(seen(`)${reversed("מאוד")}(`, reversed("טוב"))).toBe("טוב (מאוד)")
  })

  it("writes plain letters for joining forms, ligatures and stretched words", () => {
    expect(seen("\ufee1\ufefc\ufeb3")).toBe("سلام")
    expect(seen(reversed("كتـــاب"))).toBe("كتاب")
  })

  it("begins a table with its right-hand column", () => {
    const cells = [
      fromRight("שם", 295, 203),
      fromRight("גיל", 195, 203),
      fromRight("עץ", 295, 223),
      text("40", 185, 223),
    ]
    expect(markdown(cells, { rules: grid([100, 200, 300], [200, 220, 240]) })).toBe(
      "| שם | גיל |\n| --- | --- |\n| עץ | 40 |",
    )
  })
})

describe("vertical text", () => {
  const verse = ["春の海", "ひねもす波が寄せて", "また返す"]

  it("reads lines from right to left", () => {
    expect(markdown([turned(lines(verse, 100, 200), 1).toReversed()])).toBe(verse.join("\n"))
  })

  it("reads characters that are stacked in a horizontal font", () => {
    const stacks = verse.map((line, index) => lines(Array.from(line), 400 - 14 * index, 100))
    expect(markdown(stacks)).toBe(verse.join("\n"))
  })

  it("keeps an upright number in its line", () => {
    expect(
      markdown([turned(text("昭和", 100, 200), 1), text("39", 402, 120), turned(text("年の秋", 130, 200), 1)]),
    ).toBe("昭和39年の秋")
  })

  it("puts ruby after the text", () => {
    const glyphs = [...text("春の", 100, 200), ...text("うみ", 120, 195, { size: 5 }), ...text("海は広い", 120, 200)]
    expect(markdown([turned(glyphs, 1)])).toBe("春の海は広い\n\nうみ")
  })
})

describe("turned text", () => {
  const cells = [text("Port", 105, 203), text("Ships", 205, 203), text("Hull", 105, 223), text("12", 205, 223)].flat()
  const rules = grid([100, 200, 300], [200, 220, 240])
  const TABLE = "| Port | Ships |\n| --- | --- |\n| Hull | 12 |"

  it.each([1, 2, 3] as const)("reads a page with its table at turn %i", (turn) => {
    const layout = layOut(
      page({ glyphs: turned(cells, turn), rules: rules.map((rule) => asShown(rule, turn, page())) }),
    )
    const [upright] = layOut(page({ glyphs: cells, rules })).tables
    expect(layout).toMatchObject({ markdown: TABLE, tables: [asShown(upright, turn, page())] })
  })

  it("reads a turned table on an upright page", () => {
    const caption = text("Arrivals by port in the first quarter", 100, 100)
    const output = markdown([caption, turned(cells, 3)], { rules: rules.map((rule) => asShown(rule, 3, page())) })
    expect(output).toBe(`Arrivals by port in the first quarter\n\n${TABLE}`)
  })

  it("puts a label in the margin after the text", () => {
    expect(markdown([turned(text("Draft copy", 300, 20), 3), text("The text of the page", 100, 480)])).toBe(
      "The text of the page\n\nDraft copy",
    )
  })

  it("puts a turned header in its cell", () => {
    const header = turned(lines(["Ships", "in port"], 792 - 215, 210), 3)
    const body = [text("Name", 105, 203), text("Whitby Harbour", 105, 223), text("12", 205, 223)]
    expect(markdown([header, ...body], { rules: grid([100, 200, 300], [170, 220, 240]) })).toBe(
      "| Name | Ships in port |\n| --- | --- |\n| Whitby Harbour | 12 |",
    )
  })
})

describe("Latin words beside right-to-left ones", () => {
  it("parts a Latin word from the word after it, but not from a prefix", () => {
    expect(seen(`${reversed("اليوم")}Linux`, reversed("نستخدم"))).toBe("نستخدم Linux اليوم")
    expect(seen(reversed("اليوم"), `Linux${reversed("و")}`, reversed("نستخدم"))).toBe("نستخدم وLinux اليوم")
  })

  it("reads an English line from the left on a right-to-left page", () => {
    const hebrew = fromRight("בוקר טוב לכם ולכל בני הבית שלכם", 400, 200)
    expect(markdown([hebrew, text(`Say ${reversed("שלום")} to them.`, 250, 260)])).toContain("Say שלום to them.")
  })
})

describe("vertical lines in a horizontal font", () => {
  const down = (content, left) =>
    Array.from(content).flatMap((character, index) => text(character, left, 100 + 10 * index))

  it("keeps a line of one or two characters in its place", () => {
    const columns = [down("港の灯台は毎晩六時に点灯す", 400), down("る。", 385), down("次の朝は霧が出た。", 370)]
    expect(markdown(columns).replaceAll("\n", "")).toBe("港の灯台は毎晩六時に点灯する。次の朝は霧が出た。")
  })
})
