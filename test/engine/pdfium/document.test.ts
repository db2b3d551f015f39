import { PDFDocument } from "@cantoo/pdf-lib"
import { describe, expect, it } from "@effect/vitest"
import { describeOmission } from "../../../src/domain/omission.ts"
import { openDocument } from "../../../src/engine/pdfium/document.ts"
import { form, library, open, pdf, stream, text, utf16 } from "./support.ts"

const hello = pdf({ content: text("Hello") })

const locked = async (userPassword, options = {}) => {
  const document = await PDFDocument.create()
  document.addPage().drawText("Hello", { x: 100, y: 100 })
  document.encrypt({ userPassword, ownerPassword: "owner", ...options })
  return document.save()
}

const holding = (files, catalog = "") => {
  const entries = Object.entries(files)
  const names = entries.map(([name], n) => `(${n}) << /F (${name}) /EF << /F @file${n} >> >>`)
  const embedded = (bytes) => stream(Buffer.from(bytes).toString("hex"), "/Filter /ASCIIHexDecode")
  return pdf({
    content: text("Cover"),
    catalog: `/Names << /EmbeddedFiles << /Names [${names.join(" ")}] >> >> ${catalog}`,
    objects: Object.fromEntries(entries.map(([, bytes], n) => [`file${n}`, embedded(bytes)])),
  })
}
const portfolio = (files) => holding(files, "/Collection << >>")

describe("opening", () => {
  it.each([
    ["damaged", Buffer.from("<html></html>")],
    ["damaged", Buffer.alloc(0)],
    ["no_pages", pdf({ objects: { pages: "<< /Type /Pages /Kids [] /Count 0 >>" } })],
    ["unsupported_encryption", pdf({ trailer: "/Encrypt << /Filter /Adobe.PubSec >>" })],
  ])("fails as %s", (failure, bytes) => {
    expect(openDocument(library, bytes)).toBe(failure)
  })

  it("skips any amount of junk before the header", () => {
    expect(open(Buffer.concat([Buffer.alloc(5000, "x"), hello])).readPage(1).markdown).toBe("Hello")
  })

  it.each(["plain", "pässwört"])("needs the password %s", async (password) => {
    const bytes = await locked(password)
    expect([openDocument(library, bytes), openDocument(library, bytes, "wrong")]).toEqual(["password", "password"])
    const document = open(bytes, password.normalize("NFD"))
    expect(document.readPage(1).markdown).toBe("Hello")
  })

  it.each([
    ["price 5€", "PDFDocEncoding", "price 5\xa0"],
    ["price 5€", "Windows-1252", "price 5\x80"],
    ["Łódź’s", "Windows-1250", "\xa3\xf3d\x9f\x92s"],
    ["œuvre—é", "PDFDocEncoding", "\x9cuvre\x84\xe9"],
    ["пароль", "Windows-1251", "\xef\xe0\xf0\xee\xeb\xfc"],
  ])("takes the password %s, which was stored in %s", async (password, _, stored) => {
    for (const algorithm of ["AES-128", "RC4-128"]) {
      const bytes = await locked(stored, { algorithm, allowWeakCryptography: true })
      expect(open(bytes, password).readPage(1).markdown).toBe("Hello")
      expect(openDocument(library, bytes, `${password}€`)).toBe("password")
    }
  })

  it("takes a password with a euro sign, or of over 127 bytes, under AES-256", async () => {
    for (const password of ["5€", "€".repeat(50)])
      expect(open(await locked(password, { algorithm: "AES-256" }), password).readPage(1).markdown).toBe("Hello")
  })

  it("opens a file that lacks only its header", () => {
    expect(open(hello.subarray("%PDF-1.7".length)).readPage(1).markdown).toBe("Hello")
  })

  it("ignores a password that the file does not need", async () => {
    expect(open(await locked(""), "for another file").readPage(1).markdown).toBe("Hello")
  })

  it("gives all its memory back", () => {
    const member = pdf({
      content: `${text("Hello")} 1 g ${text("white", 100, 100)}`,
      page: "/Annots [<< /Subtype /Widget /FT /Tx /T (a) /Rect [0 0 99 20] /AP << /N @drawn >> >>]",
      objects: { drawn: form(text("drawn")) },
    })
    const bytes = portfolio({ "a.pdf": member, "b.txt": "text".repeat(500) })
    const { api } = library
    /** A block that is larger than any gap goes at the top of the heap. */
    const heapTopAfter = (opens) => {
      for (let n = 0; n < opens; n++) {
        const document = openDocument(library, bytes)
        document.summary()
        document.readPage(1)
        document.readPage(2)
        document.close()
      }
      const top = api.malloc(50_000_000)
      api.free(top)
      return top
    }
    const settled = heapTopAfter(100)
    expect(heapTopAfter(500) - settled).toBeLessThan(50_000)
  })
})

