/** Finds what hides text as a fill does: an image of one solid colour pasted over a name, or an annotation. */
import { deflateRawSync } from "node:zlib"
import { area, type Box, overlapX } from "../../../layout/geometry.ts"
import type { Paint } from "../art.ts"
import { eachAnnotation, type LoadedPage } from "../file.ts"
import { mapBox } from "../matrix.ts"
import { ObjectType, type PageObject } from "../objects.ts"
import { dictionaryOf } from "../soleImage.ts"
import { coverageOf, hidingShareOf } from "./proof.ts"
import { SCAN_SHARE } from "./visibility.ts"

/** A solid image packs into almost nothing, so any other is passed over without being decoded. */
const SOLID = { headerBytes: 2000, bytesPerPixel: 1 / 32, deflatedFaxBytes: 128 }
/** A larger image is a scan, which packs as small when it is black and white. */
const MAX_PIXELS = 2_000_000
/** A smaller one is cheap to decode, and may be stored unpacked. */
const FEW_PIXELS = 20_000
const MAX_IMAGES = 500

interface Text {
  readonly bounds: Box
  readonly object: PageObject
  readonly colour: number | string
}

/** Whether it may be of one colour, or mostly clear, as a watermark or a shadow is. */
const mayBePlain = ({ api, memory }: LoadedPage, { type, handle, container }: PageObject): boolean => {
  if (type !== ObjectType.image) return true
  if (container.opacity < 1) return false
  api.FPDFImageObj_GetImagePixelSize(handle, memory.scratch, memory.scratch + 4)
  const pixels = memory.integer(0) * memory.integer(1)
  if (pixels <= FEW_PIXELS || pixels > MAX_PIXELS) return pixels <= FEW_PIXELS
  const fill = (...out: [number, number]): number => api.FPDFImageObj_GetImageDataRaw(handle, ...out)
  if (fill(0, 0) > SOLID.headerBytes + SOLID.bytesPerPixel * pixels) return false
  // The strips of a scanned page are this small too, but the fax code of a solid image says the same for every row.
  const isFax = memory.utf8((...out) => api.FPDFImageObj_GetImageFilter(handle, 0, ...out)) === "CCITTFaxDecode"
  return !isFax || deflateRawSync(memory.bytes(fill)).length <= SOLID.deflatedFaxBytes
}

/** Whether an image that could be a scan is faded, blended or masked. Any other so large is not worth drawing. */
const mayBeWatermark = (page: LoadedPage, { type, handle, container, bounds }: PageObject): boolean => {
  const { api, memory } = page
  if (type !== ObjectType.image || area(bounds) < SCAN_SHARE * page.width * page.height) return false
  if (container.opacity < 1 || api.FPDFPageObj_HasTransparency(handle)) return true
  const data = memory.bytes((...out) => api.FPDFImageObj_GetImageDataRaw(handle, ...out))
  return /\/SMask\s+\d/.test(dictionaryOf(page.bytes, data) ?? "")
}

/** The paints, with the plain images that may hide some of the text measured. A solid one becomes a shape of its colour. */
export const withImagesMeasured = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  paints: ReadonlyArray<Paint>,
  texts: ReadonlyArray<Text>,
): ReadonlyArray<Paint> => {
  const mayHide = ({ box, order, mayBeBlank }: Paint, { bounds, object, colour }: Text): boolean =>
    box.top < bounds.bottom &&
    bounds.top < box.bottom &&
    overlapX(box, bounds) > 0 &&
    (order > object.order || colour === "unpainted" || !!mayBeBlank)
  const samples = paints
    .filter(({ kind }) => kind === "image")
    .slice(-MAX_IMAGES)
    .map((paint) => ({ paint, object: objects[paint.order]!, bounds: paint.box }))
    .filter(({ paint, object }) => texts.some((text) => mayHide(paint, text)) && mayBePlain(page, object))
  const coverage = new Map(coverageOf(page, objects, samples).map((each, index) => [samples[index]!.paint, each]))
  const firstPainted = texts.find(({ colour }) => colour !== "unpainted")?.object.order ?? Infinity
  return paints.map((paint) => {
    const measured = coverage.get(paint)
    if (measured === undefined) {
      const object = objects[paint.order]!
      if (paint.kind !== "image" || paint.order < firstPainted || !mayBeWatermark(page, object)) return paint
      return { ...paint, opaqueShare: hidingShareOf(page, objects, { object, bounds: paint.box }) }
    }
    const { colour, opaqueShare } = measured
    return colour === undefined
      ? { ...paint, opaqueShare }
      : { ...paint, kind: "shape", ink: { colour, opacity: 1 }, mayBeBlank: false }
  })
}

/** PDFium's numbers for typed text, lines, shapes, highlights, stamps and ink: what people black text out with. */
const COVERING_SUBTYPES = new Set([3, 4, 5, 6, 7, 8, 9, 13, 15, 28])
const OPAQUE = { colour: 0xffffff, opacity: 1 }

/** The annotations that lie over the page, as paint. Only rendering can tell whether they hide anything. */
export const annotationPaints = (page: LoadedPage): Array<Paint> => {
  const { api, memory } = page
  const paints: Array<Paint> = []
  eachAnnotation(page, page.handle, (annotation, subtype) => {
    if (!COVERING_SUBTYPES.has(subtype)) return
    api.FPDFAnnot_GetRect(annotation, memory.scratch)
    const box = mapBox(page.matrix, memory.float(0), memory.float(1), memory.float(2), memory.float(3))
    paints.push({ kind: "annotation", box, order: Infinity, ink: OPAQUE })
  })
  return paints
}
