import { describe, expect, it } from "@effect/vitest"
import { fromRight, grid, lines, markdown, text } from "./support.ts"

/** Four lines of prose, 170 points wide, that begin and end with `name`. */
const prose = (name) => [
  `${name} begins here and then carries on`.padEnd(34, "n"),
  "with words that fill up every line",
  "of a column from edge to edge till",
  `at last it ends with ${name}.`,
]
const column = (name, left, top) => lines(prose(name), left, top)
const names = (output) => output.match(/\b[A-Z]{2}\b/g).join(" ")
const byRows = (...parts) => [parts.flat().sort((a, b) => a.top - b.top || a.left - b.left)]

describe("columns", () => {
  it("reads three columns in order, however they are drawn", () => {
    const columns = [column("AA", 30, 200), column("BB", 215, 200), column("CC", 400, 200)]
    expect(names(markdown(columns.toReversed()))).toBe("AA AA BB BB CC CC")
    expect(names(markdown(byRows(...columns)))).toBe("AA AA BB BB CC CC")
  })

  it("reads the columns above a spanning line before those below it", () => {
    const spanning = text("XX is a caption that lies across both of the columns", 100, 262)
    const parts = [
      column("AA", 100, 200),
      column("CC", 100, 290),
      column("BB", 300, 200),
      column("DD", 300, 290),
      spanning,
    ]
    expect(names(markdown(parts))).toBe("AA AA BB BB XX CC CC DD DD")
  })

  it("follows the file where white runs across both columns", () => {
    const [a, b, c, d] = [
      column("AA", 100, 200),
      column("BB", 300, 200),
      column("CC", 100, 400),
      column("DD", 300, 400),
    ]
    expect(names(markdown([a, b, c, d]))).toBe("AA AA BB BB CC CC DD DD")
    expect(names(markdown([a, c, b, d]))).toBe("AA AA CC CC BB BB DD DD")
  })

  it("follows the structure tree rather than the drawing order", () => {
    const tagged = (name, left, top, block) =>
      lines(prose(name), left, top, { tag: { role: "paragraph", block, level: 0 } })
    const parts = [
      tagged("AA", 100, 200, 0),
      tagged("CC", 100, 400, 2),
      tagged("BB", 300, 200, 1),
      tagged("DD", 300, 400, 3),
    ]
    expect(names(markdown(parts))).toBe("AA AA BB BB CC CC DD DD")
  })

  it("keeps a table in its column", () => {
    const cells = [text("TT", 105, 263), text("1", 205, 263), text("UU", 105, 283), text("2", 205, 283)]
    const parts = [column("AA", 100, 200), ...cells, column("BB", 300, 200), column("CC", 300, 260)]
    expect(names(markdown(parts, { rules: grid([100, 200, 270], [260, 280, 300]) }))).toBe("AA AA TT UU BB BB CC CC")
  })

  it("puts the running head first and the running foot last", () => {
    const parts = [column("AA", 100, 70), column("BB", 300, 70), text("HH", 440, 30), text("FF", 100, 760)]
    expect(names(markdown(parts))).toBe("HH AA AA BB BB FF")
  })

  it("keeps a heading in the margin with the text that it heads", () => {
    const parts = [column("AA", 200, 200), text("HH", 100, 258), column("BB", 200, 278)]
    expect(names(markdown(parts))).toBe("AA AA HH BB BB")
  })

  it("joins a sentence across columns, and puts footnotes after it", () => {
    const start = lines([...prose("AA").slice(0, 3), "the last line breaks off mid-sen-"], 100, 640)
    const end = lines(["tence and goes on in the next one,", ...prose("BB").slice(1)], 300, 640)
    const output = markdown([start, text("* FN is a note.", 100, 700, { size: 8 }), end, column("CC", 300, 700)])
    expect(output).toContain("mid-sentence and goes on")
    expect(names(output)).toBe("AA BB CC CC FN")
  })

  it("finishes a sentence before a figure that is set into it, but not before a formula", () => {
    const around = (middle) =>
      markdown([
        lines(prose("AA").slice(0, 3), 100, 200),
        text(middle, 140, 300),
        lines(prose("BB").slice(1), 100, 330),
      ])
    expect(names(around("Figure 1: FF."))).toBe("AA BB FF")
    expect(names(around("FF = 2x"))).toBe("AA FF BB")
  })

  it("finishes a paragraph that flows around a sidebar", () => {
    const wide = text("and then it runs on under the sidebar, right across the page to CC.", 100, 236)
    const sidebar = lines(prose("BB"), 300, 190, { size: 8 })
    expect(names(markdown([lines(prose("AA").slice(0, 3), 100, 200), wide, sidebar]))).toBe("AA CC BB BB")
  })

  it("reads the columns of a right-to-left page from the right", () => {
    const side = (first, right) =>
      [0, 1, 2, 3].flatMap((row) => fromRight(`${row ? "עוד" : first} מילים רבות בשורה ארוכה`, right, 200 + 12 * row))
    expect(markdown([side("שני", 280), side("אחד", 480)])).toMatch(/^אחד מילים[^]*שני מילים/)
  })
})

describe("rows", () => {
  it("keeps labels with their values, though the file draws them apart", () => {
    const output = markdown([lines(["Name:", "Town:"], 100, 200), lines(["Widget", "Leeds"], 200, 200)])
    expect(output).toMatch(/Name:[ |]+Widget.*\n[^]*Town:[ |]+Leeds/)
  })

  it("keeps line numbers with their lines", () => {
    const output = markdown([lines(["1", "2", "3", "4"], 60, 200), column("AA", 100, 200)])
    expect(output).toMatch(/2[ |]+with words that fill up every line[ |]*\n/)
  })

  it("keeps a contents entry on one line", () => {
    expect(markdown([text("Methods ................ 14", 100, 200)])).toBe("Methods … 14")
  })
})
