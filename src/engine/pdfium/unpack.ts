/** Unpacks a stream just as PDFium does when it draws a page: past damage, and within the limit on memory. */
import { asBuffer } from "../../internal/bytes.ts"
import { openFile } from "./file.ts"
import type { Library } from "./library.ts"

const START = "%PDF-1.7\n1 0 obj<</Pages 2 0 R/AcroForm<</XFA 3 0 R>>>>endobj\n2 0 obj<</Count 1/Kids[]>>endobj\n"
const END = Buffer.from("\nendstream endobj\ntrailer<</Root 1 0 R>>")

/** PDFium has no call for any stream, so this one is made the XFA form of a small file. */
export const unpack = (library: Library, packed: Uint8Array, filters: string): string => {
  const { api, memory } = library
  const start = Buffer.from(`${START}3 0 obj<<${filters}/Length ${packed.length}>>stream\r\n`, "latin1")
  const file = openFile(library, Buffer.concat([start, packed, END]))
  if (typeof file === "string") throw new Error("its content cannot be unpacked")
  const content = memory.bytes(memory.sized((...out) => api.FPDF_GetXFAPacketContent(file.document, 0, ...out)))
  file.close()
  return asBuffer(content).toString("latin1")
}
