/** Real PDFs to Markdown, against `fixtures/golden`. After a change that is meant, run with `-u` and read the diff. */
import { describe, expect, it } from "@effect/vitest"
import { readdirSync, readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { typedDocument } from "../../fixtures/documents/typed.ts"
import { openDocument } from "../../src/engine/pdfium/document.ts"
import { library } from "../engine/pdfium/support.ts"

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url))

const markdownOf = (bytes, mostPages = Infinity) => {
  const document = openDocument(library, bytes)
  const length = Math.min(mostPages, document.summary().pageCount)
  const pages = Array.from({ length }, (_, index) => document.readPage(index + 1))
  document.close()
  return pages
    .map(({ page, label, markdown, unsure }) =>
      [markdown, label !== String(page) && `(label: ${label})`, unsure && "(unsure)"].filter(Boolean).join("\n"),
    )
    .join("\n\n(next page)\n\n")
}

describe("the Markdown of", () => {
  it.each(["form", "hidden", "invoice", "mixed", "prose", "report", "tables"])("%s.pdf", async (name) => {
    const markdown = markdownOf(readFileSync(fixture(`${name}.pdf`)), 5)
    await expect(`${markdown}\n`).toMatchFileSnapshot(fixture(`golden/${name}.pdf.txt`))
  })

  // Each case is "=== its title", a typed page, "==>" and the Markdown.
  it.each(readdirSync(fixture("golden")).filter((name) => name.endsWith(".cases.txt")))("%s", async (name) => {
    const path = fixture(`golden/${name}`)
    const cases = []
    for (const each of readFileSync(path, "utf8").split(/^=== /m).slice(1)) {
      const [title, ...lines] = each.split("\n==>")[0].split("\n")
      const bytes = await (await typedDocument(lines.join("\n"))).save()
      cases.push(`=== ${title}\n${lines.join("\n")}\n==>\n${markdownOf(bytes)}\n`)
    }
    await expect(cases.join("\n")).toMatchFileSnapshot(path)
  })
})

it("gives a page the same Markdown whichever pages were read before it", async () => {
  const [, typed] = /^=== A table that runs on.*\n([^]*?)\n==>/m.exec(
    readFileSync(fixture("golden/pages.cases.txt"), "utf8"),
  )
  const bytes = await (await typedDocument(typed)).save()
  const lastAfter = (pages) => {
    const document = openDocument(library, bytes)
    for (const page of pages) document.readPage(page)
    const { markdown } = document.readPage(3)
    document.close()
    return markdown
  }
  expect(lastAfter([])).toContain("| Date | Details | Paid out | Paid in | Balance |")
  for (const pages of [[1, 2], [2], [3, 1]]) expect(lastAfter(pages)).toBe(lastAfter([]))
})