describe("the summary", () => {
  it("has the title, and an outline that survives a cycle", () => {
    const document = open({
      catalog: "/Outlines << /First @one >>",
      trailer: "/Info @info",
      objects: {
        info: `<< /Title ${utf16("Café\r\n\u202eme\u{e0041}nu")} >>`,
        one: "<< /Title (One) /Dest [@page /Fit] /First @inner /Next @two >>",
        inner: "<< /Title (Inner) /A << /S /GoTo /D [@page /Fit] >> /First @one >>",
        two: "<< /Title (Elsewhere) /A << /S /GoToR /F (b.pdf) /D [0 /Fit] >> /Next @one >>",
      },
    })
    expect(document.summary()).toEqual({
      pageCount: 1,
      title: "Café menu",
      placeholder: false,
      outline: [
        { title: "One", level: 1, page: 1 },
        { title: "Inner", level: 2, page: 1 },
        { title: "Elsewhere", level: 1 },
      ],
    })
  })
})

describe("a page", () => {
  it("has its printed label, or else its number", () => {
    const labelled = open({ catalog: "/PageLabels << /Nums [0 << /S /r /St 4 >>] >>" })
    expect([labelled.readPage(1).label, open(hello).readPage(1).label]).toEqual(["iv", "1"])
  })

  it("keeps pipes, line breaks and escape codes from breaking a table", () => {
    const hostile = utf16("a|b\\|c\r\n\u001b[2J\u009b\u2028d")
    const cells = [text("Name", 110, 705), text("Note", 310, 705), text("x|y", 110, 675), text("Site", 110, 645)]
    const content = `${cells.join("")} /Span << /ActualText ${hostile} >> BDC ${text("M".repeat(12), 310, 675)} EMC
      ${[630, 660, 690].map((y) => `100 ${y} 200 30 re 300 ${y} 200 30 re S`).join(" ")}`
    const page = `/Annots [<< /Subtype /Widget /FT /Tx /T (note) /V ${hostile} /Rect [305 635 495 655] >>
      << /Subtype /Link /Rect [105 640 150 655] /A << /S /URI /URI (https://example.com/a|b\\n\\033c) >> >>]`
    const rows = open({ content, page }).readPage(1).markdown.split("\n")
    const pipesIn = (row) => row.replaceAll(/\\./g, "").match(/\|/g).length
    expect(rows.map(pipesIn)).toEqual([3, 3, 3, 3])
    expect(rows.join("")).not.toMatch(/[\p{Cc}\u2028]/u)
    expect(rows[3]).toMatch(/example\.com.*\) \| a.*b.*c/)
  })

  it("says so when it cannot be loaded", () => {
    const document = open({ objects: { pages: "<< /Type /Pages /Kids [@page 99 0 R] /Count 2 >>" } })
    expect(document.readPage(2)).toMatchObject({ picture: "none", omissions: [{ _tag: "Damaged" }] })
  })

  it.each([0, 2])("does not exist at %i", (page) => {
    expect(() => open(hello).readPage(page)).toThrow(RangeError)
  })
})

describe("embedded files", () => {
  it("are named, as text, after page 1, which says that they are not read", () => {
    const document = open(holding({ "<b>.csv": "1,2", "more.pdf": hello }))
    const { markdown, omissions } = document.readPage(1)
    expect(markdown).toBe("Cover\n\nAttached files:\n\n- \\<b>.csv\n- more.pdf")
    expect(omissions).toEqual([{ _tag: "Attachments", names: ["<b>.csv", "more.pdf"] }])
    expect(document.summary()).toMatchObject({ pageCount: 1, placeholder: false })
  })

  it("are further pages of a portfolio", async () => {
    const inner = portfolio({ "deep.pdf": pdf({ content: text("Deep") }) })
    const document = open(portfolio({ "a.pdf": hello, "b.txt": "text", "c.pdf": await locked("x"), "d.pdf": inner }))
    expect(document.summary()).toMatchObject({
      pageCount: 4,
      placeholder: true,
      outline: [
        { title: "a.pdf", level: 1, page: 2 },
        { title: "d.pdf", level: 1, page: 3 },
        { title: "deep.pdf", level: 2, page: 4 },
      ],
    })
    const index = document.readPage(1)
    expect(index.markdown).toMatch(/a\.pdf: page 2\n.*\n.*\n- d\.pdf: pages 3-4/)
    expect(index.markdown).not.toContain("Cover")
    expect(index.picture).toBe("none")
    expect(index.omissions.map(describeOmission)).toEqual([
      expect.stringMatching(/b\.txt.*not a PDF/),
      expect.stringMatching(/c\.pdf.*password/),
    ])
    expect([document.readPage(2).markdown, document.readPage(4).markdown]).toEqual(["Hello", "Deep"])
    expect(document.renderPage(2, 10_000)).toEqual(open(hello).renderPage(1, 10_000))
  })

  it("are opened only so deep", () => {
    const document = open([1, 2, 3, 4].reduce((inner) => portfolio({ "in.pdf": inner }), hello))
    expect(document.summary().pageCount).toBe(4)
    expect(document.readPage(4).omissions.map(describeOmission)).toEqual([expect.stringContaining("nested too deeply")])
  })
})

