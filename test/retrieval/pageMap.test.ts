import { describe, expect, it } from "@effect/vitest"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as PageRanges from "../../src/domain/pageRanges.ts"
import { pageMap } from "../../src/retrieval/pageMap.ts"
import { documentOf, FILLER, SCAN, tableOf } from "./pages.ts"

const length = (text) => text.length

describe("pageMap", () => {
  it("gives each page's title without the running head, and what it shows", () => {
    const head = (page) => `## Town Report, page ${page}\n\n`
    const { pages } = documentOf(7, {
      1: `${head(1)}## Tolls\n\n${FILLER} ${FILLER} ${FILLER} ${FILLER}\n\n${tableOf(["Oats"])}`,
      2: `${head(2)}Crossings were few.`,
      3: { markdown: `${head(3)}## Visitors\n\n10 20 30 40\n2019 2020 2021 2022`, picture: "figure" },
      4: { markdown: `${head(4)}## The quay`, picture: "figure", photo: true },
      5: SCAN,
      6: SCAN,
      7: "",
    })
    expect(pageMap(pages.toReversed(), [], 1000, length).split("\n")).toEqual([
      "1 Tolls [table]",
      "2 Crossings were few.",
      "3 Visitors [chart]",
      "4 The quay [photo]",
      "5-6 [picture, no text]",
      "7 [blank]",
    ])
  })

  it("does not give a blank page the title of its section", () => {
    const { pages } = documentOf(2, { 1: "## Tolls", 2: "" })
    expect(pageMap(pages, [{ title: "Tolls", level: 1, page: 1 }], 1000, length)).toBe("1 Tolls\n2 [blank]")
  })

  const name = (page) =>
    String(page)
      .split("")
      .map((digit) => "bcdfghjklm"[digit])
      .join("a")
  const { pages } = documentOf(300, {}, { filler: (page) => `## Topic ${name(page)}` })
  const outline = ["Roads", "Ferries", "Parks"].map((title, index) => ({ title, level: 1, page: 100 * index + 1 }))

  it("folds a long file into its sections", () => {
    expect(pageMap(pages, outline, 42, length)).toBe("1-100 Roads\n101-200 Ferries\n201-300 Parks")
  })

  it("keeps a line for the best page longer than for others", () => {
    expect(pageMap([pages[148], ...pages.toSpliced(148, 1)], outline, 400, length)).toContain(
      `\n149 Topic ${name(149)}\n`,
    )
  })

  it.prop(
    "names every page once, within any budget",
    [Schema.Int.check(Schema.isBetween({ minimum: 20, maximum: 7000 }))],
    ([budget]) => {
      const map = pageMap(pages, outline, budget, length)
      const named = map
        .split("\n")
        .flatMap((line) => PageRanges.expand(Result.getOrThrow(PageRanges.parse(line.split(" ")[0])), 300))
      expect([map.length <= budget, named]).toEqual([true, PageRanges.allPages(300)])
    },
    { arbitrary: { seed: 7, runs: 25 } },
  )
})
