/** An engine that starts no thread: it opens only what `fakePdf` makes. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import type { Page, Summary } from "../domain/page.ts"
import type { PdfDocument } from "../domain/pdf.ts"
import { EngineFailed, InvalidPdf, PasswordRequired } from "../domain/pdfErrors.ts"
import { PdfEngine } from "../engine/PdfEngine.ts"

export interface FakePdf extends Partial<Pick<Summary, "title" | "outline" | "placeholder">> {
  /** A string is a Letter page of plain text. Drawing a page with `undrawable` fails. */
  readonly pages: ReadonlyArray<string | (Partial<Omit<Page, "page">> & { readonly undrawable?: boolean })>
  readonly password?: string
}

const HEADER = "%PDF-fake\n"
const TRAILER = "\n%%EOF"

/** Bytes that pass for a PDF everywhere but in PDFium. */
export const fakePdf = (pdf: FakePdf): Uint8Array => Buffer.from(HEADER + JSON.stringify(pdf) + TRAILER)

const fakeDocument = (pdf: string, { pages, title = "", outline = [], placeholder = false }: FakePdf): PdfDocument => {
  const pageAt = (page: number): Page & { readonly undrawable?: boolean } => {
    const given = pages[page - 1]
    const plain = { label: String(page), markdown: "", picture: "none", hiddenCharacters: 0, omissions: [] } as const
    return { page, width: 612, height: 792, ...plain, ...(typeof given === "string" ? { markdown: given } : given) }
  }
  const cut = (numbers: ReadonlyArray<number>) =>
    Effect.succeed(fakePdf({ pages: pages.filter((_, index) => numbers.includes(index + 1)) }))
  return {
    pageCount: pages.length,
    title,
    outline,
    placeholder,
    read: (numbers) => Effect.succeed(numbers.map(pageAt)),
    cut,
    sanitize: cut,
    render: (page, pixels) =>
      pageAt(page).undrawable
        ? Effect.fail(new EngineFailed({ pdf, doing: `drawing page ${page} of`, problem: "it is undrawable" }))
        : Effect.succeed({ png: Buffer.from(`page ${page} in ${pixels} pixels`), width: pixels, height: 1 }),
  }
}

/** Its pictures are not PNG: their bytes read `page 3 in 860000 pixels`. */
export const layerFakeEngine: Layer.Layer<PdfEngine> = Layer.succeed(
  PdfEngine,
  PdfEngine.of({
    open: Effect.fnUntraced(function* ({ pdf, bytes, password }) {
      const text = new TextDecoder().decode(bytes)
      if (!text.startsWith(HEADER) && text.includes("endobj")) {
        const remedy = "Make the test's files with fakePdf, or use PdfTool.layerWith for real ones"
        return yield* new EngineFailed({ pdf, doing: "opening", problem: "the test engine takes no real PDF", remedy })
      }
      if (!text.startsWith(HEADER) || !text.endsWith(TRAILER)) return yield* new InvalidPdf({ pdf, kind: "damaged" })
      const fake = JSON.parse(text.slice(HEADER.length, -TRAILER.length)) as FakePdf
      if (fake.password !== undefined && fake.password !== (password && Redacted.value(password))) {
        return yield* new PasswordRequired({ pdf, wrong: password !== undefined })
      }
      return fakeDocument(pdf, fake)
    }),
  }),
)
