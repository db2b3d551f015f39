/** Unpacks a WOFF 1 font, which PDFium cannot read, into plain TrueType. */
import { inflateSync } from "node:zlib"

const WOFF = { flavour: 4, tableCount: 12, unpackedSize: 16, directory: 44, entrySize: 20 }
const WOFF_ENTRY = { tag: 0, offset: 4, packedSize: 8, size: 12, checksum: 16 }
const TRUE_TYPE = { tableCount: 4, directory: 12, entrySize: 16 }
const TABLE_ALIGNMENT = 4

/** PDFium asks for a font in the middle of a call, so a library's asynchronous decoder will not do. */
export const unpackWoff = (woff: Buffer): Buffer => {
  const tableCount = woff.readUInt16BE(WOFF.tableCount)
  const font = Buffer.alloc(woff.readUInt32BE(WOFF.unpackedSize))
  font.writeUInt32BE(woff.readUInt32BE(WOFF.flavour))
  font.writeUInt16BE(tableCount, TRUE_TYPE.tableCount)

  let offset = TRUE_TYPE.directory + tableCount * TRUE_TYPE.entrySize
  for (let index = 0; index < tableCount; index++) {
    const field = (name: keyof typeof WOFF_ENTRY): number =>
      woff.readUInt32BE(WOFF.directory + index * WOFF.entrySize + WOFF_ENTRY[name])
    const packed = woff.subarray(field("offset"), field("offset") + field("packedSize"))
    const table = packed.length < field("size") ? inflateSync(packed) : packed
    font.set(table, offset)

    let at = TRUE_TYPE.directory + index * TRUE_TYPE.entrySize
    for (const value of [field("tag"), field("checksum"), offset, table.length]) at = font.writeUInt32BE(value, at)
    offset += Math.ceil(table.length / TABLE_ALIGNMENT) * TABLE_ALIGNMENT
  }
  return font
}
