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