describe("an XFA form", () => {
  it("gives a choice its label, wherever the form lists that", () => {
    const items = (label) => `<items><text>${label}</text></items><items save="1"><text>01</text></items>`
    const bound = `<bindItems ref="xfa.datasets.lists.port[*]" labelRef="$" valueRef="id"/>`
    const template = `<template><subform name="form"><field name="port">${bound}</field><field name="tide"/>
      <subform name="ship"><field name="kind">${items("Ketch")}</field></subform>
      <subform name="cargo"><field name="kind">${items("Salt")}</field></subform>
      <subform name="crew"><field name="kind"/></subform></subform></template>`
    const state = `<form><subform name="form"><field name="tide">${items("Neap")}</field></subform></form>`
    const datasets = `<datasets><lists><port id="01">Westhaven</port></lists><data><form><port>01</port><tide>01</tide>
      ${["ship", "cargo", "crew"].map((name) => `<${name}><kind>01</kind></${name}>`).join("")}</form></data></datasets>`
    const { markdown } = open({
      catalog: "/AcroForm << /XFA [(template) @template (datasets) @datasets (form) @state] >>",
      objects: { template: stream(template), datasets: stream(datasets), state: stream(state) },
    }).readPage(1)
    expect(markdown.split("\n- ").slice(1)).toEqual([
      "port: Westhaven (01)",
      "tide: Neap (01)",
      "ship.kind: Ketch (01)",
      "cargo.kind: Salt (01)",
      "crew.kind: 01",
    ])
  })

  const datasets = `<xfa:datasets xmlns:xfa="x"><lists><item>unused</item></lists><xfa:data><form>
    <name>Ada &amp; co</name><empty/><child><age>07</age></child><child><age>9</age></child>
    <note><body><p>Rich <b>text</b></p></body></note><photo>${"QUJD".repeat(100)}</photo>
    </form></xfa:data></xfa:datasets>`
  const template = `<template><?designer it's here?><subform><draw><value><text>Your family</text></value></draw>
    <field name="name"><caption><value><text>Full name</text></value></caption></field></subform></template>`
  const objects = { datasets: stream(datasets), template: stream(template) }
  const packets = "[(template) @template (datasets) @datasets]"
  const data = "- child[1].age: 07\n- child[2].age: 9\n- note: Rich text\n- photo: (encoded data)"

  it.each([
    ["packets", packets],
    ["one stream", "@whole"],
  ])("in %s gives its data and wording in place of its placeholder", (_, xfa) => {
    const document = open({
      content: text("Bitte warten"),
      catalog: `/NeedsRendering true /AcroForm << /Fields [] /XFA ${xfa} >>`,
      objects: { ...objects, whole: stream(`<xdp:xdp xmlns:xdp="x">${template}${datasets}</xdp:xdp>`) },
    })
    const page = document.readPage(1)
    expect(page.markdown).toBe(
      `Form data (XFA):\n\n- name: Ada & co\n${data}\n\n` +
        "Form wording (XFA), with field names in brackets:\n\n- Your family\n- Full name (name)",
    )
    expect([page.picture, page.omissions.length, document.summary().placeholder]).toEqual(["none", 1, true])
  })

  it("with real pages keeps them, and does not repeat what their fields show", () => {
    const document = open({
      content: text("Name"),
      page: "/Annots [@field]",
      catalog: `/AcroForm << /Fields [@field] /XFA ${packets} >>`,
      objects: { ...objects, field: "<< /Subtype /Widget /FT /Tx /T (name) /V (Ada & co) /Rect [130 695 230 710] >>" },
    })
    const { markdown, omissions } = document.readPage(1)
    expect(markdown).toMatch(/^Name.*Ada & co/)
    expect(markdown).toContain(`Form data (XFA):\n\n${data}`)
    expect([omissions, document.summary().placeholder]).toEqual([[], false])
  })

  it("says when its data cannot be read", () => {
    const document = open({
      catalog: "/AcroForm << /Fields [] /XFA [(datasets) @datasets] >>",
      objects: { datasets: stream("<datasets><data><!-- cut off") },
    })
    expect(document.readPage(1).omissions.map(describeOmission)).toEqual(["the XFA form's data cannot be read"])
  })
})
