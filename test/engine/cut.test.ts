import { decodePDFRawStream, PDFDocument, PDFRawStream } from "@cantoo/pdf-lib"
import { describe, expect, it } from "@effect/vitest"
import { readFileSync } from "node:fs"
import { deflateSync } from "node:zlib"
import { cutPages } from "../../src/engine/pdfium/cut.ts"
import { fixture } from "../support/files.ts"
import { font, form, library, open, pdf, stream, text } from "./pdfium/support.ts"

const cut = (source, pages, password?) =>
  cutPages(library, source instanceof Uint8Array ? source : pdf(source), password, pages)

const look = (document, page) => Buffer.from(document.renderPage(page, 100_000).data).toString("base64")

const everythingIn = async (bytes) =>
  (await PDFDocument.load(bytes)).context
    .enumerateIndirectObjects()
    .map(([, object]) =>
      object instanceof PDFRawStream
        ? String(object.dict) + Buffer.from(decodePDFRawStream(object).decode()).toString()
        : String(object),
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

const changed = (objects, catalog = entangled.catalog) => ({ catalog, objects: { ...entangled.objects, ...objects } })

const sharing = (content, entries = "") => stream(content, `/BBox [0 0 99 99] /Resources @shared ${entries}`)

const withResources = (more, own, objects = {}) =>
  changed({ shared: entangled.objects.shared.replace("/Properties <<", more), own: stream(own), ...objects })

const packed = (bytes, filter, entries = "") => stream(bytes.toString("hex"), `/Filter [/AHx /${filter}] ${entries}`)

/** Three pages, which say First, Second and Third. */
const tree = (objects, type = "/Type /Page") => {
  const leaf = (words) => `<< ${type} /Parent @pages /Contents @${words} >>`
  const inherited = `/MediaBox [0 0 600 800] /Resources << /Font << /F ${font("Helvetica")} >> >>`
  const { pages = "/Kids [@page @second @third] /Count 3", ...rest } = objects
  return {
    objects: {
      pages: `<< ${pages} ${inherited} >>`,
      page: leaf("content"),
      second: leaf("two"),
      third: leaf("three"),
      content: stream(text("First")),
      two: stream(text("Second")),
      three: stream(text("Third")),
      ...rest,
    },
  }
}

const wordsOf = (bytes) => {
  const document = open(bytes)
  return Array.from({ length: document.summary().pageCount }, (_, index) => document.readPage(index + 1).markdown)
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

  it.each(
    Object.entries({
      "a comment's appearance": changed({
        note: "<< /Subtype /Stamp /Rect [0 0 99 99] /AP << /N @face >> >>",
        face: sharing("", "/Subtype /Form"),
      }),
      "another page's mask": withResources("/ExtGState << /G << /SMask << /G @theirs >> >> >> /Properties <<", ""),
      "its own mask": withResources("/ExtGState << /G << /SMask << /G @mask >> >> >> /Properties <<", "/G gs", {
        mask: sharing("", "/Subtype /Form"),
      }),
      "another page's replacement text": withResources("/Properties << /M << /ActualText (SECRET) >>", ""),
      "a font of drawings": changed({
        shared:
          "<< /Font << /T << /Subtype /Type3 /CharProcs << >> /Resources @shared >> >> /XObject << /A @theirs >> >>",
        own: stream("BT /T 1 Tf ET"),
      }),
      "an image with the name of its font": changed({
        shared: `<< /Font << /F ${font("Helvetica")} >> /XObject << /F @theirs >> >>`,
      }),
      "the resources of fields": changed({}, "/AcroForm << /Fields [@family] /DR @shared >>"),
      "an editor's data": changed({ inner: form(text("Kept"), "/PieceInfo << /Editor << /Private (SECRET) >> >>") }),
      "a pop-up": changed({ note: "<< /Subtype /Popup /Rect [0 0 9 9] /Parent @other >>" }),
      "a key that no standard has": changed({ inner: form(text("Kept"), "/Source [@page @pages @catalog]") }),
    }),
  )("carries nothing of them by way of %s", async (_, source) => {
    expect(await everythingIn(await cut(source, [2]))).not.toContain("SECRET")
  })

  const content = Buffer.from("/B Do ")
  it.each(
    Object.entries({
      "a filter's short name": { own: packed(deflateSync(content), "Fl") },
      "a predictor": {
        own: packed(
          deflateSync(Buffer.from([...content].flatMap((byte) => [0, byte]))),
          "FlateDecode",
          "/DecodeParms [null @parameters]",
        ),
        parameters: "<< /Predictor 12 >>",
      },
      "a damaged end": {
        own: packed(Buffer.concat([deflateSync(content, { finishFlush: 3 }), Buffer.from([7, 7])]), "FlateDecode"),
      },
      "an escaped name and a comment": { own: stream("/#42 % drawn next\nDo") },
      "a form that borrows its font": {
        own: stream("/C Do"),
        inner: stream(text("Kept"), "/Subtype /Form /BBox [0 0 600 800] /Resources << >>"),
      },
    }),
  )("keeps what is drawn by content with %s", async (_, objects) => {
    const copy = open(await cut(changed(objects), [2]))
    expect(copy.readPage(1).markdown).toContain("Kept")
    expect(look(copy, 1)).toBe(look(open(changed(objects)), 2))
  })

  it.each(
    Object.entries({
      "has no types": tree({}, ""),
      "counts wrongly": tree({
        pages: "/Type /Pages /Kids [@left @right] /Count 3",
        left: "<< /Type /Pages /Kids [@page @second] /Count 1 >>",
        right: "<< /Type /Pages /Kids [@third] /Count 2 >>",
      }),
      "lacks a page": tree({ pages: "/Type /Pages /Kids [999 0 R @second @third] /Count 3" }),
      "is its own parent": tree({ pages: "/Type /Pages /Parent @pages /Kids [@page @second @third] /Count 3" }),
    }),
  )("takes the right page from a tree that %s", async (_, source) => {
    expect(wordsOf(await cut(source, [2]))).toEqual(["Second"])
  })

  it("takes a page that is listed twice", async () => {
    const source = tree({ pages: "/Kids [@page @second @page] /Count 3" })
    expect(wordsOf(await cut(source, [1, 2, 3]))).toEqual(["First", "Second", "First"])
  })

  it("takes the right pages from a large file", async () => {
    const large = pdf(tree({ content: stream(" ".repeat(20_000_000)) }))
    expect(wordsOf(await cut(large, [2, 3]))).toEqual(["Second", "Third"])
  })

  it("names a page that it cannot take", async () => {
    const source = tree({ pages: "/Kids [@page 999 0 R @third] /Count 3" })
    await expect(cut(source, [1, 2])).rejects.toThrow("page 2 is damaged")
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

describe("a field or comment that is flagged as hidden", () => {
  it.each(["/Subtype /Widget /FT /Tx /T (a) /V (SECRET) /F 2", "/Subtype /Text /Contents (SECRET) /F 32"])(
    "counts as hidden text, and is gone from a file that is sent without it: %s",
    async (entries) => {
      const source = pdf({
        content: text("Shown"),
        page: "/Annots [@hidden << /Subtype /Text /Contents (Remark) /Rect [9 9 20 20] >>]",
        catalog: "/AcroForm << /Fields [@hidden] >>",
        objects: { hidden: `<< /Type /Annot /Rect [0 0 0 0] ${entries} >>` },
      })
      expect(open(source).readPage(1).hiddenCharacters).toBe(6)
      const sent = await everythingIn(await cutPages(library, source, undefined, [1], [1]))
      expect([sent.includes("SECRET"), sent.includes("Remark")]).toEqual([false, true])
    },
  )
})
