import { describe, expect, it } from "@effect/vitest"
import { outlineOf } from "../../src/retrieval/outline.ts"
import { documentOf, FILLER } from "./pages.ts"

const lines = (document) => outlineOf(document).map(({ title, level, page }) => `${level} ${title} ${page}`)

describe("outlineOf", () => {
  it("keeps a file's own outline", () => {
    const outline = ["Roads", "Parks"].map((title, index) => ({ title, level: 1, page: index + 1 }))
    expect(lines(documentOf(5, { 3: "# Ferries" }, { outline }))).toEqual(["1 Roads 1", "1 Parks 2"])
  })

  it("nests headings by their numbers before their size, and leaves out running heads and repeats", () => {
    const special = {
      2: "#### PART I\n\nItem 1. Business",
      3: "## Ferries\n\n#### Winter",
      4: "#### Item 1. Business\n\nTable 2. Tolls",
      6: "#### Item 1A. Risk Factors",
      9: "#### PART II",
    }
    expect(lines(documentOf(20, special, { filler: (page) => `# Town Report ${page}\n\n${FILLER}` }))).toEqual([
      "1 PART I 2",
      "2 Item 1. Business 2",
      "3 Ferries 3",
      "4 Winter 3",
      "2 Item 1A. Risk Factors 6",
      "1 PART II 9",
    ])
  })

  it("follows the printed contents, through the printed page numbers, to the heading itself", () => {
    const contents = "| Roads | 1 |\n| --- | --- |\n| Schools | 4 |\n| Ferries | 8 |\n| Parks | 12 |"
    const special = { 1: contents, 7: "### Schools\n\n5", 8: "# Meals\n\n6" }
    const document = documentOf(20, special, { filler: (page) => `${FILLER}\n\n${page - 2}` })
    expect(lines(document)).toEqual(["1 Roads 3", "1 Schools 7", "2 Meals 8", "1 Ferries 10", "1 Parks 14"])
  })

  it("joins a heading to its entry in the contents, which gives only its number", () => {
    const contents = "1 Roads … 2\n2 Schools … 5\n3 Ferries … 8\n4 Parks … 12"
    expect(lines(documentOf(20, { 1: contents, 5: "#### Item 2. SCHOOLS" }))).toEqual([
      "1 1 Roads 2",
      "1 Item 2. SCHOOLS 5",
      "1 3 Ferries 8",
      "1 4 Parks 12",
    ])
  })

  it("keeps numbered steps under the larger heading above them", () => {
    const special = { 2: "## Pairing\n\n#### 1 Press the button", 5: "## Charging" }
    expect(lines(documentOf(9, special))).toEqual(["1 Pairing 2", "2 1 Press the button 2", "1 Charging 5"])
  })
})
