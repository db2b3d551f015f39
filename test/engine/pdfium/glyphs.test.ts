import { describe, expect, it } from "@effect/vitest"
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { deflateSync } from "node:zlib"
import { unpackWoff } from "../../../src/engine/pdfium/woff.ts"
import { edges, font, form, image, inM, mapped, open, scan, stream, text, textOf, utf16 } from "./support.ts"

const texts = ({ glyphs }) => glyphs.map((glyph) => glyph.text)

/** Makes /M a Type 3 font of one glyph, a filled box, that names no character. */
const boxFont = (code, [left, bottom, right, top], unit = 0.001) => ({
  fonts: `/M << /Type /Font /Subtype /Type3 /FontBBox [0 0 0 0] /FontMatrix [${unit} 0 0 ${unit} 0 0]
    /FirstChar ${code} /LastChar ${code} /Widths [${right}]
    /Encoding << /Differences [${code} /x1] >> /CharProcs << /x1 @shape >> >>`,
  objects: {
    shape: stream(
      `${right} 0 ${left} ${bottom} ${right} ${top} d1 ${left} ${bottom} ${right - left} ${top - bottom} re f`,
    ),
  },
})

describe("a glyph's box", () => {
  it("is its advance by one em", () => {
    expect(scan(text("Hi")).glyphs.map(edges)).toEqual([
      [100, 92, 107.2, 102],
      [107.2, 92, 109.4, 102],
    ])
  })

  it("leaves out ink that overhangs the advance", () => {
    const { glyphs } = scan(inM("f", 100), { fonts: `/M ${font("Times-Italic")}` })
    expect(edges(glyphs[0])).toEqual([100, 20, 127.8, 120])
  })

  it("keeps its advance in sheared text", () => {
    const [glyph] = scan("BT /F 10 Tf 1 0 0.3 1 100 700 Tm (H) Tj ET").glyphs
    expect(edges(glyph)).toEqual([100, 92, 107.2, 102])
  })

  it.each([
    [90, 1, [698, 100, 708, 107.2]],
    [180, 2, [492.8, 698, 500, 708]],
    [270, 3, [92, 492.8, 102, 500]],
  ])("turns with a page that is rotated by %i", (degrees, turn, box) => {
    const [glyph] = scan(text("H"), { page: `/Rotate ${degrees}` }).glyphs
    expect([glyph.style.turn, edges(glyph)]).toEqual([turn, box])
  })

  it("is measured from the crop box", () => {
    const content = scan(text("H"), { page: "/CropBox [50 100 550 750]" })
    expect([content.width, content.height, edges(content.glyphs[0])]).toEqual([500, 650, [50, 42, 57.2, 52]])
  })

  it("is in the same units as a page with a unit of its own", () => {
    const content = scan(text("H"), { page: "/UserUnit 10" })
    expect([content.width, edges(content.glyphs[0])]).toEqual([600, [100, 92, 107.2, 102]])
  })

  it("follows the matrices of nested forms", () => {
    const [glyph] = scan("1 0 0 1 10 0 cm /Outer Do", {
      resources: "/XObject << /Outer @outer >>",
      objects: {
        outer: stream(
          "/Inner Do",
          "/Subtype /Form /BBox [0 0 600 800] /Matrix [2 0 0 2 0 0] /Resources << /XObject << /Inner @inner >> >>",
        ),
        inner: form(text("H", 20, 300), "/Matrix [1 0 0 1 5 0]"),
      },
    }).glyphs
    expect([glyph.style.size, edges(glyph)]).toEqual([20, [60, 184, 74.4, 204]])
  })

  it("runs down the page in vertical writing", () => {
    const { glyphs } = scan("BT /M 10 Tf 100 700 Td <30423044> Tj ET", {
      fonts: `/M << /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /UniJIS-UCS2-V /DescendantFonts [<<
        /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho /FontDescriptor << /Flags 6 >>
        /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>`,
    })
    expect(glyphs.map((glyph) => [glyph.text, glyph.style.turn, edges(glyph)])).toEqual([
      ["あ", 1, [95, 100, 105, 110]],
      ["い", 1, [95, 110, 105, 120]],
    ])
  })

  it("takes its size from the ink in a Type 3 font with units of its own", () => {
    const { glyphs } = scan(inM("AA", 0.1), boxFont(65, [0, 0, 50, 70], 1))
    expect(edges(glyphs[1])).toEqual([105, 92, 110, 102])
    expect(glyphs[0].style.unmapped).toBe(true)
  })

  it("reaches the next word in an OCR layer that is set too narrow, but not the next column", () => {
    const { glyphs } = scan(`${image(0, 0, 600, 800)} 3 Tr ${text("HH ")} ${text("H ", 122)} ${text("H", 160)}`)
    expect(glyphs.map((glyph) => Math.round(glyph.right))).toEqual([109, 118, 122, 129, 132, 167])
  })

  it("touches its neighbour in slanted text", () => {
    const [first, second] = scan("BT /F 10 Tf 0.8 0.6 -0.6 0.8 100 400 Tm (HH) Tj ET").glyphs
    expect([edges(first), edges(second)]).toEqual([
      [100, 392, 107.2, 402],
      [107.2, 392, 114.4, 402],
    ])
  })
})

