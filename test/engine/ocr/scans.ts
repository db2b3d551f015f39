/** Scans that are made for a test, from pages written in PDF's own syntax. */
import { PDFDocument, StandardFonts } from "@cantoo/pdf-lib"
import sharp from "sharp"
import { openDocument } from "../../../src/engine/pdfium/document.ts"
import { library, pdf, text } from "../pdfium/support.ts"

export const SENTENCES = [
  "The harbour board met on the third of May to review",
  "the dredging of the north channel and the new crane.",
  "Its members agreed to raise the mooring fee by 4.5 per",
  "cent, and to repair the slipway before the winter.",
]
export const lines = (sentences = SENTENCES, x = 60, y = 700) =>
  sentences.map((sentence, index) => text(sentence, x, y - 14 * index, 11)).join("")

/** The page at 200 dpi, turned clockwise by so many degrees. */
export const imageOf = async (content, degrees = 0) => {
  const document = openDocument(library, pdf({ content }))
  if (typeof document === "string") throw new Error(document)
  const { data, ...raw } = document.renderPage(1, 3_700_000, { region: [0, 0, 1, 1] })
  document.close()
  const turned = sharp(data, { raw }).rotate(degrees, { background: "white" }).toColourspace("b-w")
  const { data: grey, info } = await turned.raw().toBuffer({ resolveWithObject: true })
  return { data: new Uint8Array(grey), width: info.width, height: info.height }
}

/** A file of such images, each drawn at `share` of its size at the foot of its page, under typed lines. */
export const scanOf = async (images, { typed = [], share = 1 } = {}) => {
  const document = await PDFDocument.create()
  const font = document.embedStandardFont(StandardFonts.Helvetica)
  for (const { data, width, height } of images) {
    const jpeg = await sharp(data, { raw: { width, height, channels: 1 } })
      .jpeg()
      .toBuffer()
    const page = document.addPage([width * 0.36, height * 0.36])
    page.drawImage(await document.embedJpg(new Uint8Array(jpeg)), {
      width: share * page.getWidth(),
      height: share * page.getHeight(),
    })
    typed.forEach((line, index) =>
      page.drawText(line, { x: 60, y: page.getHeight() - 40 - 13 * index, size: 10, font }),
    )
  }
  return document.save()
}
