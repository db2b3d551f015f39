/**
 * Measures our own time for a page against PDFium's parse of it, on one thread.
 *
 *     node bench/pagePass.ts [--passes 3] [--json] FILE.pdf…
 *
 * Each pass opens the files anew, so fonts are learned again. The first pass runs cold code. "parse" is
 * `FPDF_LoadPage` with its `FPDF_ClosePage`, and "ours" is all the rest of reading a page, with the calls into PDFium
 * that it makes. "to words" is the part of that which comes before layout, measured in passes of its own.
 */
import { readFileSync } from "node:fs"
import { parseArgs } from "node:util"
import { type OpenDocument, openDocument } from "../src/engine/pdfium/document.ts"
import { compilePdfium, loadLibrary } from "../src/engine/pdfium/library.ts"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: "boolean" },
    passes: { type: "string", default: "3" },
  },
})
const files = positionals.map((path) => readFileSync(path))

let parsing = 0
const timed =
  <Parameters extends Array<number>, Result>(call: (...parameters: Parameters) => Result) =>
  (...parameters: Parameters): Result => {
    const start = performance.now()
    const result = call(...parameters)
    parsing += performance.now() - start
    return result
  }

const loaded = await loadLibrary(compilePdfium())
const [load, close] = [loaded.api.FPDF_LoadPage.bind(undefined), loaded.api.FPDF_ClosePage.bind(undefined)]
const library = { ...loaded, api: { ...loaded.api, FPDF_LoadPage: timed(load), FPDF_ClosePage: timed(close) } }

const pass = (read: (document: OpenDocument, page: number) => unknown) => {
  let [pages, total] = [0, 0]
  parsing = 0
  for (const bytes of files) {
    const document = openDocument(library, bytes)
    if (typeof document === "string") continue
    const { pageCount } = document.summary()
    const start = performance.now()
    for (let page = 1; page <= pageCount; page++, pages++) read(document, page)
    total += performance.now() - start
    document.close()
  }
  const round = (value: number): number => Number(value.toFixed(2))
  const ours = total - parsing
  return { pages, "parse ms": round(parsing / pages), "ours ms": round(ours / pages), ratio: round(ours / parsing) }
}

const rows: Record<string, unknown> = {}
for (let index = 1; index <= Number(values.passes); index++)
  rows[`pass ${index}`] = pass((document, page) => document.readPage(page))
rows["to words"] = pass((document, page) => document.contentOf(page))
if (values.json) console.log(JSON.stringify(rows))
else console.table(rows)
