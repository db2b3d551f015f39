/** Chooses the typed pages that are turned into scans. Their text layer is the truth. */
import { createHash } from "node:crypto"
import { readdir, readFile } from "node:fs/promises"
import { basename, join, resolve } from "node:path"
import type { createPdfTool } from "../dist/hosts/promise/index.js"
import type { Source } from "./ocrScans.ts"

type Tool = Awaited<ReturnType<typeof createPdfTool>>

export interface Sample extends Source {
  readonly text: string
}

const DRAWN = { pages: 40, triesPerFile: 12 }

const filesIn = async (corpus: string, folder: string): Promise<Array<string>> =>
  (await readdir(join(corpus, folder)))
    .filter((name) => name.endsWith(".pdf"))
    .sort()
    .map((name) => resolve(corpus, folder, name))

/** The pages of English whose text layer has all that is on them. A file that does not open has none. */
const plainPages = async (tool: Tool, pdf: string, range: string): Promise<Array<Sample>> => {
  const { pages = [] } = (await tool.read({ pdf, pages: range, ocr: false }).catch(() => undefined)) ?? {}
  return pages
    .filter(
      ({ picture, omitted, markdown }) =>
        picture === "none" &&
        !omitted &&
        markdown.length > 1000 &&
        !/(?!\p{sc=Latin})\p{L}/u.test(markdown) &&
        /\bthe\b/.test(markdown),
    )
    .map(({ page, markdown }) => ({ pdf, page, text: markdown }))
}

/** The pages that OCR was tuned on: a late one from each file that has several. */
export const tuningSample = async (tool: Tool, corpus: string): Promise<Array<Sample>> => {
  const found = []
  for (const pdf of await filesIn(corpus, "real")) {
    const plain = await plainPages(tool, pdf, "1-30")
    if (plain.length > 2) found.push(plain.at(-1)!)
  }
  return found
}

const shuffled = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string): Array<A> =>
  items
    .map((item) => ({ item, hash: createHash("sha256").update(keyOf(item)).digest("hex") }))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1))
    .map(({ item }) => item)

/** One page from each of 40 files, both drawn by the seed. Tuning pages and each ICDAR file's first table are left out. */
export const drawnSample = async (
  tool: Tool,
  corpus: string,
  seed: string,
  tuning: ReadonlyArray<Source>,
): Promise<Array<Sample>> => {
  const labels = (await readFile(join(corpus, "tables/tables.jsonl"), "utf8")).trim().split("\n")
  const tables = labels.map((line) => JSON.parse(line)).map(({ file, tables }) => ({ pdf: file, page: tables[0].page }))
  const nameOf = ({ pdf, page }: Source): string => `${basename(pdf)} ${page}`
  const seen = new Set([...tuning, ...tables].map(nameOf))
  const files = (await Promise.all(["real", "tables", "hard"].map((folder) => filesIn(corpus, folder)))).flat()

  const found: Array<Sample> = []
  for (const pdf of shuffled(files, (pdf) => `${seed} ${basename(pdf)}`)) {
    const { pageCount = 0 } = (await tool.read({ pdf, pages: "1", ocr: false }).catch(() => undefined)) ?? {}
    const unseen = Array.from({ length: pageCount }, (_, index) => ({ pdf, page: index + 1 })).filter(
      (source) => !seen.has(nameOf(source)),
    )
    for (const { page } of shuffled(unseen, (source) => `${seed} ${nameOf(source)}`).slice(0, DRAWN.triesPerFile)) {
      const [plain] = await plainPages(tool, pdf, String(page))
      if (plain === undefined) continue
      found.push(plain)
      break
    }
    if (found.length === DRAWN.pages) break
  }
  return found
}
