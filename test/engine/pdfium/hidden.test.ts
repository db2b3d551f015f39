import { expect, it } from "@effect/vitest"
import { deflateSync } from "node:zlib"
import { form, image, open, scan, stream, text, textOf } from "./support.ts"

const BAND = "90 690 200 30 re f "
const WORD = text("word")
const solid = (level) => image(90, 690, 200, 30, level)

const page = {
  catalog: "/OCProperties << /OCGs [@on @off] /D << /OFF [@off] >> >>",
  resources: `/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> /Multiply << /BM /Multiply >>
      /Lettered << /SMask << /S /Luminosity /G @letters >> >>
      /Masked << /SMask << /S /Luminosity /G @mask >> >> >>
    /Properties << /On @on /Off @off /Rule @rule >> /XObject << /Plain @plain /Layered @layered /Band @band >>
    /Shading << /Dark << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 600 0]
      /Function << /FunctionType 2 /Domain [0 1] /C0 [0] /C1 [0.3] /N 1 >> >> >>`,
  objects: {
    on: "<< /Type /OCG /Name (on) >>",
    off: "<< /Type /OCG /Name (off) >>",
    rule: "<< /Type /OCMD /OCGs [@off] >>",
    mask: form("1 g 0 0 600 500 re f", "/Group << /S /Transparency /CS /DeviceGray >>"),
    letters: form(`1 g ${WORD}`, "/Group << /S /Transparency /CS /DeviceGray >>"),
    band: form(`1 0.8 0 rg ${BAND}`, "/Group << /S /Transparency >>"),
    plain: form(WORD),
    layered: form(WORD, "/OC @off"),
  },
}

it.each([
  ["white on the paper", `1 g ${WORD}`],
  ["nearly white on the paper", `0.96 g ${WORD}`],
  ["the colour of its band", `0 0 1 rg ${BAND} ${WORD}`],
  ["white on a white band over a dark one", `${BAND} 1 g ${BAND} ${WORD}`],
  ["transparent", `/Clear gs ${WORD}`],
  ["in a transparent form", "/Clear gs /Plain Do"],
  ["unpainted", `3 Tr ${WORD}`],
  ["unpainted, away from an image", `${image(0, 0, 100, 100)} 3 Tr ${WORD}`],
  ["unpainted, on a group that is a plain band", `/Band Do 3 Tr ${WORD}`],
  ["off the page", text("word", 700)],
  ["clipped away", `0 0 50 50 re W n ${WORD}`],
  ["white, and half off the page", `1 g ${text("word", 590)}`],
  ["too small to see", text("word", 100, 700, 2)],
  ["in a form that is shrunk to nothing", "0.05 0 0 0.05 0 0 cm /Plain Do"],
  ["white on a white image", `${solid("\xff")} 1 g ${WORD}`],
  ["under a bar that its tallest letter sticks out of", `${WORD} 90 698 200 8.6 re f`],
  ["in a combination of layers that is off", `/OC /Rule BDC ${WORD} EMC`],
  ["under a later fill", `${WORD} 0.5 g ${BAND}`],
  ["under a pasted black image", `${WORD} ${solid("\0")}`],
  ["under a pasted white image", `${WORD} ${solid("\xff")}`],
  ["under a photograph", `${WORD} ${image(90, 690, 50, 30)}`],
  ["under a photograph on a page with a background", `${image(0, 0, 600, 800)} 1 g ${WORD} ${image(90, 690, 50, 30)}`],
  ["under a shading", `${WORD} 90 690 200 30 re W n /Dark sh`],
  ["in the dark part of a soft mask", `/Masked gs ${WORD}`],
  ["in the empty corner of a triangular clip", `0 0 m 600 0 l 600 800 l W n ${WORD}`],
  ["in the hole of a clip", `0 0 600 800 re 90 690 200 30 re W* n ${WORD}`],
  ["black on a black image", `${solid("\0")} ${WORD}`],
  ["in a layer that is off", `/OC /Off BDC ${WORD} EMC`],
  ["in a form whose layer is off", "/Layered Do"],
])("leaves out and counts text that is %s", (_, content) => {
  const scanned = scan(`${text("seen", 100, 400)} ${content}`, page)
  expect([textOf(scanned), scanned.hiddenCharacters]).toEqual(["seen", 4])
})

