export const BYTES_PER_MB = 1024 * 1024

/** The same bytes, not a copy, with `Buffer`'s methods. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)

export const base64 = (bytes: Uint8Array): string => asBuffer(bytes).toString("base64")
