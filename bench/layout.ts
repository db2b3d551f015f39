/** Where a page's time goes, in one thread: `node bench/layout.ts <pdf…>`. Times are in milliseconds a page. */
import { PDFiumLibrary } from "@hyzyla/pdfium"
import { readFileSync } from "node:fs"
import { openDocument } from "../src/engine/pdfium/document.ts"
import { loadLibrary } from "../src/engine/pdfium/library.ts"
import { layOut } from "../src/layout/page.ts"
import { withoutGarbledText } from "../src/layout/picture/garbled.ts"
import { judgePicture } from "../src/layout/picture/judge.ts"

const wasm = readFileSync(new URL(import.meta.resolve("@hyzyla/pdfium/pdfium.wasm")))
const library = await loadLibrary(await WebAssembly.compile(wasm))
const plain = await PDFiumLibrary.init()

interface Times {
  pages: number
  text: number
  pass: number
  layout: number
}

const measure = async (pdf: string, times: Times): Promise<void> => {
  const timed = <A>(part: keyof Times, work: () => A): A => {
    const start = performance.now()
    const result = work()
    times[part] += performance.now() - start
    return result
  }
  const bytes = readFileSync(pdf)
  const [ours, theirs] = [openDocument(library, bytes), await plain.loadDocument(bytes)]
  if (typeof ours === "string") throw new Error(`${pdf}: ${ours}`)
  for (let page = 1; page <= theirs.getPageCount(); page++, times.pages++) {
    timed("text", () => theirs.getPage(page - 1).getText())
    const scanned = timed("pass", () => ours.contentOf(page))
    timed("layout", () => {
      const { content, garbledCharacters } = withoutGarbledText(scanned)
      judgePicture(content, layOut(content).tables, garbledCharacters)
    })
  }
  ours.close()
  theirs.destroy()
}

const row = ({ pages, text, pass, layout }: Times): Record<string, number> => ({
  "PDFium, plain text": Number((text / pages).toFixed(2)),
  "PDFium, our pass": Number((pass / pages).toFixed(2)),
  layout: Number((layout / pages).toFixed(2)),
  "% of plain text": Math.round((100 * layout) / text),
  "% of our pass": Math.round((100 * layout) / pass),
})

const rows: Record<string, Record<string, number>> = {}
for (const round of ["first run", "second run", "third run"]) {
  const times = { pages: 0, text: 0, pass: 0, layout: 0 }
  for (const pdf of process.argv.slice(2)) await measure(pdf, times)
  rows[round] = row(times)
}
console.table(rows)