it.each([
  ["/Subtype /Square /IC [0 0 0] /C [0 0 0]", "", 4],
  ["/Subtype /Square /C [1 0 0]", "word", 0],
  ["/Subtype /Highlight /C [1 1 0] /QuadPoints [90 720 290 720 90 690 290 690]", "word", 0],
  ["/Subtype /Square /IC [0 0 0] /F 2", "word", 0],
])("judges the text under the annotation %s by what shows", (entries, shown, hidden) => {
  const scanned = scan(WORD, { page: `/Annots [<< ${entries} /Rect [90 690 290 720] >>]` })
  expect([textOf(scanned), scanned.hiddenCharacters]).toEqual([shown, hidden])
})

it("finds a layer that is off among any number of others", () => {
  const places = Array.from({ length: 40 }, (_, index) => `q 1 0 0 1 0 ${-12 * (index + 1)} cm /Plain Do Q`)
  const scanned = scan(`${places.join(" ")} /Layered Do`, page)
  expect([textOf(scanned), scanned.hiddenCharacters]).toEqual(["word".repeat(40), 4])
})

it("takes no line from a layer that is off", () => {
  const struck = (layer) =>
    open({ content: `${WORD} /OC /${layer} BDC 100 702.5 22 0.6 re f EMC`, ...page }).readPage(1)
  expect([struck("On").markdown, struck("Off").markdown]).toEqual(["~~word~~", "word"])
})

it.each([
  ["white on a dark band", `${BAND} 1 g ${WORD}`],
  ["white on an image", `${image(90, 690, 200, 30)} 1 g ${WORD}`],
  ["white on a shading", `/Dark sh 1 g ${WORD}`],
  [
    "white on a band made of thin lines",
    `${Array.from({ length: 20 }, (_, n) => `90 ${690 + n} 200 1 re f`).join(" ")} 1 g ${WORD}`,
  ],
  ["white with a dark outline", `1 g 2 Tr ${WORD}`],
  ["printed over a white copy of itself", `1 g ${WORD} 0 g ${text("word", 100.3)}`],
  ["printed in two halves, each clipped", `q 0 0 110 800 re W n ${WORD} Q 110 0 400 800 re W n ${WORD}`],
  ["pale", `0.9 g ${WORD}`],
  ["small", text("word", 100, 700, 3)],
  ["tiny in a shrunken figure", "0.15 0 0 0.15 0 0 cm /Plain Do"],
  ["under a translucent fill", `${WORD} /Half gs ${BAND}`],
  ["under a highlighter", `${WORD} /Multiply gs 1 1 0 rg ${BAND}`],
  ["in the hole of a later shape", `${WORD} 0 600 m 300 600 l 300 790 l 0 790 l 0 750 l 280 750 l 280 650 l 0 650 l f`],
  ["a clip for what follows", `7 Tr ${WORD} ${BAND}`],
  ["in a layer that is on", `/OC /On BDC ${WORD} EMC`],
  [
    "under a picture of writing",
    `${WORD} q 24 0 0 12 99 697 cm BI /W 24 /H 1 /BPC 8 /CS /G ID ${" ~\xff".repeat(8)} EI Q`,
  ],
  ["under a translucent photograph", `${WORD} /Half gs ${image(90, 690, 50, 30)}`],
  ["in the light part of a soft mask", `/Masked gs ${text("word", 100, 300)}`],
  ["blended so that it darkens the paper", `/Multiply gs ${WORD}`],
  ["well inside a triangular clip", `0 0 m 0 800 l 600 800 l W n ${WORD}`],
  ["cut by the slanted edge of a clip", `0 590 m 0 800 l 210 800 l W n ${WORD}`],
  ["under a translucent black image", `${WORD} /Half gs 1 0 0 rg ${solid("z")}`],
  ["under a watermark as large as the page", `${WORD} /Half gs ${image(0, 0, 600, 800)}`],
  ["partly under a stamp", `${WORD} ${image(107, 690, 6, 30)}`],
  ["unpainted, where a mask in its shape lets a colour through", `q /Lettered gs /Band Do Q /Clear gs ${WORD}`],
  ["in a form", "/Plain Do"],
])("keeps text that is %s", (_, content) => {
  const scanned = scan(content, page)
  expect([textOf(scanned), scanned.hiddenCharacters, scanned.glyphs[0].style.ocr]).toEqual(["word", 0, false])
})

it.each([
  ["unpainted over the scan", `${image(0, 0, 600, 800)} 3 Tr ${WORD}`],
  ["painted beneath the scan", `${WORD} ${image(0, 0, 600, 800)}`],
])("keeps an OCR layer that is %s", (_, content) => {
  const scanned = scan(content)
  expect([textOf(scanned), scanned.hiddenCharacters, scanned.glyphs[0].style.ocr]).toEqual(["word", 0, true])
})

