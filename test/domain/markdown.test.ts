import { describe, expect, it } from "@effect/vitest"
import * as Schema from "effect/Schema"
import { blocksOf, rowsOf, split, textOf } from "../../src/domain/markdown.ts"

const HEADER = "| Item | Cost |\n| --- | --- |\n"

describe("blocksOf", () => {
  it("reads headings, paragraphs and tables, without their marks", () => {
    const markdown = `## Tolls\n\n\\# 1 is [here](https://example.org).\nSecond line\n\n${HEADER}| a \\| b | (5) |\n|  | x<br>y |`
    expect(blocksOf(markdown)).toMatchObject([
      { kind: "heading", level: 2, text: "Tolls", source: "## Tolls" },
      { kind: "paragraph", text: "# 1 is here.\nSecond line" },
      {
        kind: "table",
        header: ["Item", "Cost"],
        rows: [
          ["a | b", "(5)"],
          ["", "x y"],
        ],
      },
    ])
  })

  it("reads another converter's Markdown, with no blank lines and tight tables", () => {
    const blocks = blocksOf("Intro\r\n# Title\r\nText\r\n|a|b|\r\n|:-|-:|\r\n|1|2|\r\nAfter")
    expect(blocks.map(({ kind }) => kind)).toEqual(["paragraph", "heading", "paragraph", "table", "paragraph"])
    expect(blocks[3]).toMatchObject({ header: ["a", "b"], rows: [["1", "2"]] })
  })

  it("takes nothing in code for a heading", () => {
    expect(blocksOf("```\n# note\n\nx = 1\n```")).toMatchObject([{ kind: "paragraph", text: "# note\n\nx = 1" }])
  })

  it("parts a line at its wide gaps", () => {
    expect(blocksOf("Net sales  5  6\nPlain text").flatMap(rowsOf)).toEqual([["Net sales", "5", "6"], ["Plain text"]])
    expect(textOf(`# Fees\n\n${HEADER}| Oil |  |`)).toBe("Fees\nItem | Cost\nOil")
  })
})

describe("split", () => {
  it("gives every later part of a table its header", () => {
    const parts = split(`Intro\n\n${HEADER}${"| Oats | 1,234 |\n".repeat(20)}`, { size: 100 })
    expect(parts.length).toBeGreaterThan(3)
    for (const { header, text } of parts.slice(1))
      expect(header + text).toMatch(/^\| Item.*\n.*\n(\| Oats \| 1,234 \|\n)+$/)
  })

  it.prop(
    "loses nothing, and keeps to the size",
    [
      Schema.Array(Schema.Literals([HEADER, "| a | 1 |\n", "\n\n", "word ", "End. ", "😀", "1234567890"])),
      Schema.Int.check(Schema.isBetween({ minimum: 4, maximum: 90 })),
    ],
    ([pieces, size]) => {
      const parts = split(pieces.join(""), { size })
      expect(parts.map(({ text }) => text).join("")).toBe(pieces.join(""))
      for (const { header, text } of parts)
        expect([(header + text).length <= size, text.isWellFormed()]).toEqual([true, true])
    },
    { arbitrary: { seed: 7, runs: 200 } },
  )
})
