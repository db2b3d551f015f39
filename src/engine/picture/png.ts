/**
 * Makes a PNG of what a worker gave for a page. This runs on the main thread's own thread pool, since a native addon
 * must not run in a worker that may be terminated.
 */
import type { default as createSharp, Sharp } from "sharp"
import type { Bitmap } from "../../domain/page.ts"
import type { Picture } from "../../domain/pdf.ts"
import { free } from "../../internal/bytes.ts"
import { height, width } from "../../layout/geometry.ts"
import type { SoleImage } from "../protocol.ts"
import { hasColour } from "./crop.ts"
import { contentOf, scaleFor, scaleToFit, type Size, SURVEY_PIXELS, toPixels, type View, wholeOf } from "./scale.ts"

/** Higher levels take several times as long and save a few percent. */
const COMPRESSION = { drawing: 2, photo: 1 }
/** An image this small is decoded once, whole. A larger one is surveyed at a small size, which JPEG decodes quickly. */
const SMALL_IMAGE_PIXELS = 1_500_000
/** An image with a side this long is not enlarged, which would cost bytes and tokens and show no more. */
const AMPLE_SIDE = 900
const DECODING_SECONDS = 20

export interface Encoder {
  /** A bitmap that is too large for the view is scaled down to it. */
  readonly bitmap: (bitmap: Bitmap, view: View) => Promise<Picture>
  /** Rejects an image that is damaged, or not what its PDF says. PDFium may still draw it. */
  readonly image: (image: SoleImage, view: View) => Promise<Picture>
}

const encoderWith = (sharp: typeof createSharp): Encoder => {
  const open = (source: Bitmap | Uint8Array): Sharp => {
    if (source instanceof Uint8Array) return sharp(source, { ignoreIcc: true }).timeout({ seconds: DECODING_SECONDS })
    return sharp(source.data, { raw: { width: source.width, height: source.height, channels: source.channels } })
  }

  const resize = (source: Bitmap | Uint8Array, { width, height }: Size, scale: number): Sharp =>
    open(source).resize(toPixels(width, scale), toPixels(height, scale), { fit: "fill", kernel: "cubic" })

  const inChannels = (image: Sharp, channels: number): Sharp => image.toColourspace(channels === 1 ? "b-w" : "srgb")

  const decode = async (image: Sharp, channels: 1 | 3): Promise<Bitmap> => {
    const { data, info } = await inChannels(image, channels).raw().toBuffer({ resolveWithObject: true })
    return { data: data as Uint8Array<ArrayBuffer>, width: info.width, height: info.height, channels }
  }

  const encode = async (image: Sharp, channels: 1 | 3, turn: number, compressionLevel: number): Promise<Picture> => {
    // Within one pipeline, sharp would turn the image before it cuts it.
    const upright = turn % 4 === 0 ? image : open(await decode(image, channels)).rotate(-90 * turn)
    const png = inChannels(upright, channels).png({ compressionLevel })
    const { data, info } = await png.toBuffer({ resolveWithObject: true })
    return { png: data, width: info.width, height: info.height }
  }

  const image: Encoder["image"] = async ({ jpeg: source, columns, rows, size, turn }, view) => {
    const found = await open(source).metadata()
    if (found.width !== columns || found.height !== rows || (found.channels !== 1 && found.channels !== 3))
      throw new Error("the image is not as its dictionary says")
    const whole = wholeOf(size)

    const isSmall = columns * rows <= SMALL_IMAGE_PIXELS
    const rough = isSmall ? open(source) : resize(source, size, scaleToFit(whole, { pixels: SURVEY_PIXELS }))
    const survey = await decode(rough, found.channels)
    const box = contentOf(survey, whole) ?? whole

    const own = Math.max(columns / size.width, rows / size.height)
    const wanted = scaleFor(size, box, view, () => own)
    const scale = Math.max(columns, rows) >= AMPLE_SIDE ? Math.min(wanted, own) : wanted
    const [across, down] = [toPixels(width(box), scale), toPixels(height(box), scale)]
    const left = Math.min(Math.round(box.left * scale), toPixels(size.width, scale) - across)
    const top = Math.min(Math.round(box.top * scale), toPixels(size.height, scale) - down)
    const content = resize(isSmall ? survey : source, size, scale).extract({ left, top, width: across, height: down })
    return encode(content, hasColour(survey) ? 3 : 1, (view.turn ?? 0) - turn, COMPRESSION.photo).finally(() =>
      free(survey.data),
    )
  }

  const bitmap: Encoder["bitmap"] = (drawn, view) => {
    const scale = scaleToFit(wholeOf(drawn), view)
    const fitted = scale < 1 ? resize(drawn, drawn, scale) : open(drawn)
    return encode(fitted, drawn.channels, view.turn ?? 0, COMPRESSION.drawing)
  }

  return { bitmap, image }
}

export const loadEncoder = async (): Promise<Encoder> => encoderWith((await import("sharp")).default)
