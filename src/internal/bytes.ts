export const BYTES_PER_MB = 1024 * 1024

/** The same bytes, not a copy, with `Buffer`'s methods. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)

export const base64 = (bytes: Uint8Array): string => asBuffer(bytes).toString("base64")

/**
 * Gives back the memory of bytes that have a buffer to themselves. Left to V8, large buffers bring on full collections,
 * and each of those throws away optimised code.
 */
export const free = (bytes: Uint8Array<ArrayBuffer>): void => void bytes.buffer.transfer(0)
