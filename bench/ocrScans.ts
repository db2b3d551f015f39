/** Turns typed pages into scans: 200 dpi, grey, a little askew, blurred and grainy, as JPEG. The same each time. */
import { PDFDocument } from "@cantoo/pdf-lib"
import { PDFiumLibrary } from "@hyzyla/pdfium"
import { existsSync } from "node:fs"
import { readFile, writeFile } from "node:fs/promises"
import sharp from "sharp"

export interface Source {
  readonly pdf: string
  readonly page: number
}

const SCALE = 200 / 72
const MAX_TILT_DEGREES = 0.8
const TONES = { ink: 20, paper: 242, grain: 16 }

const library = await PDFiumLibrary.init()

/** From -1 to 1. */
const seeded = (seed: number) => (): number => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) / 2 ** 31

const scanned = async ({ pdf, page }: Source): Promise<{ jpeg: Buffer; width: number; height: number }> => {
  const bytes = await readFile(pdf)
  const random = seeded(bytes.length * 7919 + page * 104_729)
  const document = await library.loadDocument(bytes)
  const { data, width, height } = await document.getPage(page - 1).render({ scale: SCALE, render: "bitmap" })
  document.destroy()
  const { data: grey, info } = await sharp(data, { raw: { width, height, channels: 4 } })
    .removeAlpha()
    .rotate(MAX_TILT_DEGREES * random(), { background: "white" })
    .blur(0.5)
    .toColourspace("b-w")
    .raw()
    .toBuffer({ resolveWithObject: true })
  const { ink, paper, grain } = TONES
  const tones = new Uint8ClampedArray(grey).map(
    (tone) => ink + (tone * (paper - ink)) / 255 + (grain * (random() + random())) / 2,
  )
  return { ...info, jpeg: await sharp(tones, { raw: info }).toColourspace("b-w").jpeg({ quality: 70 }).toBuffer() }
}

/** A file that is already there is kept. */
export const writeScan = async (path: string, sources: ReadonlyArray<Source>): Promise<string> => {
  if (existsSync(path)) return path
  const document = await PDFDocument.create({ updateMetadata: false })
  for (const source of sources) {
    const { jpeg, width, height } = await scanned(source)
    const page = document.addPage([width / SCALE, height / SCALE])
    page.drawImage(await document.embedJpg(new Uint8Array(jpeg)), page.getSize())
  }
  await writeFile(path, await document.save())
  return path
}
