import { PDFDocument } from "@cantoo/pdf-lib"
import { describe, expect, it } from "vitest"
import { edges, font, image, inM, mapped, open, scan, text } from "./support.ts"

const read = (content, rest = {}) => open({ content, ...rest }).readPage(1)
const markdown = (content, rest = {}) => read(content, rest).markdown
/** Courier, in which each character is 6 points wide. */
const MONO = { fonts: `/C ${font("Courier")}` }
const mono = (string, x = 100, y = 700) => text(string, x, y).replace("/F", "/C")
const wordsOf = (content) => scan(content, MONO).words.map((word) => (word.struck ? `~${word.text}` : word.text))

const SENTENCE = "The committee meets on the first Monday and writes up its decisions in a week."
const lines = (count, top = 600) =>
  Array.from({ length: count }, (_, row) => text(SENTENCE, 100, top - 12 * row)).join("")
const PROSE = lines(4, 300)

describe("a line through text", () => {
  it.each([
    ["a thin fill", "106 702.5 6 0.6 re f"],
    ["a stroke in another colour", "1 0 0 RG 0.5 w 106 703 m 112 703 l S"],
    ["a double line", "106 702 6 0.4 re 106 703.4 6 0.4 re f"],
  ])("strikes out only the characters under %s", (_, line) => {
    expect(markdown(text("$2500 due") + line)).toBe("$~~2~~500 due")
  })

  it("strikes out a row that one line crosses, but not labels that are printed on a line", () => {
    const row = text("Late fee") + text("250.00", 400)
    const line = "90 702.5 350 0.6 re f "
    expect(markdown(row + line)).toMatch(/^~~Late fee(~~)?\s+(~~)?250.00~~$/)
    expect(markdown(line + row)).not.toContain("~~")
  })

  it.each([
    ["dashes", [100, 104.5, 109].map((x) => `${x} 702.5 3.5 0.6 re f`).join(" ")],
    ["dots", [100, 103, 106, 109, 112].map((x) => `${x} 702 1.2 1.2 re f`).join(" ")],
    ["a wave", "0.6 w 100 703 m 102 705 104 701 107 703 c 109 705 111 701 113.5 703 c S"],
    ["a strip of pattern", "0.749 g 100 701 13.5 3.7 re f"],
  ])("strikes out text with a line of %s", (_, line) => expect(markdown(text("old new") + line)).toBe("~~old~~ new"))

  it("strikes out turned text", () => {
    expect(markdown(`0 1 -1 0 800 100 cm ${text("old new")} 100 702.5 14 0.6 re f`)).toBe("~~old~~ new")
  })

  it("may be an annotation", () => {
    const page = "/Annots [<< /Subtype /StrikeOut /Rect [99 697 114 709] >>]"
    expect(markdown(text("old new"), { page })).toMatch(/^~~old~~ new/)
  })

  it("may be a row of X", () => {
    expect(wordsOf(mono("shall not pay") + mono("XXX", 136))).toEqual(["shall", "~not", "pay"])
  })

  it.each([
    ["an underline", `${text("kept")} 100 698.5 19 0.6 re f`],
    ["a wavy underline", `${text("kept")} 0.6 w 100 698 m 105 700 110 696 119 698 c S`],
    ["a marker's stripe beneath the text", `1 1 0 rg 100 701 19 3.7 re f 0 g ${text("kept")}`],
    ["a marker's stripe over the text", `${text("kept")} 1 1 0 rg 100 701 19 3.7 re f`],
    ["a marker's curved stroke", `${text("kept")} 0 1 1 RG 1.5 w 101 703 m 106 703.5 112 702.5 118 703 c S`],
    ["a stripe that is an image", `${text("kept")} ${image(100, 701, 19, 3.7)}`],
    ["a chart's grid line", `${text("kept")} 50 702.5 300 0.6 re f`],
    ["a line of ruled paper", `0.7 g 97 702.5 25 0.6 re f 0 g ${text("kept")}`],
  ])("is not %s", (_, content) => expect(markdown(content)).toBe("kept"))
})

