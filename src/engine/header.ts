/** Finds where a PDF starts. */
import { asBuffer } from "../internal/bytes.ts"

const HEADER = "%PDF-"
const FIRST_OBJECT = /^(\s|%.*[\r\n])*\d+\s+\d+\s+obj\b/

/** Whether a file starts as a PDF does after its header. Viewers open such a file. */
export const lacksOnlyHeader = (bytes: Uint8Array): boolean => {
  const start = asBuffer(bytes).toString("latin1", 0, 1024)
  return !start.includes(HEADER) && FIRST_OBJECT.test(start)
}

/** PDFium gives up unless it finds a header in the first kilobyte. It repairs the offsets that an added one moves. */
export const fromHeader = (bytes: Uint8Array): Uint8Array =>
  lacksOnlyHeader(bytes)
    ? Buffer.concat([Buffer.from(`${HEADER}1.7\n`), bytes])
    : bytes.subarray(Math.max(0, asBuffer(bytes).indexOf(HEADER)))