describe("a glyph's text", () => {
  it("has the spaces that the file draws, and none that PDFium adds", () => {
    expect(textOf(scan(text("a b") + text("c", 300) + text("d", 100, 600)))).toBe("a bcd")
  })

  it("keeps a hyphen at the end of a line", () => {
    expect(textOf(scan(text("dual-") + text("encoder", 100, 688)))).toBe("dual-encoder")
  })

  it("holds a whole ligature or surrogate pair", () => {
    expect(texts(scan(inM("abc"), mapped({ a: "ffi", b: "𝑥", c: "ﬂ" })))).toEqual(["ffi", "𝑥", "fl"])
  })

  it("is as wide as a ligature, not as its first letter", () => {
    const [{ left, right }] = scan(inM("k", 100), mapped({ k: "fi" }, "Times-Italic")).glyphs
    expect(right - left).toBeGreaterThan(44)
  })

  it("takes the accent that is drawn on it, though both are as wide", () => {
    const content = "BT /M 10 Tf 100 700 Td [(Bx) 600 (ar)] TJ ET"
    expect(open({ content, ...mapped({ x: "¨" }, "Courier") }).readPage(1).markdown).toBe("Bär")
  })

  it("comes from its own page's font, whichever pages were read before", () => {
    const { fonts, objects } = mapped({ a: "x", b: "y" })
    const second = `<< /Type /Page /Parent @pages /MediaBox [0 0 600 800] /Contents @content
      /Resources << /Font << /M ${font("Helvetica")} >> >> >>`
    const pages = "<< /Type /Pages /Kids [@page @second] /Count 2 >>"
    const document = open({ content: inM("ab"), fonts, objects: { ...objects, pages, second } })
    expect([1, 2, 1].map((page) => document.readPage(page).markdown)).toEqual(["xy", "ab", "xy"])
  })

  it.each([
    ["<00> <7f> <8100> <ffff>", "41814142", "ACB"],
    ["<000000> <00ffff> <ff> <ff>", "000041008141000042", "ACB"],
  ])("is not taken for its neighbour when codes vary in length (%s)", (ranges, codes, expected) => {
    const fonts = `/M << /Type /Font /Subtype /Type0 /BaseFont /Helvetica /Encoding @encoding /ToUnicode @map
      /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /Helvetica /DW 600 >>] >>`
    const objects = {
      encoding: stream(`2 begincodespacerange ${ranges} endcodespacerange 1 begincidrange <00> <ffff> 0 endcidrange`),
      map: stream("3 beginbfchar <41> <0041> <42> <0042> <8141> <0043> endbfchar"),
    }
    expect(textOf(scan(`BT /M 10 Tf 100 700 Td <${codes}> Tj ET`, { fonts, objects }))).toBe(expected)
  })

  it("comes once from a letter that is struck twice within a string", () => {
    expect(textOf(scan("BT /F 10 Tf 100 700 Td [(a) 530 (al) 200 (ll) 200 (l)] TJ ET"))).toBe("all")
  })

  it("is in drawing order and unmirrored in right-to-left text", () => {
    expect(texts(scan(inM("[ab]c [d]"), mapped({ a: "א", b: "ב", c: "ג" }))).join("")).toBe("[אב]ג [d]")
  })

  it.each([
    ["لا", "لا"],
    ["\uFEFB", "لا"],
    ["في", "في"],
  ])("has the right-to-left ligature %s in logical order", (meaning, expected) => {
    expect(texts(scan(inM("ab"), mapped({ a: meaning, b: "س" })))).toEqual([expected, "س"])
  })

  it("is what the file says a span stands for, once, across the span", () => {
    const { glyphs } = scan(`/Span << /ActualText ${utf16("go 🚀")} >> BDC ${text("H")} ${text("H", 120)} EMC`)
    expect(texts({ glyphs })).toEqual(["go", " ", "🚀"])
    expect([glyphs[0].left, Math.round(glyphs[2].right)]).toEqual([100, 126])
  })

  it.each([
    ["(\\357)", "ï"],
    ["(\\376ing)", "þing"],
    ["(1\\2052\\240)", "1–2€"],
    ["<FFFE3a04>", "к"],
    ["<EFBBBFd0ba>", "к"],
  ])("reads the replacement text %s as %s", (string, meant) => {
    expect(textOf(scan(`/Span << /ActualText ${string} >> BDC ${text("H")} EMC`))).toBe(meant)
  })

  it("marks a control code that has ink as unknown", () => {
    expect(textOf(scan(inM("a b"), mapped({ a: "\u001b", " ": "\t" })))).toBe("\uFFFD b")
  })

  it.each([
    ["a minus sign", 3, [50, 230, 650, 280], "−"],
    ["a hyphen", 3, [30, 230, 300, 280], "-"],
    ["a ligature of TeX", 12, [20, 0, 540, 700], "fi"],
    ["nothing, for a Greek letter of TeX", 12, [20, -200, 540, 700], "\uFFFD"],
  ])("is recovered from its shape: %s", (_, code, box, expected) => {
    expect(textOf(scan(inM(`\\${code.toString(8)}`), boxFont(code, box)))).toBe(expected)
  })

  it.each([
    ["Symbol", "\uF0B7\uF061\uF0B3", "•α≥"],
    ["Wingdings", "\uF0A7\uF0FC\uF0FE", "•✓☑"],
    ["Helvetica", "\uF0B7\uF061x", "•\uF061x"],
  ])("stands for the private codes of %s", (name, [a, b, c], expected) => {
    expect(textOf(scan(inM("abc"), mapped({ a, b, c }, name)))).toBe(expected)
  })

  it("is judged afresh for each glyph that has no code", () => {
    expect(textOf(scan(inM("1-2a"), mapped({ "-": "\uFFFD", a: "\uFFFD" })))).toBe("1-2\uFFFD")
  })

  it("comes once from text that is printed twice, however much lies between", () => {
    const between = [1, 2, 3, 4, 5, 6].map((n) => text(n, 100, 700 - 20 * n)).join("")
    expect(textOf(scan(text("all") + between + text("all", 100.3, 700.2)))).toBe("all123456")
  })
})

