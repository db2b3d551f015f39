/** Makes a picture light enough for a reply to an agent. It keeps every pixel. */
import * as Effect from "effect/Effect"

/** For the pictures of one reply. In base64, and with its text, that is under the 1 MB at which some clients refuse it. */
export const PICTURE_BYTES = 640_000
/** A reply holds four pictures, so those within this stay as they were drawn. */
const LIGHT = PICTURE_BYTES / 4
/** The first leaves small print sharp. The rest are for a picture that would not fit a reply alone. */
const QUALITIES = [80, 60, 40, 20, 5]

export interface Image {
  readonly bytes: Uint8Array
  readonly mimeType: "image/png" | "image/jpeg"
}

export const compact = (png: Uint8Array): Effect.Effect<Image> => {
  const asDrawn: Image = { bytes: png, mimeType: "image/png" }
  if (png.length <= LIGHT) return Effect.succeed(asDrawn)
  return Effect.tryPromise(async (): Promise<Image> => {
    const { default: sharp } = await import("sharp")
    let bytes = png
    for (const quality of QUALITIES) {
      bytes = await sharp(png).jpeg({ quality }).toBuffer()
      if (bytes.length <= PICTURE_BYTES) break
    }
    return bytes.length < png.length ? { bytes, mimeType: "image/jpeg" } : asDrawn
  }).pipe(
    // JPEG holds no side of over 65,500 pixels.
    Effect.orElseSucceed(() => asDrawn),
  )
}
