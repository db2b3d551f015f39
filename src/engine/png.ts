/** Encodes on this side's thread pool: a native addon must not run in a worker that may be terminated. */
import type { Bitmap } from "../domain/page.ts"

/** Higher levels take several times as long and save a few percent. */
const COMPRESSION_LEVEL = 2

export const loadEncoder = async (): Promise<(bitmap: Bitmap) => Promise<Uint8Array>> => {
  const { default: sharp } = await import("sharp")
  return ({ data, width, height, channels }) =>
    sharp(data, { raw: { width, height, channels } })
      .toColourspace(channels === 1 ? "b-w" : "srgb")
      .png({ compressionLevel: COMPRESSION_LEVEL })
      .toBuffer()
}
