import { decodePDFRawStream, PDFDocument, PDFRawStream } from "@cantoo/pdf-lib"
import { describe, expect, it } from "@effect/vitest"
import { readFileSync } from "node:fs"
import { assemble } from "../../src/engine/assemble.ts"
import { fixture } from "../support/files.ts"
import { font, form, open, pdf, stream, text } from "./pdfium/support.ts"

const cut = (source, pages, password?) => assemble(open(source, password).saveOnly(pages))

const look = (document, page) => Buffer.from(document.renderPage(page, 100_000).data).toString("base64")

const everythingIn = async (bytes) =>
  (await PDFDocument.load(bytes)).context
    .enumerateIndirectObjects()
    .map(([, object]) =>
      object instanceof PDFRawStream ? Buffer.from(decodePDFRawStream(object).decode()).toString() : String(object),
    )
    .join("\n")

const page = (content, annotations) =>
  `<< /Type /Page /Parent @pages /Contents ${content} /Annots [${annotations}] /B [<< /N << /T (SECRET) >> >>] >>`

/** Two pages that share their resources and a tree of fields, and link to each other. */
const entangled = {
  catalog: `/AcroForm << /Fields [@family] /DA (/Helv 10 Tf 0 g) >> /Outlines << /First << /Title (SECRET) >> >>
    /OCProperties << /OCGs [@layer] /D << /OFF [@layer] >> >>`,
  objects: {
    pages: "<< /Type /Pages /Kids [@page @second] /Count 2 /MediaBox [0 0 600 800] /Rotate 90 /Resources @shared >>",
    shared: `<< /Font << /F ${font("Helvetica")} >> /XObject << /A @theirs /B @outer /C @inner >> /Properties << /L @layer >> >>`,
    page: page("@content", "@other"),
    content: stream(`${text("SECRET")} /A Do`),
    theirs: form(text("SECRET")),
    second: page("@own", "@widget @note << /Subtype /Link /Rect [0 0 9 9] /Dest [@page /Fit] >>"),
    own: stream(`/B Do /OC /L BDC ${text("Layer", 100, 300)} EMC`),
    outer: stream("/C Do", "/Subtype /Form /BBox [0 0 600 800] /Resources @shared"),
    inner: form(text("Kept")),
    layer: "<< /Type /OCG /Name (Draft) >>",
    family: "<< /Parent @second /T (family) /FT /Tx /Kids [@other @field] >>",
    other: "<< /Subtype /Widget /Parent @family /T (a) /V (SECRET) /Rect [0 0 99 20] /P @page >>",
    field: "<< /Parent @family /T (b) /V (Filled) /Kids [@widget] >>",
    widget: "<< /Subtype /Widget /Parent @field /Rect [100 500 200 520] /P @second >>",
    note: "<< /Subtype /Text /Contents (Remark) /Rect [300 300 320 320] >>",
  },
}

describe("cutting pages from a file", () => {
  it("keeps their look and text: rotation, fields, comments and hidden layers", async () => {
    const [original, copy] = [open(entangled), open(await cut(entangled, [2]))]
    expect(copy.summary().pageCount).toBe(1)
    expect(look(copy, 1)).toBe(look(original, 2))
    expect(copy.readPage(1).markdown).toBe(original.readPage(2).markdown)
    for (const word of ["Kept", "Filled", "Remark"]) expect(copy.readPage(1).markdown).toContain(word)
  })

  it("carries nothing of the other pages", async () => {
    expect(await everythingIn(pdf(entangled))).toContain("SECRET")
    expect(await everythingIn(await cut(entangled, [2]))).not.toContain("SECRET")
  })

  it("gives a file that needs no password", async () => {
    const bytes = await cut(readFileSync(fixture("encrypted.pdf")), [1], "open sesame")
    expect(open(bytes).readPage(1).markdown).toContain("The vault code")
  })

  it("takes pages from a portfolio's members", async () => {
    const member = (name) => stream(readFileSync(fixture(name)).toString("hex"), "/Filter /ASCIIHexDecode")
    const portfolio = {
      catalog:
        "/Collection << >> /Names << /EmbeddedFiles << /Names [(a) << /F (a) /EF << /F @a >> >> (b) << /F (b) /EF << /F @b >> >>] >> >>",
      objects: { a: member("form.pdf"), b: member("tables.pdf") },
    }
    const original = open(portfolio)
    const pages = [2, original.summary().pageCount]
    const copy = open(await cut(portfolio, pages))
    expect([look(copy, 1), look(copy, 2)]).toEqual(pages.map((number) => look(original, number)))
  })
})
