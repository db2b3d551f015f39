import { describe, expect, it } from "@effect/vitest"
import { edges, form, open, scan, text, utf16 } from "./support.ts"

const annotation = (subtype, entries) => `<< /Type /Annot /Subtype /${subtype} /Rect [100 600 200 620] ${entries} >>`
const DRAWN = "/AP << /N @drawn >>"
const TICKABLE = "/AP << /N << /Yes @drawn /Off @drawn >> >>"
const drawn = form(text("Paid in full", 2, 2))

describe("fields", () => {
  const fieldsOf = (entries, catalog = "/AcroForm << /Fields [@widget] >>") =>
    scan("", {
      page: "/Annots [@widget]",
      catalog,
      objects: { widget: annotation("Widget", `/T (name) ${entries}`), drawn },
    }).fields

  it.each([
    ["text", `/FT /Tx /V ${utf16("Zoë")}`, "Zoë"],
    ["several lines", "/FT /Tx /Ff 4096 /V (one\\rtwo\\007)", "one\ntwo"],
    ["text that is only drawn", `/FT /Tx ${DRAWN}`, "Paid in full"],
    ["a password", "/FT /Tx /Ff 8192 /V (secret)", "••••••"],
    ["no password", "/FT /Tx /Ff 8192", ""],
    ["a combo box's label", "/FT /Ch /Ff 131072 /Opt [[(fr) (France)] [(es) (Spain)]] /V (es)", "Spain"],
    ["what is typed in a combo box", "/FT /Ch /Ff 393216 /Opt [(France)] /V (Peru)", "Peru"],
    ["a list's choices", "/FT /Ch /Ff 2097152 /Opt [(a) (b) (c)] /V [(a) (c)]", "a, c"],
    ["a ticked box", `/FT /Btn /V /Yes /AS /Yes ${TICKABLE}`, true],
    ["an empty box", `/FT /Btn /V /Off /AS /Off ${TICKABLE}`, false],
    ["an empty box with no appearance", "/FT /Btn", false],
    ["a ticked box with no appearance", "/FT /Btn /V /On /AS /On", true],
    ["a chosen radio button with no appearance", "/FT /Btn /Ff 32768 /V /Large /AS /Large", true],
    ["a radio button in another's state", `/FT /Btn /Ff 32768 /V /No /AS /No ${TICKABLE}`, false],
    ["a box that is ticked only in its value", `/FT /Btn /V /Yes /AS /Off ${TICKABLE}`, true],
    ["a radio button that is not the chosen one", `/FT /Btn /Ff 32768 /V /Other /AS /Off ${TICKABLE}`, false],
    ["rich text", "/FT /Tx /Ff 33554432 /V (plain) /RV (<body><p>plain</p></body>)", "plain"],
    ["a chosen radio button", `/FT /Btn /Ff 32768 /V /Yes /AS /Yes ${TICKABLE}`, true],
    ["a signature", `/FT /Sig /V << /Type /Sig >> ${DRAWN}`, "(signed) Paid in full"],
    ["no signature", "/FT /Sig", ""],
  ])("gives %s", (_, entries, value) => {
    expect(fieldsOf(entries).map((field) => field.value)).toEqual([value])
  })

  it("gives a field's place, and its tooltip before its name", () => {
    const [field] = fieldsOf("/FT /Tx /TU (Your name)")
    expect([field.name, edges(field)]).toEqual(["Your name", [100, 180, 200, 200]])
  })

  it("finds a field that the file does not list", () => {
    expect(fieldsOf("/FT /Tx /V (stray)", "")).toMatchObject([{ value: "stray" }])
  })

  it.each([
    ["a hidden field", "/FT /Tx /V (x) /F 2"],
    ["a field off the page", "/FT /Tx /V (x) /Rect [700 0 800 20]"],
    ["a push button", "/FT /Btn /Ff 65536"],
  ])("leaves out %s", (_, entries) => {
    expect(fieldsOf(entries)).toEqual([])
  })
})

const withAnnotations = (...annotations) => ({ page: `/Annots [${annotations.join(" ")}]`, objects: { drawn } })

