import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { searchPages } from "../../src/retrieval/search.ts"
import { documentOf, FILLER, tableOf } from "./pages.ts"

const searchAll = (documents, query, limit = 10) =>
  Effect.runSync(
    searchPages(Stream.fromIterable(documents.map((document, file) => ({ ...document, file }))), query, limit),
  )
const search = (special, query, options = {}) => searchAll([documentOf(30, special, options)], query).hits
const pagesOf = (hits) => hits.map(({ page }) => page)

describe("searchPages", () => {
  it("ranks across documents, up to the limit", () => {
    const documents = [
      documentOf(9, { 4: `${FILLER} A ferry.`, 8: `${FILLER} ${FILLER} A ferry.` }),
      documentOf(9, { 6: "## Ferries" }),
    ]
    expect(searchAll(documents, "ferry", 2).hits).toMatchObject([
      { file: 1, page: 6 },
      { file: 0, page: 4 },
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

describe("a quoted phrase", () => {
  it.each([
    ["going concern", "Doubt about a Going\nConcern remains."],
    ["going concern", "a going-concern warning"],
    ["going concern", "a going con-\ncern"],
    ["going-concern", "a going concern"],
    ["going concern", "| going | concern |"],
    ["going concern", "[going](https://example.org) concern"],
    ["long-term debt", "longterm debt"],
    ["2021-2022", "in 2021–2022"],
    ["oﬃce (east)", "the office (east) wing"],
    ["持续经营", "关于持续\n经营的说明"],
  ])("%s is on a page with %j", (phrase, text) => {
    expect(pagesOf(search({ 9: text }, `"${phrase}"`))).toEqual([9])
  })

  it.each(["An ongoing concern.", "Going on. A concern.", "Going concerns.", "The concern is going."])(
    "is not on a page with %j",
    (text) =>
      expect(searchAll([documentOf(9, { 4: text })], "“going concern”")).toEqual({ hits: [], total: 0, files: [] }),
  )

  it("must be there with every other phrase, while plain words only order the hits", () => {
    const special = { 3: "A going concern.", 5: "A going concern at the ferry quay.", 7: "The ferry quay." }
    expect(pagesOf(search(special, '"going concern" ferry'))).toEqual([5, 3])
    expect(pagesOf(search(special, '"going concern" "ferry quay"'))).toEqual([5])
  })
})

describe("a search of many pages, most of which are abridged", () => {
  const special = {
    3: "The rain fall and the snow-\nmelt were low.",
    5: "We track the mean time to repair (MTTR).",
    8: "The mean time to repair rose.",
    11: "The time to sail is mean, and so is the repair.",
    14: "The liabilities came to 1,200 in the café.",
    17: "The liability was 11,200, as probably hoped.",
    20: `${FILLER}\n\nTable 2. Tolls`,
    23: "The MTTR and the rainfall fell.",
  }
  const matching = (count, query) => searchAll([documentOf(count, special)], query).files[0].pages

  it.each(["rainfall", "snowmelt", "MTTR", "liability", "1200", "cafe", "hoping probability", "table 2", "page 9"])(
    "finds the same pages for %s as a search of few",
    (query) => expect(matching(600, query)).toEqual(matching(30, query)),
  )

  it("puts a heading first among hundreds of hits, with a snippet from the whole page", () => {
    const filler = () => `${FILLER} A ferry, and a ferry.`
    const { hits, total } = searchAll([documentOf(600, { 444: `## Ferries\n\n${FILLER}` }, { filler })], "ferry")
    expect([total, hits[0].page]).toEqual([600, 444])
    expect(hits[0].snippet).toContain(FILLER.slice(0, 30))
  })
})

it.each(["ferry", '"ferry"'])("counts and lists every match of %s, and keeps the best, over many batches", (query) => {
  const filler = (page) => (page > 1 ? `${FILLER} A ferry.` : FILLER)
  const documents = Array.from({ length: 60 }, (_, file) =>
    file === 30 ? documentOf(5) : documentOf(41, file % 50 === 2 ? { 7: "## Ferry" } : {}, { filler }),
  )
  const { hits, total, files } = searchAll(documents, query, 3)
  expect(new Set(hits.slice(0, 2).map(({ file, page }) => [file, page].join(":")))).toEqual(new Set(["2:7", "52:7"]))
  expect([hits.length, total, files.length, files[30].file, files[0].pages.slice(0, 2)]).toEqual([
    3,
    59 * 40,
    59,
    31,
    [2, 3],
  ])
})
