import { describe, expect, it, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { deflateSync } from "node:zlib"
import sharp from "sharp"
import * as PdfEngine from "../../../src/engine/PdfEngine.ts"
import { loadEncoder } from "../../../src/engine/picture/png.ts"
import { photoAsJpeg } from "../../../src/internal/images.ts"
import * as Settings from "../../../src/settings/Settings.ts"
import { open, pdf, stream, text } from "../pdfium/support.ts"

const PIXELS = 100_000
const encoder = await loadEncoder()

/** White, with a red block at the top left of a black one. */
const sample = (width, height) => {
  const shapes = `<rect width="8" height="8" fill="#fff"/><rect x="2" y="1" width="5" height="6"/><rect x="2" y="1" width="2" height="2" fill="red"/>`
  const svg = `<svg width="${width}" height="${height}" viewBox="0 0 8 8" preserveAspectRatio="none">${shapes}</svg>`
  return sharp(Buffer.from(svg)).removeAlpha()
}
const jpeg = await sample(300, 400).jpeg().toBuffer()

const pageWith = ({ data = jpeg, size = "/Width 300 /Height 400", entries = "/Filter /DCTDecode", ...rest }) => {
  const { before = "", matrix = "600 0 0 800 0 0", after = "", page = "" } = rest
  const image = stream(
    "#".repeat(data.length),
    `/Subtype /Image ${size} /BitsPerComponent 8 /ColorSpace /DeviceRGB ${entries}`,
  )
  const bytes = pdf({
    content: `${before} q ${matrix} cm /I Do Q ${after}`,
    page,
    catalog: "/OCProperties << /OCGs [@off] /D << /OFF [@off] >> >>",
    resources: "/XObject << /I @image >> /ExtGState << /Half << /ca 0.5 >> >> /Properties << /Off @off >>",
    objects: { image, off: "<< /Type /OCG /Name (off) >>" },
  })
  data.copy(bytes, bytes.indexOf("####"))
  return bytes
}

const thumbnail = ({ png }) => sharp(png).resize(12, 12, { fit: "fill" }).toColourspace("srgb").raw().toBuffer()

const expectAlike = async (picture, other) => {
  const [ours, theirs] = [await thumbnail(picture), await thumbnail(other)]
  expect(Math.max(...ours.map((level, at) => Math.abs(level - theirs[at])))).toBeLessThan(40)
  expect(picture.width / picture.height).toBeCloseTo(other.width / other.height, 1)
}

describe("a page that is one image", async () => {
  it.each([
    ["a JPEG", {}],
    ["a large JPEG", { data: await sample(1500, 2000).jpeg().toBuffer(), size: "/Width 1500 /Height 2000" }],
    ["stretched", { matrix: "600 0 0 300 0 0" }],
    ["placed on its side", { matrix: "0 800 -600 0 600 0" }],
    ["on a page turned by 90", { page: "/Rotate 90" }],
    ["on a page turned by 180", { page: "/Rotate 180" }],
    ["between white paper and an OCR layer", { before: "1 g 0 0 600 800 re f", after: `3 Tr ${text("word")}` }],
  ])("looks as PDFium draws it, when it is %s", async (_, source) => {
    const document = open(pageWith(source))
    for (const turn of [0, 1] as const) {
      const view = { pixels: PIXELS, turn }
      const image = document.pictureOf(1, view)
      if (!("jpeg" in image)) throw new Error("PDFium drew it")
      const picture = await encoder.image(image, view)
      await expectAlike(picture, await encoder.bitmap(document.renderPage(1, PIXELS), view))
      expect(picture.width * picture.height).toBeLessThanOrEqual(PIXELS)
    }
  })

  it.each([
    ["has a bar drawn on it", { after: "0 0 99 20 re f" }],
    ["has a white patch on it", { after: "1 g 0 0 99 20 re f" }],
    ["has an annotation on it", { page: "/Annots [<< /Subtype /Square /Rect [20 20 120 120] /IC [0 0 0] >>]" }],
    ["is cropped", { page: "/CropBox [0 0 600 400]" }],
    ["is clipped", { before: "0 0 600 400 re W n" }],
    ["is mirrored", { matrix: "-600 0 0 800 600 0" }],
    ["is translucent", { before: "/Half gs" }],
    ["is in a layer", { before: "/OC /Off BDC", after: "EMC" }],
    ["is inverted", { entries: "/Filter /DCTDecode /Decode [1 0 1 0 1 0]" }],
    ["is masked", { entries: "/Filter /DCTDecode /Mask [0 9 0 9 0 9]" }],
  ])("is left to PDFium when it %s", (_, source) => {
    expect(open(pageWith(source)).pictureOf(1, { pixels: PIXELS })).toHaveProperty("data")
  })
})

layer(PdfEngine.layer.pipe(Layer.provide(Settings.layer({}))))("the engine", (it) => {
  const render = (bytes, options?) =>
    PdfEngine.PdfEngine.use((engine) => engine.open({ pdf: "a.pdf", bytes, password: undefined })).pipe(
      Effect.flatMap((document) => document.render(1, PIXELS, options)),
    )

  it.effect("has PDFium draw a JPEG that breaks off", () =>
    Effect.gen(function* () {
      const { width } = yield* render(pageWith({ data: jpeg.subarray(0, 1200) }))
      expect(width).toBeGreaterThan(100)
    }),
  )

  it.effect("keeps a fine scan within its pixels, and spends them on what is inside its margins", () =>
    Effect.gen(function* () {
      const data = deflateSync(yield* Effect.promise(() => sample(1500, 2000).raw().toBuffer()))
      const { width, height } = yield* render(
        pageWith({ data, size: "/Width 1500 /Height 2000", entries: "/Filter /FlateDecode" }),
      )
      expect(width * height).toBeLessThanOrEqual(PIXELS)
      expect(width * height).toBeGreaterThan(0.8 * PIXELS)
    }),
  )

  it.effect("turns a page back, and keeps apart the pictures of different options", () =>
    Effect.gen(function* () {
      const sideways = pageWith({ page: "/Rotate 90", after: "300 300 9 9 re f" })
      const [upright, shown, turned] = yield* Effect.all([
        render(pageWith({})),
        render(sideways),
        render(sideways, { turn: 1 }),
      ])
      expect(shown.width).toBeGreaterThan(shown.height)
      yield* Effect.promise(() => expectAlike(turned, upright))
    }),
  )
})

it("sends a photograph as JPEG, and a drawing as it is", async () => {
  const noise = { type: "gaussian", mean: 128, sigma: 30 } as const
  const create = { width: 400, height: 300, channels: 3, background: "#888", noise } as const
  const photo = await sharp({ create }).blur(1).png().toBuffer()
  const drawing = await sample(400, 300).png().toBuffer()
  const [first, second] = await Effect.runPromise(Effect.forEach([photo, drawing], photoAsJpeg))
  expect([first.mimeType, (await sharp(first.bytes).metadata()).format]).toEqual(["image/jpeg", "jpeg"])
  expect(second).toEqual({ bytes: drawing, mimeType: "image/png" })
})
