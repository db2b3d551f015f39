/** Sorts a folder's PDFs into the kinds that the rows need, and makes the files that no folder has. */
import { PDFDocument } from "@cantoo/pdf-lib"
import { randomBytes } from "node:crypto"
import { readdir, readFile, writeFile } from "node:fs/promises"
import { resolve } from "node:path"
import { createTool } from "./contenders.ts"

export interface Sampled {
  readonly pdf: string
  readonly pageCount: number
}

export interface Corpus {
  /** 100 pages or more. Like the next, these are mostly text, and sorted by length. */
  readonly long: ReadonlyArray<Sampled>
  /** Up to 20 pages. */
  readonly short: ReadonlyArray<Sampled>
  /** Up to 20 pages, all of which must be read by eye. */
  readonly scans: ReadonlyArray<Sampled & { readonly pixels: ReadonlyArray<number> }>
}

const SHORT = 20
const LONG = 100

const pixelsOf = (png: Uint8Array = new Uint8Array(24)): number => {
  const header = Buffer.from(png)
  return header.readUInt32BE(16) * header.readUInt32BE(20)
}

/** Files that do not open, such as locked ones, are left out. */
export const survey = async (folder: string, settings: string): Promise<Corpus> => {
  const tool = await createTool(settings)
  const [texts, scans]: [Array<Sampled>, Array<Corpus["scans"][number]>] = [[], []]
  for (const name of (await readdir(folder)).filter((name) => /\.pdf$/i.test(name)).sort()) {
    const pdf = resolve(folder, name)
    const { pageCount = 0, pages = [] } = (await tool.read({ pdf, pages: `1-${SHORT}` }).catch(() => undefined)) ?? {}
    const byEye = pages.filter(({ picture }) => picture === "required").length
    if (byEye < pages.length / 2) texts.push({ pdf, pageCount })
    if (byEye === 0 || byEye < pageCount) continue
    scans.push({
      pdf,
      pageCount,
      pixels: (await tool.read({ pdf, images: true })).pages.map(({ png }) => pixelsOf(png)),
    })
  }
  await tool.dispose()
  texts.sort((a, b) => a.pageCount - b.pageCount)
  const [long, short] = [
    texts.filter((file) => file.pageCount >= LONG),
    texts.filter((file) => file.pageCount <= SHORT),
  ]
  if ([long, short, scans].some((files) => files.length === 0)) {
    throw new Error(`${folder} needs a PDF of ${LONG} pages or more, one of up to ${SHORT}, and a scan.`)
  }
  return { long, short, scans }
}

export const nearest = (files: ReadonlyArray<Sampled>, pages: number): Sampled =>
  files.reduce((best, file) => (Math.abs(file.pageCount - pages) < Math.abs(best.pageCount - pages) ? file : best))

/** The first 100 pages of a file, so many times over. The copies share nothing, not even fonts. */
export const repeated = async ({ pdf }: Sampled, times: number, path: string): Promise<string> => {
  const [source, whole] = [await PDFDocument.load(await readFile(pdf), { password: "" }), await PDFDocument.create()]
  for (let copy = 0; copy < times; copy++) {
    for (const page of await whole.copyPages(source, source.getPageIndices().slice(0, LONG))) whole.addPage(page)
  }
  await writeFile(path, await whole.save())
  return path
}

/** Ten pages, with a megabyte that does not compress on each. */
export const tenMegabytes = async (path: string): Promise<string> => {
  const document = await PDFDocument.create()
  const image = { Subtype: "Image", Width: 1000, Height: 1000, BitsPerComponent: 8, ColorSpace: "DeviceGray" }
  for (let page = 0; page < 10; page++) {
    const noise = document.context.register(document.context.stream(randomBytes(1_000_000), image))
    document.addPage().node.newXObject("Noise", noise)
  }
  await writeFile(path, await document.save())
  return path
}
