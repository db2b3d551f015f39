import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { rank } from "../../src/retrieval/rank.ts"
import { choose, documentOf, FILLER } from "./pages.ts"

const named = (document, prompt) =>
  Effect.runSync(rank([document], prompt))
    .pages.filter((fit) => fit.named < Infinity)
    .sort((a, b) => a.named - b.named)
    .map(({ page }) => page.page)

describe("a named page", () => {
  it.each([
    ["See p. 7 and slide 9", [7, 9]],
    ["pages 11 through 13", [11, 12, 13]],
    ["What is on page fourteen?", [14]],
    ["the 21st page", [21]],
    ["the second page", [2]],
    ["the last two pages", [49, 50]],
    ["the second to last slide", [49]],
    ["Who is on the cover?", [1]],
    ["the back cover", [50]],
    ["Was steht auf Seite 8?", [8]],
    ["第１２页写了什么", [12]],
    ["What does the policy cover?", []],
    ["Is the P5 valve on the homepage 2 times?", []],
    ["page 51", []],
  ])("%s", (prompt, pages) => {
    expect(named(documentOf(50), prompt)).toEqual(pages)
  })

  it("is also found by the number in its margin, even where that page shows none", () => {
    const filler = (page) => (page > 4 ? `${FILLER}\n\nTown Report  ${page - 4}` : FILLER)
    expect(named(documentOf(50, {}, { filler }), "page 20")).toEqual([20, 24])
    expect(named(documentOf(50, { 24: FILLER }, { filler }), "page 20")).toEqual([20, 24])
  })

  it("is not found by a number that only happens to end a page", () => {
    expect(named(documentOf(50, { 30: "The vote was 3 to 20" }), "page 20")).toEqual([20])
  })

  it("may have letters in its label", () => {
    const document = documentOf(50, { 6: { label: "iv" }, 44: `${FILLER}\n\nF-3` })
    expect(named(document, "page iv")).toEqual([6])
    expect(named(document, "page F-3")).toEqual([44])
  })

  it("leaves a cover that is the subject to be matched", () => {
    expect(choose(documentOf(50, { 33: "Lift the cover." }), "Where is the cover?", 2)).toEqual([1, 33])
  })

  it("is chosen by fit when more are named than can go", () => {
    const document = documentOf(100, { 10: "The ferry.", 70: "The ferry." })
    const chosen = choose(document, "What do pages 40-90 say of the ferry?", 3)
    expect(chosen).toContain(70)
    expect(chosen).not.toContain(10)
  })
})

describe("a named part", () => {
  const document = documentOf(100, {
    2: "Table 2. Tolls … 30\nFigure 4. The quay … 35",
    12: "Table 2 shows the tolls.",
    30: "Table 2. Tolls",
    31: "Table 21: Fines",
    33: "TABLE III\nMoorings",
    35: "Fig. 4: The quay",
    40: "## 3 Harbour",
    42: "### 3.1 Cranes",
    44: "3.2 BERTHS",
    46: "## 4 Roads",
    60: "#### Note 7 – Loans",
    62: "#### Note 8 – Grants",
    70: "表 5 通行费",
    72: "## 第六章 港口",
    90: "# Appendix B: Maps",
  })

  it.each([
    ["Explain Table 2.", [30]],
    ["Compare tables 2 and 21", [30, 31]],
    ["table 3", [33]],
    ["Figure 4b", [35]],
    ["chapter three", [40]],
    ["§3.2", [44]],
    ["note 7", [60]],
    ["appendix B", [90]],
    ["表5是什么", [70]],
    ["第6章", [72]],
    ["Table 9", []],
    ["Is the table a good one?", []],
  ])("%s", (prompt, pages) => {
    expect(named(document, prompt)).toEqual(pages)
  })

  it("brings a whole section, with its subsections", () => {
    expect(choose(document, "Summarise section 3", 6).toSorted((a, b) => a - b)).toEqual([40, 41, 42, 43, 44, 45])
  })

  it("spreads over a section of the outline that is too long to send", () => {
    const outline = [
      ["Chapter 1", 1],
      ["Chapter 2", 30],
      ["Chapter 3", 80],
    ].map(([title, page]) => ({ title, page, level: 1 }))
    const chosen = choose(documentOf(100, {}, { outline }), "Summarise chapter 2", 8)
    expect([Math.min(...chosen), Math.max(...chosen)]).toEqual([30, 80])
  })
})
