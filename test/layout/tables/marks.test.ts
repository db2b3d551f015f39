import { describe, expect, it } from "@effect/vitest"
import { lines, markdown, text } from "../support.ts"

/** A table whose figures end at x = 210, with these beside them. */
const rowsWith = (marks, { left = 219, size = 10 } = {}) =>
  markdown([
    lines(
      [
        "Port             Boats            Crew",
        "Leith              120              14",
        "Wick                70              31",
        "Oban                45              66",
      ],
      100,
      100,
    ),
    ...marks.map((mark, row) => text(mark, left, 112 + row * 12, { size })),
  ])
    .split("\n")
    .slice(2, 4)

describe("a number in brackets beside a figure", () => {
  it("is a footnote's mark when it is small", () => {
    expect(rowsWith(["", "(4)"], { size: 6 })).toEqual(["| Leith | 120 | 14 |", "| Wick | 70⁽⁴⁾ | 31 |"])
  })

  it("is a footnote's mark when its column counts from one", () => {
    expect(rowsWith(["(1)", "(2)"])).toEqual(["| Leith | 120⁽¹⁾ | 14 |", "| Wick | 70⁽²⁾ | 31 |"])
  })

  it.each([
    ["is a share", ["(51)", "(30)", "(19)"], {}],
    ["stands well apart", ["(1)", "(2)"], { left: 235 }],
  ])("stays a number when it %s", (_, marks, setting) => {
    expect(rowsWith(marks, setting)[0]).toContain(` ${marks[0]} |`)
  })
})
