/** V8 compiles PDFium and the layout code at first use. A worker that starts before it has a file pays for that now. */
import { openDocument } from "./pdfium/document.ts"
import type { Library } from "./pdfium/library.ts"

const row = (y: number): string =>
  `BT /F 10 Tf 50 ${y} Td (Low water) Tj 200 0 Td (1,250) Tj 100 0 Td (3.5) Tj ET 50 ${y - 3} 400 0.5 re f`

/** A paragraph and a table. */
const SAMPLE = `%PDF-1.7
1 0 obj<</Pages<</Count 1/Kids[2 0 R]>>>>endobj
2 0 obj<</Contents 3 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
3 0 obj<<>>stream
BT /F 10 Tf 12 TL 50 700 Td (The tide is low at noon, and the harbour is shut)' (until it turns.)' ET
${[500, 485, 470, 455].map(row).join("\n")}
endstream endobj
trailer<</Root 1 0 R>>`

export const warmUp = (library: Library): void => {
  const document = openDocument(library, Buffer.from(SAMPLE))
  if (typeof document === "string") return
  document.summary()
  document.readPage(1)
  document.close()
}
