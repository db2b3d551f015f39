import { describe, expect, it } from "@effect/vitest"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { expand, format, overshoots, parse } from "../../src/domain/pageRanges.ts"
import { seeded } from "../support/stages.ts"

const pagesOf = (text, pageCount = 12) => expand(Result.getOrThrow(parse(text)), pageCount)

describe("the pages grammar", () => {
  it.each([
    ["1-5", [1, 2, 3, 4, 5]],
    ["1,3,7-9", [1, 3, 7, 8, 9]],
    ["9,2-3,3,2", [2, 3, 9]],
    [" 1 , 3 - 4 ,", [1, 3, 4]],
    ["2–3", [2, 3]],
    ["2 — 3", [2, 3]],
    ["2−3", [2, 3]],
    ["２－３，５", [2, 3, 5]],
    ["pp. 2 to 3; 5", [2, 3, 5]],
    ["10-", [10, 11, 12]],
    ["11-,1", [1, 11, 12]],
    ["11-99999999999999999999", [11, 12]],
    ["12-999999999,4294967297", [12]],
  ])("reads %j", (text, pages) => expect(pagesOf(text)).toEqual(pages))

  it.each([
    ["0", "count from 1"],
    ["0-3", "count from 1"],
    ["1.5", "not a page number"],
    ["5-3", "backwards"],
    ["-1", "not a page number"],
    ["1-2-3", "not a page number"],
    ["last", "not a page number"],
    [",", "no page"],
  ])("refuses %j", (text, problem) => expect(Result.merge(parse(text))).toContain(problem))

  it("takes the longest list there can be a use for, and refuses a longer one", () => {
    const odd = Array.from({ length: 15_000 }, (_, index) => 2 * index + 1)
    expect(pagesOf(format(odd), 30_000)).toEqual(odd)
    expect(Result.merge(parse("1,".repeat(2_000_000)))).toContain("longer than")
  })

  it("tells a range past the end from an open one", () => {
    const past = (text) => overshoots(Result.getOrThrow(parse(text)), 10)
    expect(["8-11", "8-", "8-10", "1,11-"].map(past)).toEqual([true, false, false, true])
  })

  it("writes runs as ranges", () => expect([format([9, 1, 2, 3, 7, 8, 5]), format([])]).toEqual(["1-3,5,7-9", ""]))

  it.prop(
    "reads back what it writes",
    [Schema.NonEmptyArray(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 30 })))],
    ([pages]) => {
      expect(pagesOf(format(pages), 30)).toEqual([...new Set(pages)].sort((a, b) => a - b))
    },
    seeded,
  )

  it.prop(
    "gives sound ranges or a problem for any text",
    [Schema.Union([Schema.String, Schema.String.check(Schema.isPattern(/^[0-9, .x-]{0,10}$/))])],
    ([text]) =>
      Result.match(parse(text), {
        onSuccess: (ranges) =>
          ranges.every(({ first, last }) => Number.isInteger(first) && 1 <= first && first <= last),
        onFailure: (problem) => problem.length > 0,
      }),
    seeded,
  )
})