it.each([
  ["mostly clear", "/SMask @alpha", "/Large Do", false],
  ["faded", "", "/Half gs /Large Do", false],
  ["faded as a group", "", "/Half gs /Group Do", false],
  ["blended", "", "/Multiply gs /Large Do", false],
  ["opaque", "", "/Large Do", true],
  ["opaque under a mask that hides nothing", "/SMask @solid", "/Large Do", true],
  ["all but opaque", "", "/Nearly gs /Large Do", true],
])("tells a watermark of 3 megapixels from a scan when it is %s", (_, mask, draw, ocr) => {
  const grey = (level, entries = "") =>
    stream(
      deflateSync(Buffer.alloc(1500 * 2000, level)).toString("hex"),
      `/Subtype /Image /Width 1500 /Height 2000 /BitsPerComponent 8 /ColorSpace /DeviceGray
        /Filter [/ASCIIHexDecode /FlateDecode] ${entries}`,
    )
  const { glyphs } = scan(`${WORD} 600 0 0 800 0 0 cm ${draw}`, {
    resources: `/ExtGState << /Half << /ca 0.5 >> /Nearly << /ca 0.99 >> /Multiply << /BM /Multiply >> >>
      /XObject << /Large @large /Group @group >>`,
    objects: {
      large: grey(200, mask),
      alpha: grey(20),
      solid: grey(255),
      group: stream("/Large Do", "/Subtype /Form /BBox [0 0 1 1] /Group << /S /Transparency >>"),
    },
  })
  expect([textOf({ glyphs }), glyphs[0].style.ocr]).toEqual(["word", ocr])
})

it("leaves out the words of an OCR layer that a bar blacks out on the scan, but not those under a highlight", () => {
  const under = (bar) => scan(`${image(0, 0, 600, 800)} 3 Tr ${text("pay 1234 now")} ${bar} 118 695 24 15 re f`)
  expect([textOf(under("0 g")), under("0 g").hiddenCharacters]).toEqual(["pay now", 4])
  expect(textOf(under("1 1 0 rg"))).toBe("pay 1234 now")
})

it("leaves out the words of an OCR layer under a black image that is pasted on the scan", () => {
  const bar = image(118, 695, 24, 15, "\0")
  expect(textOf(scan(`${image(0, 0, 600, 800)} 3 Tr ${text("pay 1234 now")} ${bar}`))).toBe("pay now")
})

it.each([
  ["white text", `1 g ${WORD}`, ""],
  ["the part of a word that is blacked out", `${text("ID-123456")} 113 695 40 15 re f`, "ID-"],
])("leaves out %s under a watermark", (_, content, shown) => {
  expect(textOf(scan(`${content} /Half gs ${image(0, 0, 600, 800)}`, page))).toBe(shown)
})

it("leaves out only the words that are blacked out", () => {
  const scanned = scan(`${text("pay 1234 now")} 118 695 24 15 re f`)
  expect([textOf(scanned), scanned.hiddenCharacters]).toEqual(["pay now", 4])
})

it.each([
  ["blanked", `${text("100")} 1 g ${BAND} 0 g`],
  ["white", `1 g ${text("100")} 0 g`],
  ["in a layer that is off", `/OC /Off BDC ${text("100")} EMC`],
])("keeps every character that lands on its like in text that is %s", (_, beneath) => {
  for (const figure of ["150", "10", "1"]) {
    const scanned = scan(`${beneath} ${text("-", 300).repeat(9)} ${text(figure)}`, page)
    expect([textOf(scanned), scanned.hiddenCharacters]).toEqual([`-${figure}`, 3])
  }
})

it("keeps an underscore that lies below a highlighter", () => {
  expect(textOf(scan(`${text("a_b")} /Multiply gs 1 1 0 rg 90 699.5 200 10 re f`, page))).toBe("a_b")
})

it("keeps the whole of a word that a clip cuts through", () => {
  const scanned = scan(`135 0 400 800 re W n ${text("gone 12345 kept")}`)
  expect([textOf(scanned), scanned.hiddenCharacters]).toEqual(["12345 kept", 4])
})

it("leaves out white text that lies over other text", () => {
  expect(textOf(scan(`${text("seen")} 1 g ${WORD}`))).toBe("seen")
})

it("reads and renders a page the same after looking for hidden text in it", () => {
  const document = open({ ...page, content: `${text("seen", 100, 400)} /Plain Do 1 g ${text("white", 100, 300)}` })
  const before = document.renderPage(1, 10_000)
  expect(document.readPage(1)).toMatchObject({ hiddenCharacters: 5 })
  expect(document.renderPage(1, 10_000)).toEqual(before)
})
