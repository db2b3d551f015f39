/** Sorts a folder's PDFs into the kinds that the rows need, and makes the files that no folder has. */
import { PDFDocument } from "@cantoo/pdf-lib"
import { readdir, readFile, writeFile } from "node:fs/promises"
import { resolve } from "node:path"
import { createTool } from "./contenders.ts"

export interface Sampled {
  readonly pdf: string
  readonly pageCount: number
}

/** `pageCount` counts only the pages that are pictured. */
export type Pictured = Sampled & { readonly pixels: ReadonlyArray<number> }

export interface Corpus {
  /** 100 pages or more. Like the next two, these are mostly text, and sorted by length. */
  readonly long: ReadonlyArray<Sampled>
  /** A sample of the long files that were filed with the SEC. */
  readonly filings: ReadonlyArray<Sampled>
  /** Up to 20 pages. */
  readonly short: ReadonlyArray<Sampled>
  /** Up to 20 pages, all of which must be read by eye. */
  readonly scans: ReadonlyArray<Pictured>
  /** The first 20 pages of a sample of the longer such files. */
  readonly slides: ReadonlyArray<Pictured>
}

const SHORT = 20
const LONG = 100
/** Enough of a kind that one odd file does not decide, and few enough that a row takes about a minute. */
const SAMPLE = 6
/** A longer file's kind is judged by so many pages. */
const OPENING = 6

const sampleOf = <A>(files: ReadonlyArray<A>): Array<A> =>
  files.length <= SAMPLE
    ? [...files]
    : Array.from({ length: SAMPLE }, (_, n) => files[Math.floor(((n + 0.5) * files.length) / SAMPLE)]!)

const pixelsOf = (png: Uint8Array = new Uint8Array(24)): number => {
  const header = Buffer.from(png)
  return header.readUInt32BE(16) * header.readUInt32BE(20)
}

/** Files that do not open, such as locked ones, are left out. */
export const survey = async (folder: string, settings: string, withPictures: boolean): Promise<Corpus> => {
  const tool = await createTool(settings)
  const texts: Array<Sampled & { readonly isFiling: boolean }> = []
  const images: Array<Sampled> = []
  for (const name of (await readdir(folder)).filter((name) => /\.pdf$/i.test(name)).sort()) {
    const pdf = resolve(folder, name)
    const { pageCount = 0, pages = [] } = (await tool.read({ pdf, pages: `1-${OPENING}` }).catch(() => undefined)) ?? {}
    const byEye = pages.filter(({ picture }) => picture === "required").length
    const isFiling = pages.some(({ markdown }) => /securities\s+and\s+exchange\s+commission/i.test(markdown))
    if (byEye < pages.length / 2) texts.push({ pdf, pageCount, isFiling })
    else if (byEye > 0 && byEye === pages.length) images.push({ pdf, pageCount })
  }

  const pictured = async (files: ReadonlyArray<Sampled>): Promise<Array<Pictured>> => {
    const all: Array<Pictured> = []
    for (const { pdf } of files) {
      const { pages } = await tool.read({ pdf, pages: `1-${SHORT}`, images: true })
      if (pages.every(({ png }) => png))
        all.push({ pdf, pageCount: pages.length, pixels: pages.map(({ png }) => pixelsOf(png)) })
    }
    return all
  }
  const scans = withPictures ? await pictured(images.filter(({ pageCount }) => pageCount <= SHORT)) : []
  const slides = withPictures ? await pictured(sampleOf(images.filter(({ pageCount }) => pageCount > SHORT))) : []
  await tool.dispose()

  texts.sort((a, b) => a.pageCount - b.pageCount)
  const long = texts.filter(({ pageCount }) => pageCount >= LONG)
  const short = texts.filter(({ pageCount }) => pageCount <= SHORT)
  const filings = sampleOf(long.filter(({ isFiling }) => isFiling))
  if ([filings, short, images].some((files) => files.length === 0)) {
    throw new Error(`${folder} needs an SEC filing of ${LONG} pages or more, a PDF of up to ${SHORT}, and a scan.`)
  }
  return { long, filings, short, scans, slides }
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