describe("a drawn check box", () => {
  const frame = (y) => `0.6 w 85 ${y - 1} 9 9 re S `
  const sides = (y) =>
    `85 ${y - 1} 9 0.5 re f 85 ${y + 7.5} 9 0.5 re f 85 ${y - 1} 0.5 9 re f 93.5 ${y - 1} 0.5 9 re f `
  const TICK = "1 w 86.5 703.5 m 89 700.5 l 93 707 l S "
  const LABELS = text("Insured") + text("Convicted", 100, 680)

  it.each([
    ["a tick", frame(700) + frame(680) + TICK],
    ["a typed X", frame(700) + frame(680) + text("X", 86.8, 700.6, 8)],
    ["a tick, in a frame of four lines", sides(700) + sides(680) + TICK],
  ])("shows whether it holds %s", (_, boxes) => {
    const page = read(boxes + LABELS + PROSE)
    expect(page.markdown).toMatch(/^\[x\] Insured\s+\[ \] Convicted\n/)
    expect(page.picture).toBe("none")
  })

  it("is read from a flattened form, as is a radio button", async () => {
    const document = await PDFDocument.create()
    const [page, form] = [document.addPage(), document.getForm()]
    const place = (label, y) => (
      page.drawText(label, { x: 70, y: y + 2, size: 11 }),
      { x: 50, y, width: 12, height: 12 }
    )
    form.createCheckBox("a").addToPage(page, place("Power", 700))
    form.createCheckBox("b").addToPage(page, place("Water", 670))
    const radio = form.createRadioGroup("c")
    radio.addOptionToPage("yes", page, place("Yes", 640))
    radio.addOptionToPage("no", page, place("No", 610))
    form.getCheckBox("a").check()
    radio.select("no")
    form.flatten()
    expect(
      open(await document.save())
        .readPage(1)
        .markdown.replaceAll(/\s+/g, " "),
    ).toBe("[x] Power [ ] Water [ ] Yes [x] No")
  })

  it("may be a character with a tick drawn over it", () => {
    const content = `${inM("O")} 1 w 101 703 m 103 701 l 107 707 l S ${text("Insured", 112)}`
    expect(markdown(content, mapped({ O: "☐" }))).toBe("[x] Insured")
  })

  it("is left to the field that lies over it", () => {
    const page = "/Annots [@box]"
    const objects = { box: "<< /Subtype /Widget /FT /Btn /T (a) /V /Yes /AS /Yes /Rect [85 699 94 708] >>" }
    expect(markdown(frame(700) + text("Insured"), { page, objects, catalog: "/AcroForm << /Fields [@box] >>" })).toBe(
      "[x] Insured",
    )
  })

  it("is not a square bullet", () => {
    expect(read(`85 699 8 8 re 85 679 8 8 re f 85 699 8 8 re f ${LABELS}${PROSE}`)).toMatchObject({
      markdown: expect.not.stringContaining("["),
      picture: "none",
    })
  })

  it("gets a picture if it may be the key of a chart", () => {
    expect(read(`${frame(680)} 85 699 9 9 re f ${LABELS}${PROSE}`)).toMatchObject({
      markdown: expect.not.stringContaining("["),
      picture: "figure",
    })
  })
})

