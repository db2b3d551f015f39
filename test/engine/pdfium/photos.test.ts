import sharp from "sharp"
import { expect, it } from "vitest"
import { image, open, stream } from "./support.ts"

const jpeg = await sharp({ create: { width: 8, height: 8, channels: 3, background: "teal" } })
  .jpeg()
  .toBuffer()
const entries =
  "/Subtype /Image /Width 8 /Height 8 /BitsPerComponent 8 /ColorSpace /DeviceRGB /Filter [/ASCIIHexDecode /DCTDecode]"
const page = { resources: "/XObject << /I @photo >>", objects: { photo: stream(`${jpeg.toString("hex")}>`, entries) } }

it.each([
  ["a JPEG on part of the page", "300 0 0 200 100 300 cm /I Do", true],
  ["a logo", "40 0 0 40 100 700 cm /I Do", undefined],
  ["a scan", "600 0 0 800 0 0 cm /I Do", undefined],
  ["a lossless image", image(100, 300, 300, 200), undefined],
])("tells whether %s is a photo", (_, content, photo) => {
  expect(open({ ...page, content }).readPage(1).photo).toBe(photo)
})