describe("a glyph's style", () => {
  it.each([
    ["Helvetica", false, false],
    ["Times-Bold", true, false],
    ["Courier", false, true],
    ["t1xtt", false, true],
  ])("comes from the font %s", (name, bold, monospace) => {
    expect(scan(inM("a"), { fonts: `/M ${font(name)}` }).glyphs[0].style).toMatchObject({ bold, monospace })
  })

  it("has the place of its text in the structure tree", () => {
    const marked = (id) => `/P << /MCID ${id} >> BDC ${text(id, 100, 700 - 20 * id)} EMC `
    const element = (type, parent, kids) => `<< /Type /StructElem /S /${type} /P @${parent} /Pg @page /K ${kids} >>`
    const { glyphs } = scan(marked(0) + marked(1) + marked(2) + marked(3) + text("x", 300), {
      page: "/StructParents 0",
      catalog: "/MarkInfo << /Marked true >> /StructTreeRoot @root",
      objects: {
        root: "<< /Type /StructTreeRoot /K [@all] /RoleMap << /Sub /H2 >> /ParentTree << /Nums [0 [@body @title @left @right]] >> >>",
        all: element("Document", "root", "[@title @body @table]"),
        title: element("Sub", "all", 1),
        body: element("P", "all", 0),
        table: element("Table", "all", "[@row]"),
        row: element("TR", "table", "[@left @right]"),
        left: element("TH", "row", 2),
        right: element("TD", "row", 3),
      },
    })
    expect(glyphs.map((glyph) => glyph.style.tag)).toEqual([
      { role: "paragraph", block: 2, level: 0 },
      { role: "heading", block: 1, level: 2 },
      { role: "cell", block: 3, level: 0 },
      { role: "cell", block: 4, level: 0 },
      undefined,
    ])
  })
})

