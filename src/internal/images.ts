/** Chooses the format in which a picture travels. */
import * as Effect from "effect/Effect"

export interface Image {
  readonly bytes: Uint8Array
  readonly mimeType: "image/png" | "image/jpeg"
}

/** A smaller picture has little to gain. */
const LEAST_BYTES = 50_000
/** Text and charts pack into less than this as PNG. */
const PHOTO_BYTES_PER_PIXEL = 0.3
/** A picture is kept exact unless JPEG makes it this much of its size, or less. */
const WORTHWHILE_SIZE = 0.5
/** Colour at full resolution keeps coloured small print sharp. */
const JPEG = { quality: 85, chromaSubsampling: "4:4:4" }

/** A photograph as JPEG, and any other picture as it is. */
export const photoAsJpeg = (png: Uint8Array): Effect.Effect<Image> => {
  const unchanged: Image = { bytes: png, mimeType: "image/png" }
  if (png.length < LEAST_BYTES) return Effect.succeed(unchanged)
  return Effect.tryPromise(async (): Promise<Image> => {
    const image = (await import("sharp")).default(png)
    const { width, height, space, hasAlpha } = await image.metadata()
    if (hasAlpha || png.length < PHOTO_BYTES_PER_PIXEL * width * height) return unchanged
    const bytes = await image.toColourspace(space).jpeg(JPEG).toBuffer()
    return bytes.length <= WORTHWHILE_SIZE * png.length ? { bytes, mimeType: "image/jpeg" } : unchanged
  }).pipe(Effect.orElseSucceed(() => unchanged))
}

/** For the pictures of one reply. In base64, and with its text, that is under the 1 MB at which some clients refuse it. */
export const PICTURE_BYTES = 640_000
/** A reply holds four pictures, so those within this stay as they were drawn. */
const LIGHT = PICTURE_BYTES / 4
/** The first leaves small print sharp. The rest are for a picture that would not fit a reply alone. */
const QUALITIES = [80, 60, 40, 20, 5]

/** Makes a picture light enough for a reply to an agent. It keeps every pixel. */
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
