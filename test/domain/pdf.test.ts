import { expect, it } from "@effect/vitest"
import { type LoadedPdf, pdfsNamed } from "../../src/domain/pdf.ts"

const pdfs = ["dues.pdf", "Dues.pdf", "harbour dues.pdf", "ferry 1.pdf", "ferry 2.pdf"].map(
  (name) => ({ name }) as LoadedPdf,
)

it.each([
  ["Dues.pdf", ["Dues.pdf"]],
  ["the file HARBOUR DUES.pdf", ["harbour dues.pdf"]],
  ["harbour", ["harbour dues.pdf"]],
  ["ferry", ["ferry 1.pdf", "ferry 2.pdf"]],
  ["roads.pdf", []],
  ["", []],
])("takes %j to mean %j", (name, meant) => {
  expect(pdfsNamed(name, pdfs).map((pdf) => pdf.name)).toEqual(meant)
})

it("takes any name to mean the only file", () => {
  expect(pdfsNamed("roads.pdf", pdfs.slice(0, 1))).toEqual([pdfs[0]])
})
