import { decodePDFRawStream, PDFDocument, PDFRawStream } from "@cantoo/pdf-lib"
import { expect, it } from "@effect/vitest"
import { bytesOf, operationsIn } from "../../src/engine/cut/operations.ts"
import { cutPages } from "../../src/engine/pdfium/cut.ts"
import { font, form, image, library, open, pdf, stream, text } from "./pdfium/support.ts"

/** Every object and unpacked stream, with strings in hexadecimal spelled out. */
const everythingIn = async (bytes) =>
  (await PDFDocument.load(bytes)).context
    .enumerateIndirectObjects()
    .map(([, object]) => (object instanceof PDFRawStream ? Buffer.from(decodePDFRawStream(object).decode()) : object))
    .join("\n")
    .replaceAll(/<([\da-f]+)>/g, (_, hex) => Buffer.from(hex, "hex").toString("latin1").replaceAll("\0", ""))

const look = (bytes, page = 1) =>
  Buffer.from(open(bytes).renderPage(page, 300_000, { region: [0, 0, 1, 1] }).data).toString("base64")

const BAR = "117 695 45 15 re f"
const rest = {
  catalog: "/OCProperties << /OCGs [@off] /D << /OFF [@off] >> >>",
  fonts: `/W << /Type /Font /Subtype /Type0 /BaseFont /Helvetica /Encoding /UniJIS-UCS2-H /DescendantFonts [<< /Type /Font
    /Subtype /CIDFontType0 /BaseFont /Helvetica /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>`,
  resources: `/Properties << /Off @off /Said << /ActualText (SECRET) >> >> /XObject << /Inner @inner /Outer @outer >>
    /Shading << /Sky << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 600 0]
      /Function << /FunctionType 2 /Domain [0 1] /C0 [0] /C1 [1] /N 1 >> >> >>`,
  objects: {
    off: "<< /Type /OCG /Name (off) >>",
    inner: form(`${text("pay SECRET now")}`),
    outer: stream("/Inner Do", "/Subtype /Form /BBox [0 0 600 800]"),
  },
}
const line = (operators) => `BT /F 10 Tf 12 TL 100 700 Td ${operators} ET`
const wide = (string) => `<${Buffer.from(string, "utf16le").swap16().toString("hex")}>`

it.each([
  ["under a bar, in the middle of a string", `${text("pay SECRET now")} ${BAR}`],
  ["under a black image", `${text("pay SECRET now")} ${image(117, 695, 45, 15, "\0")}`],
  ["among kerned pieces", `${line("[(p) 20 (ay SEC) -10 (RET) 15 ( now)] TJ")} ${BAR}`],
  ["written with escapes", `${line(String.raw`(pay \123ECRE\124 now) Tj`)} ${BAR}`],
  ["before text that goes on from its end", line("0.3 Tc 80 Tz (pay ) Tj 1 g (SECRET ) Tj [-90] TJ 0 g [30 (now)] TJ")],
  ["shown with a line break", line(`(pay) Tj 1 g (SECRET) ' 1 0.2 (SECRET) " 0 g (now) '`)],
  ["in codes of two bytes", line(`(pay ) Tj 1 g /W 10 Tf ${wide("SECRET")} Tj 0 g /F 10 Tf ( now) Tj`)],
  ["in a form within a form", `/Outer Do ${BAR}`],
  ["off the page", `${text("pay now")} ${text("SECRET", 700)}`],
  ["in a layer that is off", `${text("pay now")} /OC /Off BDC ${text("SECRET", 100, 300)} 0 0 50 50 re f EMC`],
  ["printed twice", `${text("pay now")} 1 g ${text("SECRET", 100, 300)} ${text("SECRET", 100.3, 300)}`],
  ["spelled out by its mark", `${text("pay now")} 1 g /Span << /ActualText (SECRET) >> BDC ${text("x", 9, 9)} EMC`],
  ["spelled out by a named mark", `${text("pay now")} 1 g /Span /Said BDC ${text("x", 9, 9)} EMC`],
  [
    "beside a shading, a comment and an inline image that looks like text",
    `q 0 0 600 99 re W n /Sky sh Q % (a) Tj\n ${image(0, 200, 50, 50).replace("@@@@@@@", " (a) Tj")} ${text("pay SECRET now")} ${BAR}`,
  ],
])("erases text that is %s, and changes nothing that can be seen", async (_, content) => {
  const bytes = pdf({ ...rest, content })
  const before = open(bytes).readPage(1)
  expect(before.hiddenCharacters).toBeGreaterThan(0)
  const clean = await cutPages(library, bytes, undefined, [1], [1])
  expect(await everythingIn(clean)).not.toMatch(/SEC|RET|ECRE/)
  expect(open(clean).readPage(1)).toMatchObject({ markdown: before.markdown, hiddenCharacters: 0 })
  expect(before.markdown).toMatch(/pay\s+now/)
  expect(look(clean)).toBe(look(bytes))
})

it("leaves a form whole on the page where all of it can be seen", async () => {
  const resources = `/Resources << /Font << /F ${font("Helvetica")} >> /XObject << /Inner @inner >> >>`
  const objects = {
    ...rest.objects,
    pages: "<< /Type /Pages /Kids [@page @second] /Count 2 >>",
    second: `<< /Type /Page /Parent @pages /MediaBox [0 0 600 800] /Contents @plain ${resources} >>`,
    plain: stream("/Inner Do"),
  }
  const clean = open(
    await cutPages(library, pdf({ ...rest, objects, content: `/Inner Do ${BAR}` }), undefined, [1, 2], [1]),
  )
  expect(clean.readPage(1)).toMatchObject({ markdown: expect.stringMatching(/^pay\s+now$/), hiddenCharacters: 0 })
  expect(clean.readPage(2).markdown).toBe("pay SECRET now")
})

it("erases from a locked file", async () => {
  const document = await PDFDocument.load(pdf({ content: `${text("pay SECRET now")} ${BAR}` }))
  document.encrypt({ userPassword: "key" })
  const clean = await cutPages(library, await document.save(), "key", [1], [1])
  expect(await everythingIn(clean)).toMatch(/\[pay +-[\d.]+ now\] TJ/)
})

it("refuses words that a scan still holds beneath the bar", async () => {
  const bytes = pdf({ content: `${image(0, 0, 600, 800)} 3 Tr ${text("pay SECRET now")} ${BAR}` })
  await expect(cutPages(library, bytes, undefined, [1], [1])).rejects.toThrow("scan")
})

it("refuses a page on which erasing would move other text", async () => {
  const bytes = pdf({ content: line("1 g (SECRET) Tj 0 g 0 1 -1 0 900 300 cm (pay now) Tj") })
  await expect(cutPages(library, bytes, undefined, [1], [1])).rejects.toThrow("change the rest")
})

it("reads back any bytes that are written as strings", () => {
  let seed = 7
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below
  const escaped = (byte) =>
    random(2) ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte).replace(/[()\\]/, "\\$&")
  for (let round = 0; round < 300; round++) {
    const bytes = Buffer.from(Array.from({ length: random(12) }, () => random(256)))
    const content = `[(${Array.from(bytes, escaped).join("")})-1.5<${bytes.toString("hex")}>]TJ(a(b))'`
    const [first, second] = operationsIn(content)
    expect(first.operands.map(bytesOf)).toEqual([undefined, bytes, undefined, bytes, undefined])
    expect(second).toMatchObject({ operator: "'", operands: ["(a(b))"] })
  }
})