describe("a fraction", () => {
  it("keeps its bar, apart from the whole number before it", () => {
    expect(
      wordsOf(`${mono("2")}${mono("1", 107, 705)}${mono("4", 107, 693)} 106 702.5 8 0.5 re f ${mono("in", 118)}`),
    ).toEqual(["2", "1/4", "in"])
  })

  it("has brackets around a part that is more than one term", () => {
    const content = `${mono("x =")}${mono("a + b", 124, 705)}${mono("2c", 133, 693)} 123 702.5 32 0.5 re f`
    expect(wordsOf(content)).toEqual(["x", "=", "(a + b)/(2c)"])
  })

  it("gets a picture if it stands alone, unlike a labelled total or an underlined title", () => {
    const prose = Array.from({ length: 8 }, (_, n) =>
      text("The share is worked out as shown above.", 100, 600 - 12 * n),
    )
    const pictureOf = (content) => open({ content: content + prose.join("") }).readPage(1).picture
    const parts = `${mono("3", 203, 705)}${mono("16", 200, 693)}`
    expect(pictureOf(`${parts} 199 702.5 14 0.5 re f `)).toBe("figure")
    expect(pictureOf(`${parts}${mono("Total", 100, 693)} 199 702.5 14 0.5 re f `)).toBe("none")
    expect(pictureOf(`${parts} 199 703.8 14 0.5 re f `)).toBe("none")
  })

  it.each([
    ["/s/ Ann Lee", "Ann M. Lee", "none"],
    ["Ann M. Lee", "ANN M. LEE", "none"],
    ["Net income", "Net assets", "figure"],
  ])("is told from a signature: %s over %s", (above, below, picture) => {
    const prose = Array.from({ length: 8 }, (_, n) => text("The board has read the report.", 100, 600 - 12 * n))
    const parts = mono(above, 235 - 3 * above.length, 705) + mono(below, 235 - 3 * below.length, 693)
    const content = `${parts} 202 702.5 66 0.5 re f ${prose.join("")}`
    expect(read(content, MONO).picture).toBe(picture)
  })

  it("is not two tiers of a ruled header", () => {
    const content = `${mono("2022", 97)}${mono("Change", 124, 705)}${mono("Total", 127, 693)} 123 702.5 38 0.5 re f 161 702.5 30 0.5 re f`
    expect(wordsOf(content)).toEqual(["2022", "Change", "Total"])
  })

  it("is not two rows of a table beside a label that spans them", () => {
    const content = `${mono("Fee")}${mono("10", 160, 705)}${mono("20", 160, 693)} 122 702.5 52 0.5 re f`
    expect(wordsOf(content)).toEqual(["Fee", "10", "20"])
  })
})

