/** Any number of distinct PDFs, each with its own mark on every page. */
import { PDFDocument, PDFName, StandardFonts } from "@cantoo/pdf-lib"
import { chance, mark, type PlannedFile, sheetMark } from "./plan.ts"

const BLANK = mark("file", 0)
const PAGE_COUNTS = [1, 2, 3, 8, 30]

/** Nothing is compressed, so that another mark can take the blank's place. A page with no filler gets a picture. */
const template = async (pageCount: number): Promise<string> => {
  const document = await PDFDocument.create({ updateMetadata: false })
  const font = await document.embedFont(StandardFonts.Helvetica)
  for (let number = 1; number <= pageCount; number++) {
    const { node } = document.addPage()
    const filler = Array.from(
      { length: number % 12 === 3 ? 0 : 20 },
      (_, row) => `Bay ${row} held ${row * number} crates of pears in week ${number}.`,
    )
    const lines = [`This is ${sheetMark(number, BLANK)} in the ledger.`, ...filler].map((line) => `(${line}) '`)
    node.setFontDictionary(PDFName.of("F"), font.ref)
    node.addContentStream(
      document.context.register(document.context.stream(`BT /F 12 Tf 16 TL 72 760 Td ${lines.join(" ")} ET`)),
    )
  }
  return Buffer.from(await document.save({ useObjectStreams: false })).toString("latin1")
}

const templates = await Promise.all(PAGE_COUNTS.map(template))

export const pageCountOf = (id: number): number => PAGE_COUNTS[id % PAGE_COUNTS.length]!

export const bytesOf = ({ id, damage }: Pick<PlannedFile, "id" | "damage">): Buffer => {
  const bytes = Buffer.from(templates[id % templates.length]!.replaceAll(BLANK, mark("file", id)), "latin1")
  const somewhere = (key: number): number => Math.floor(chance(id, key) * bytes.length)
  switch (damage) {
    case undefined:
      return bytes
    case "cut off":
      return bytes.subarray(0, somewhere(0))
    case "scrambled":
      for (let hit = 0; hit < 20; hit++) bytes[somewhere(hit)] = 128 + hit
      return bytes
    case "html":
      return Buffer.from("<html><body>Sign in</body></html>")
    case "empty":
      return Buffer.alloc(0)
  }
}
