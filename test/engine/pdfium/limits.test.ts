import { describe, expect, it } from "vitest"
import { describeOmission } from "../../../src/domain/omission.ts"
import { form, open, pdf, text } from "./support.ts"

const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n")
const read = (source) => {
  const page = open(source).readPage(1)
  return { ...page, omissions: page.omissions.map(describeOmission) }
}

const nested = (depth) => ({
  content: "/X Do",
  resources: "/XObject << /X @level1 >>",
  objects: Object.fromEntries(
    Array.from({ length: depth }, (_, index) => {
      const inner = `/Resources << /XObject << /X @level${index + 2} >> >>`
      return [`level${index + 1}`, index + 1 === depth ? form(text("Innermost")) : form("/X Do", inner)]
    }),
  ),
})

describe("a page past a limit", () => {
  it("keeps its first 500,000 characters", () => {
    const line = (index) => text(`${"word ".repeat(999)}${index + 1000}.`, 10, 3000 - index * 20)
    const { markdown, omissions } = read({ content: repeated(101, line), page: "/MediaBox [0 0 30000 3100]" })
    expect(markdown.endsWith("word 1099.")).toBe(true)
    expect(omissions).toEqual([expect.stringContaining("text after the first 500,000 characters")])
  })

  it("counts the text that stands in for glyphs", () => {
    const span = (index) => `/Span << /ActualText (${"a".repeat(30_000)}) >> BDC ${text("x", 10, 700 - index * 20)} EMC`
    const { markdown, omissions } = read({ content: repeated(20, span) })
    expect(markdown.length).toBeLessThan(500_000)
    expect(omissions).toEqual([expect.stringContaining("500,000 characters")])
  })

  it("keeps the text that follows countless shapes", () => {
    const { markdown, omissions } = read({ content: "9 9 1 1 re f\n".repeat(200_001) + text("Legend") })
    expect(markdown).toBe("Legend")
    expect(omissions).toEqual([expect.stringContaining("shapes and images after the first 200,000")])
  })

  it.each([
    ["a note", 5001, 5000, "after the first 5,000"],
    ["n".repeat(30_000), 20, 16, "their first 500,000 characters"],
  ])("keeps its first comments (%#)", (contents, count, kept, limit) => {
    const note = `<< /Subtype /Text /Rect [10 10 30 30] /Contents (${contents}) >>`
    const { markdown, omissions } = read({ page: `/Annots [${"@note ".repeat(count)}]`, objects: { note } })
    expect(markdown.match(/^- Note/gm)).toHaveLength(kept)
    expect(omissions).toEqual([expect.stringContaining(limit)])
  })

  it("says when forms nest deeper than they are read", () => {
    expect(read(nested(40))).toMatchObject({ markdown: "Innermost", omissions: [] })
    expect(read(nested(41))).toMatchObject({ markdown: "", omissions: [expect.stringContaining("nested over 40")] })
  })
})

describe("a page with impossible parts", () => {
  it("keeps the text that has a place", () => {
    const overflow = `${"9".repeat(30)}.0 0 0 ${"9".repeat(30)}.0 0 0 cm `.repeat(3)
    const content = `${text("Here")} q ${overflow} ${text("Far")} 0 0 1 1 re f Q q 0 0 0 0 0 0 cm ${text("Flat")} Q`
    expect(read({ content }).markdown).toBe("Here")
  })

  it("is read in spite of a structure tree that loops", () => {
    const bytes = pdf({
      content: `/P << /MCID 0 >> BDC ${text("Tagged")} EMC`,
      page: "/StructParents 0",
      catalog: "/MarkInfo << /Marked true >> /StructTreeRoot @root",
      objects: {
        root: "<< /Type /StructTreeRoot /K @outer /ParentTree << /Nums [0 [@inner]] >> >>",
        outer: "<< /S /Div /Pg @page /P @inner /K [@inner @outer] >>",
        inner: "<< /S /P /Pg @page /P @outer /K [@outer 0] >>",
      },
    })
    expect(read(bytes).markdown).toBe("Tagged")
  })
})
