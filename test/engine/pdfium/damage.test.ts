import { PDFDocument } from "@cantoo/pdf-lib"
import { constants, deflateSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { checkInternals } from "../../../src/engine/pdfium/internals.ts"
import { font, library, open, pdf, stream, text } from "./support.ts"

const CLAUSES = Array.from({ length: 40 }, (_, n) => text(`Clause ${n} costs ${n * 7919}.`, 72, 760 - 14 * n)).join("")
const packed = (bytes, entries = "") => stream(bytes.toString("latin1"), `${entries} /Filter /FlateDecode`)
const withContent = (bytes) => open({ objects: { content: packed(bytes) } })
const whole = deflateSync(CLAUSES)
const half = whole.subarray(0, whole.length >> 1)
const BROKEN = [{ _tag: "BrokenContent" }]

describe("a damaged content stream", () => {
  it("is read as far as it goes, and is reported each time", () => {
    const document = withContent(half)
    document.renderPage(1, 10_000)
    for (const page of [document.readPage(1), document.readPage(1)]) {
      expect(page.markdown).toContain("Clause 1 costs 7919.")
      expect(page.markdown).not.toContain("Clause 39")
      expect(page.omissions).toEqual(BROKEN)
    }
  })

  it("is reported when nothing of it is left", () => {
    expect(withContent(whole.subarray(0, 8)).readPage(1)).toMatchObject({ markdown: "", omissions: BROKEN })
  })

  it("is not a font that is stored unpacked", () => {
    const fonts = `/M ${font("Plain", "/FontDescriptor << /FontFile2 @program >>")}`
    const objects = { program: stream("no font at all", "/Length1 14") }
    expect(open({ content: text("Hello").replace("/F", "/M"), fonts, objects }).readPage(1).omissions).toEqual([])
  })

  it("is reported in a form", () => {
    const form = packed(half, `/Subtype /Form /BBox [0 0 600 800] /Resources << /Font << /F ${font("Helvetica")} >> >>`)
    const document = open({ content: "/X Do", resources: "/XObject << /X @form >>", objects: { form } })
    expect(document.readPage(1).omissions).toEqual(BROKEN)
  })

  it("is reported when a changed byte unpacks to another figure", () => {
    const stored = deflateSync(CLAUSES, { level: 0 })
    stored.write("8", stored.indexOf("7919"))
    expect(withContent(stored).readPage(1)).toMatchObject({
      markdown: expect.stringContaining("8919"),
      omissions: BROKEN,
    })
  })

  it.each(
    Object.entries({
      "has no checksum": whole.subarray(0, -4),
      "would unpack to 20 MB before it breaks off": deflateSync(Buffer.alloc(20e6, " ")).subarray(0, -20),
    }),
  )("is reported when its header is wrong and it %s", (_, bytes) => {
    const page = withContent(Buffer.concat([Buffer.from("??"), bytes.subarray(2)])).readPage(1)
    expect(page).toMatchObject({ markdown: "", omissions: BROKEN })
  })

  it.each(["RC4-128", "AES-128", "AES-256"])("is reported under %s, and a whole one is not", async (algorithm) => {
    const omissionsWith = async (bytes) => {
      const document = await PDFDocument.load(new Uint8Array(pdf({ objects: { content: packed(bytes) } })))
      document.encrypt({ userPassword: "key", algorithm, allowWeakCryptography: true })
      const { markdown, omissions } = open(await document.save(), "key").readPage(1)
      expect(markdown).toContain("Clause 1 costs 7919.")
      return omissions
    }
    expect(await omissionsWith(half)).toEqual(BROKEN)
    expect(await omissionsWith(whole)).toEqual([])
  })

  it.each(
    Object.entries({
      whole,
      "without its checksum": whole.subarray(0, -4),
      "given a checksum of zero": Buffer.concat([whole.subarray(0, -4), Buffer.alloc(4)]),
      "given a reversed checksum": Buffer.concat([whole.subarray(0, -4), whole.subarray(-4).toReversed()]),
      "ended by half a checksum and a line's end": Buffer.concat([whole.subarray(0, -2), Buffer.from("\r\n")]),
      "flushed but not finished": deflateSync(CLAUSES, { finishFlush: constants.Z_SYNC_FLUSH }),
    }),
  )("is not reported for a stream that is %s", (_, bytes) => {
    const page = withContent(bytes).readPage(1)
    expect(page.markdown).toContain("Clause 39")
    expect(page.omissions).toEqual([])
  })
})

describe("a page with no text", () => {
  it("gets a picture if a mask makes one out of a rectangle", () => {
    const mask = stream(
      "1 g 120 120 40 40 re f",
      "/Subtype /Form /BBox [0 0 600 800] /Group << /S /Transparency /CS /DeviceGray >>",
    )
    const resources = "/ExtGState << /G << /SMask << /S /Luminosity /G @mask >> >> >>"
    expect(open({ content: "/G gs 0 0 600 800 re f", resources, objects: { mask } }).readPage(1).picture).toBe("figure")
  })

  it.each(["", "0.9 g 0 0 600 800 re f", `1 g ${text("White")}`])("gets none if it is of one colour: %j", (content) => {
    expect(open({ content }).readPage(1).picture).toBe("none")
  })
})

describe("a character code that is no character", () => {
  it("costs only itself", () => {
    const fonts = `/M << /Type /Font /Subtype /Type0 /BaseFont /Wide /Encoding @map
      /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Wide >>] >>`
    // PDFium gives an unmapped code as its own character, and this one is far beyond Unicode.
    const map = stream(`begincmap 2 begincodespacerange <00> <7f> <f0808080> <f7bfbfbf> endcodespacerange endcmap`)
    const content = "BT /F 10 Tf 100 700 Td (Before ) Tj /M 10 Tf <f0a8a780> Tj /F 10 Tf ( after) Tj ET"
    const { markdown } = open({ content, fonts, objects: { map } }).readPage(1)
    expect(markdown).toBe("Before \ufffd after")
  })
})

describe("the check of PDFium's own objects", () => {
  it("names what has moved, and what to do", () => {
    const { api, memory } = library
    // As if each object had one more member at its start.
    const shifted = {
      ...api,
      FPDFPage_GetObject: (page, index) => api.FPDFPage_GetObject(page, index) - 4 * Number(index < 7),
    }
    expect(() => checkInternals(shifted, memory)).toThrow(/codes, positions, origin.*exact version of @hyzyla\/pdfium/)
  })
})