describe("comments", () => {
  it.each([
    ["Text", "/Contents (Check this) /T (Editor)", { kind: "note", text: "Check this", author: "Editor" }],
    ["Text", "/RC (<body><p>A &amp; <b>B</b></p><p>C&#233;</p></body>)", { text: "A & B\nCé" }],
    ["FreeText", "/Contents (Typed)", { kind: "typed", text: "Typed" }],
    ["FreeText", "/Contents (Aside) /Rect [700 0 800 20]", { kind: "note", text: "Aside" }],
    ["FreeText", DRAWN, { kind: "typed", text: "Paid in full" }],
    ["Stamp", DRAWN, { kind: "stamp", text: "Paid in full" }],
    ["Stamp", "/Name /Approved /Contents (By post)", { kind: "stamp", text: "Approved\nBy post" }],
    ["Ink", "/InkList [[100 600 200 620]]", { kind: "mark", text: "" }],
  ])("reads a %s annotation with %s", (subtype, entries, comment) => {
    expect(scan("", withAnnotations(annotation(subtype, entries))).comments).toMatchObject([comment])
  })

  it("gives the stretches that a highlight marks", () => {
    const highlight = annotation("Highlight", "/QuadPoints [100 620 150 620 100 610 150 610]")
    expect(scan("", withAnnotations(highlight)).comments[0].marks.map(edges)).toEqual([[100, 180, 150, 190]])
  })

  it("leaves out pop-ups and hidden comments", () => {
    const annotations = [annotation("Popup", "/Contents (again)"), annotation("Text", "/Contents (hidden) /F 2")]
    expect(scan("", withAnnotations(...annotations)).comments).toEqual([])
  })
})

it("gives the links that lead to a URL", () => {
  const web = annotation("Link", "/A << /S /URI /URI (https://example.com/a) >>")
  const { links } = scan("", withAnnotations(web, annotation("Link", "/Dest [@page /Fit]")))
  expect(links.map((link) => [link.url, edges(link)])).toEqual([["https://example.com/a", [100, 180, 200, 200]]])
})

it("names a file that is pinned to the page, and says that it is not read", () => {
  const page = open(withAnnotations(annotation("FileAttachment", "/FS << /F (data.csv) >>"))).readPage(1)
  expect(page.markdown).toContain("- data.csv")
  expect(page.omissions).toEqual([{ _tag: "Attachments", names: ["data.csv"] }])
})

describe("copies of one form that were joined into a file", () => {
  const choice = "/FT /Ch /Ff 131072 /Opt [[(n) (North)] [(s) (South)]]"
  const secondOf = (first, second) => {
    const field = (entries) => `<< /Subtype /Widget /T (name) /Rect [100 500 200 520] /DA (/Helv 9 Tf) ${entries} >>`
    const objects = {
      pages: "<< /Kids [@page @next] /Count 2 >>",
      next: "<< /Type /Page /MediaBox [0 0 600 800] /Annots [@second] >>",
      first: field(first),
      second: field(`${second} /AP << /N @blank >>`),
      blank: form(""),
    }
    const document = open({ catalog: "/AcroForm << /Fields [@first @second] >>", page: "/Annots [@first]", objects })
    return document.contentOf(2).fields[0].value
  }

  it.each([
    ["/FT /Tx /V (One)", "/FT /Tx /V (Two)", "Two"],
    ["/FT /Tx", "/FT /Tx /V (Two)", "Two"],
    ["/FT /Tx /V (One)", "/FT /Tx", ""],
    [`${choice} /V (n)`, `${choice} /V (s)`, "South"],
    [`${choice} /V (s)`, `${choice} /V (s)`, "South"],
  ])("keep their own values: %s, then %s", (first, second, value) => {
    expect(secondOf(first, second)).toBe(value)
  })

  it.each([
    ["/FT /Tx", "/V (One)", "/V (Two)", ["One", "Two"]],
    ["/FT /Tx", "/V (One)", "", ["One", ""]],
    [choice, "/V (n)", "/V (s)", ["North", "South"]],
  ])("keep the values that are on their parents: %s, %s, then %s", (type, first, second, values) => {
    const copy = (n, value) => ({
      [`family${n}`]: `<< /T (form) ${type} /Kids [@field${n}] >>`,
      [`field${n}`]: `<< /T (name) /Parent @family${n} ${value} /Kids [@widget${n}] >>`,
      [`widget${n}`]: `<< /Subtype /Widget /Parent @field${n} /Rect [100 500 200 520] /AP << /N @blank >> >>`,
    })
    const document = open({
      catalog: "/AcroForm << /Fields [@family1 @family2] >>",
      page: "/Annots [@widget1]",
      objects: {
        pages: "<< /Kids [@page @next] /Count 2 >>",
        next: "<< /Type /Page /MediaBox [0 0 600 800] /Annots [@widget2] >>",
        blank: form(""),
        ...copy(1, first),
        ...copy(2, second),
      },
    })
    const fields = [1, 2, 1, 2].map((page) => document.contentOf(page).fields[0])
    expect(fields).toMatchObject([...values, ...values].map((value) => ({ name: "form.name", value })))
  })
})