describe("mirrored and turned text", () => {
  it.each(["-1 0 0 1 600 0", "1 0 0 -1 0 800", "0 1 1 0 0 0", "0 -1 -1 0 600 800", "0 -1 1 0 0 800"])(
    "reads the lines in order under the matrix %s",
    (matrix) => {
      const content = `${matrix} cm ${text(" The first line", 100, 400)}${text("Then more", 100, 360)}`
      expect(open({ content }).readPage(1).markdown).toBe("The first line\n\nThen more")
    },
  )

  it("reads the right-to-left words that OCR mirrors, even where they overlap", () => {
    const word = (string, x) => `BT 3 Tr /M 10 Tf -1 0 0 1 ${x} 700 Tm (${string} ) Tj ET\n`
    const content = image(0, 0, 600, 800) + word("abde", 400) + word("edb", 385)
    expect(open({ content, ...mapped({ a: "א", b: "ב", d: "ד", e: "ה" }) }).readPage(1).markdown).toBe("אבדה הדב")
  })
})

describe("dots with no code", () => {
  it("knows a dot by its shape", () => {
    expect(textOf(scan(inM("\\001"), boxFont(1, [80, 0, 190, 110])))).toBe(".")
  })

  it("reads a leader whose replacement text is unknown characters", () => {
    const replaced = (string) => `/Span << /ActualText ${utf16("\ufffd".repeat(6))} >> BDC ${text(string)} EMC`
    expect(texts(scan(replaced("......")))).toEqual(Array(6).fill("."))
    expect(textOf(scan(replaced("abcdef")))).toBe("\ufffd".repeat(6))
  })
})

describe("a letter that is an object of its own", () => {
  const pair = (step) => {
    const letters = `BT /M 10 Tf 100 700 Td (f) Tj ${step} 0 Td (f) Tj ET`
    return textOf(scan(letters, { fonts: `/M ${font("Times-Italic")}` }))
  }

  it("comes once when it has no width and is printed twice", () => {
    const twice = "BT /M 10 Tf 100 700 Td (A) Tj 0.3 0 Td (A) Tj ET"
    expect(textOf(scan(twice, boxFont(65, [-400, 300, 0, 700])))).toBe("A")
  })

  it("is kept when its ink overlaps its twin's, but not when it is printed over it", () => {
    expect([pair(2.6), pair(0.2)]).toEqual(["ff", "f"])
  })
})

describe("fonts with codes of their own", () => {
  it("reads old-style figures and small capitals, but not icons", () => {
    const meanings = { a: "\uf734", b: "\uf761" }
    expect(textOf(scan(inM("ab"), mapped(meanings)))).toBe("4a")
    expect(textOf(scan(inM("ab"), mapped(meanings, "FontAwesome")))).toBe("\uf734\uf761")
  })

  it("reads the signs in TeX's maths fonts", () => {
    const named = (name) => ({
      fonts: `/M ${font(name, "/Encoding << /Differences [80 /summationtext /producttext] >>")}`,
    })
    expect([textOf(scan(inM("PQ"), named("CMEX10"))), textOf(scan(inM("PQ"), named("Other")))]).toEqual(["∑∏", "PQ"])
  })
})

describe("a font with no telling name and a stem width that cannot be right", () => {
  const woff = createRequire(import.meta.url).resolve("@fontsource/unifontex/files/unifontex-latin-400-normal.woff")

  it.each([
    ["Regular", false],
    ["Bold", true],
  ])("is as bold as its own program says: %s", (_, bold) => {
    const program = Buffer.from(unpackWoff(readFileSync(woff)))
    program[program.readUInt32BE(program.indexOf("head") + 8) + 45] = Number(bold)
    const fonts = `/M << /Type /Font /Subtype /TrueType /BaseFont /F1 /FontDescriptor << /Flags 32 /StemV 900 /FontFile2 @program >> >>`
    const objects = {
      program: stream(
        `${deflateSync(program, { level: 1 }).toString("hex")}>`,
        "/Filter [/ASCIIHexDecode /FlateDecode]",
      ),
    }
    expect(scan(inM("ab"), { fonts, objects }).glyphs[0].style.bold).toBe(bold)
  })
})
