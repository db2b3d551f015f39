import { describe, expect, it } from "@effect/vitest"
import { searchPages } from "../../src/retrieval/search.ts"
import { documentOf, FILLER, tableOf } from "./pages.ts"

const search = (special, query, options = {}) => searchPages([documentOf(30, special, options)], query, 10)
const pagesOf = (hits) => hits.map(({ page }) => page)

describe("searchPages", () => {
  it("ranks across documents, up to the limit", () => {
    const documents = [
      documentOf(9, { 4: `${FILLER} A ferry.`, 8: `${FILLER} ${FILLER} A ferry.` }),
      documentOf(9, { 6: "## Ferries" }),
    ]
    expect(searchPages(documents, "ferry", 2)).toMatchObject([
      { document: 1, page: 6 },
      { document: 0, page: 4 },
    ])
  })

  it("makes no hit of a neighbour, a table, a figure or a page under a matching title", () => {
    const special = { 10: "The ferry.", 20: tableOf(["Oats", "Rye"]), 25: { picture: "figure" } }
    const outline = [{ title: "Ferries", level: 1, page: 14 }]
    expect(pagesOf(search(special, "ferry ratio chart", { outline }))).toEqual([10])
    expect(search({ 3: "Photos of ferries." }, "photosynthesis")).toEqual([])
  })

  it("finds a page or a table that the query names", () => {
    expect(pagesOf(search({}, "page 12"))).toEqual([12])
    expect(pagesOf(search({ 5: "Table 2 shows it, as table 2 must.", 9: "Table 2. Tolls" }, "table 2"))).toEqual([9, 5])
  })

  it.each([
    ["to be or not to be", "Ask whether To be, or not", "Ask whether to be or\nnot to be."],
    ["what is it?", "What it is.", "So what is it? A boat."],
    ["it's all", "It is all.", "It’s all gone."],
    ["%*%", "Up 5%.", "Write a %\\*% b."],
    ["猫", "一只狗。", "一只小猫在睡觉。"],
  ])("finds the literal text %s", (query, near, exact) => {
    expect(pagesOf(search({ 5: near, 9: exact }, query))).toEqual([9])
  })

  it("puts a code before pages that only hold its pieces", () => {
    expect(search({ 5: "## AB 1234 x\n\nAB 1234 x", 9: `${FILLER} Part AB-1234/x.` }, "AB-1234/x")[0].page).toBe(9)
  })

  it("gives one short line around the best match", () => {
    const page = `## Boats\n\nA ferry. ${FILLER}\n\n${FILLER}\nThe night ferries\u001b sail at ten.\n\n${FILLER}`
    const [{ snippet }] = search({ 7: page }, "sailing night ferry")
    expect(snippet).toMatch(/^….* The night ferries sail at ten\. .*…$/)
    expect(snippet.length).toBeLessThan(210)
  })
})
