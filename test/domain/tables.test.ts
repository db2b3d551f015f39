import { describe, expect, it } from "@effect/vitest"
import { tablesOf } from "../../src/domain/tables.ts"

const table = (header, ...rows) =>
  [header, header.split("|").fill("---").join("|"), ...rows]
    .map((row) => `| ${row.split("|").join(" | ")} |`)
    .join("\n")

const tablesIn = (...pages) =>
  tablesOf(pages.map((blocks, index) => ({ page: index + 1, markdown: [blocks].flat().join("\n\n") })) as never)

describe("tablesOf", () => {
  it("flattens the tiers of a header, and fills merged cells", () => {
    const [found] = tablesIn(table("|2024|←|2023", "↑|Q1|Q2|Year", "North|1|2|3", "↑|4|←|(5)"))
    expect(found).toEqual({
      pages: "1",
      caption: "",
      header: ["", "2024 Q1", "2024 Q2", "2023 Year"],
      rows: [
        ["North", "1", "2", "3"],
        ["North", "4", "4", "(5)"],
      ],
    })
  })

  it.each([
    [table("Name|Role", "Ada|Keeper", "Bo|Cook"), 2],
    [table("Item|Cost", "|12", "Oil|3"), 2],
    [table("|2024|2023", "Assets||", "Cash|1|2"), 2],
    [table("|Sales|Sales", "Region|Units|Value", "North|1|2"), 1],
  ])("takes no row of data for a tier: %j", (markdown, rows) => expect(tablesIn(markdown)[0].rows).toHaveLength(rows))

  it("joins a table over three pages, past running heads and page numbers", () => {
    const page = (number, ...blocks) => ["Harbour report", ...blocks, `Page ${number}`]
    const found = tablesIn(
      page(1, "Table 2: Ships", table("Ship|Tons", "Ada|1")),
      page(2, table("Ship|Tons", "Bo|2")),
      page(3, table("Cy|3", "Di|4"), "Later text.", table("Ship|Tons", "Ed|5")),
    )
    expect(found).toMatchObject([
      {
        pages: "1-3",
        caption: "Table 2: Ships",
        rows: [
          ["Ada", "1"],
          ["Bo", "2"],
          ["Cy", "3"],
          ["Di", "4"],
        ],
      },
      { pages: "3", rows: [["Ed", "5"]] },
    ])
  })

  it.each([
    [["## Liabilities"], "Item|2024", 2],
    [["Table 2: Sales"], "Item|2024", 2],
    [["Notes (continued)", "Sales in the year before were:"], "Item|2024", 2],
    [[], "Item|2023", 2],
    [[], "Item|2024|2023", 2],
    [["Table 1 (continued)"], "Item|2024", 1],
  ])("after %j, a table headed %s makes %i", (between, header, count) =>
    expect(
      tablesIn(["Table 1: Sales", table("Item|2024", "Oil|1")], [...between, table(header, "Gas|2")]),
    ).toHaveLength(count),
  )

  it.each([
    ["Week 3", "Week 4"],
    ["Cash at 2 May 2024 was:", "Cash at 3 May 2023 was:"],
  ])("keeps apart the tables under %j and %j", (...titles) =>
    expect(tablesIn(...titles.map((title) => [title, table("Item|Cost", "Oil|1")]))).toHaveLength(2),
  )

  it("joins nothing over a page that was not read", () => {
    const markdown = table("Ship|Tons", "Ada|1")
    expect(
      tablesOf([
        { page: 1, markdown },
        { page: 3, markdown, ocr: true },
      ] as never),
    ).toMatchObject([{ pages: "1" }, { pages: "3", ocr: true }])
  })
})