describe("a watermark", () => {
  const slanted = (string, x, y, size) => `BT /F ${size} Tf 0.8 0.6 -0.6 0.8 ${x} ${y} Tm (${string}) Tj ET `
  const tiles = [0, 1, 2].flatMap((row) =>
    [0, 1, 2].map((column) => slanted("Copy 17", 100 + 150 * column, 400 + 90 * row, 12)),
  )

  it.each([
    ["slanted across the text", slanted("DRAFT", 150, 450, 60), "DRAFT"],
    ["large, pale and level", `0.85 g ${text("DRAFT", 150, 500, 70)}`, "DRAFT"],
    ["level, with a date", `1 0 0 rg ${text("VOID", 200, 520, 26)}${text("3 May", 200, 504)}`, "VOID 3 May"],
    ["slanted in the margin", `1 0 0 rg ${slanted("Checked", 400, 700, 12)}`, "Checked"],
    ["tiled", `0.8 g ${tiles.join("")}`, "Copy 17"],
  ])("that is %s is listed once, apart from the text", (_, mark, says) => {
    expect(read(lines(20) + mark)).toMatchObject({
      markdown: `${markdown(lines(20))}\n\nComments on this page:\n- Watermark or stamp: ${says}`,
      picture: "none",
    })
  })

  it("is not a large, pale title", () => {
    expect(markdown(`0.7 g ${text("Minutes", 100, 620, 40)} 0 g ${lines(4)}`)).toMatch(/^#+ Minutes\n/)
  })
})

describe("foreign matter", () => {
  it("does not mix the clipped tail of a cell into the next", () => {
    const cell = `q 98 697 60 12 re W n ${mono("anchor chains")} Q ${mono("CH808", 159)}`
    expect(wordsOf(cell)).toEqual(["anchor", "chains", "CH808"])
  })

  it("keeps slanted column headings apart", () => {
    const headings = ["Procedure", "Completion"].map(
      (word, column) => `BT /F 10 Tf 0.8 0.6 -0.6 0.8 ${100 + 25 * column} 700 Tm (${word}) Tj ET `,
    )
    expect(wordsOf(headings.join(""))).toEqual(["Procedure", "Completion"])
  })

  const rows = (pitch) =>
    Array.from({ length: 12 }, (_, row) => text("n".repeat(14), 200, 600 - pitch * row).replace("/F", "/Z")).join("")
  const SYMBOLS = { fonts: `/Z ${font("ZapfDingbats")}` }

  it("leaves out hatching, says so, and offers a picture", () => {
    expect(read(rows(7) + PROSE, SYMBOLS)).toMatchObject({
      markdown: markdown(PROSE),
      omissions: [{ _tag: "Hatching" }],
      picture: "figure",
    })
  })

  it("leaves out hatching that is placed tile by tile", () => {
    const tile = (_, at) => `BT /Z 1 Tf 8 0 0 8 ${200 + 6 * (at % 15)} ${600 - 8 * Math.floor(at / 15)} Tm (n) Tj ET `
    const page = read(Array.from({ length: 150 }, tile).join("") + PROSE, SYMBOLS)
    expect(page).toMatchObject({ markdown: markdown(PROSE), omissions: [{ _tag: "Hatching" }] })
  })

  it("keeps rows of symbols that have room between them", () => {
    expect(read(rows(13) + PROSE, SYMBOLS)).toMatchObject({ markdown: expect.stringContaining("■■■"), omissions: [] })
  })
})

describe("a picture", () => {
  it("is required for a font whose shapes are not the Latin letters that it names", () => {
    const meanings = { "^": "a", _: "c", '"': "e", g: "m", ",": "n", x: "o", z: "r", v: "s" }
    const page = read(inM('^_"g ,xzv g^z" vx,_ '.repeat(4)), mapped(meanings))
    expect(page).toMatchObject({ markdown: "[garbled]", picture: "required" })
  })

  it("is required for a legacy font known by its name", () => {
    expect(read(inM("Hkkjr ljdkj dk jkti= vlk/kkj.k"), { fonts: `/M ${font("KrutiDev010")}` }).picture).toBe("required")
  })

  it("is required for a scan under a typed notice", () => {
    expect(read(image(0, 0, 600, 800) + lines(3, 50)).picture).toBe("required")
  })

  it("is offered for a diagram of straight lines, by its caption", () => {
    const diagram = "100 500 200 80 re 120 520 160 20 re S "
    const pictureWith = (line) => read(diagram + text(line, 100, 480) + PROSE).picture
    expect(["Figure 8: Intervals", "as in Figure 8. Then"].map(pictureWith)).toEqual(["figure", "none"])
  })

  it("is offered for a sum", () => {
    expect(read(inM("t = S p") + PROSE, mapped({ S: "∑" })).picture).toBe("figure")
  })

  it.each([
    ["one line", "100 600 m 100 450 l 400 450 l S 100 500 m 200 560 l 300 520 l 400 580 l S"],
    ["bars that are nearly alike", "0 0 1 rg 100 450 40 87 re f 180 450 40 83 re f 260 450 40 86 re f"],
  ])("is offered for a chart of %s", (_, chart) => expect(read(PROSE + chart).picture).toBe("figure"))
})

describe("a vowel sign that is drawn left of its consonant", () => {
  const DEVANAGARI = mapped({ i: "ि", k: "क", s: "स्", t: "थ" })

  it("is written after it, and after all of a cluster", () => {
    expect(markdown(inM("ik ist"), DEVANAGARI)).toBe("कि स्थि")
  })

  it("stays where a file already draws it after", () => {
    expect(markdown(inM("kik ki"), DEVANAGARI)).toBe("किक कि")
  })
})

describe("a line printed letter by letter", () => {
  const letters = (string, each = (letter) => `(${letter}) Tj 6 0 Td`) =>
    `BT /C 10 Tf 100 700 Td ${Array.from(string, each).join(" ")} ET `

  it("gives the same words as one printed whole", () => {
    const placed = (content) => scan(content, MONO).words.map((word) => [word.text, edges(word)])
    expect(placed(letters("net 12.5 all"))).toEqual(placed(mono("net 12.5 all")))
  })

  it("is read once if each letter has a shadow", () => {
    expect(wordsOf(letters("all told", (letter) => `(${letter}) Tj 1 0 Td (${letter}) Tj 5 0 Td`))).toEqual([
      "all",
      "told",
    ])
  })

  it("loses only the letters under a bar", () => {
    expect(wordsOf(`${letters("pay 1234 now")} 123 696 26 14 re f`)).toEqual(["pay", "now"])
  })

  it("may be one of thousands", () => {
    const content = Array.from({ length: 50 }, (_, row) =>
      letters(`row${row} `.repeat(9)).replace("700", `${750 - 12 * row}`),
    )
    expect(wordsOf(content.join(""))).toEqual(Array.from({ length: 450 }, (_, index) => `row${Math.floor(index / 9)}`))
  })
})
