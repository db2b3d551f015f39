/** Takes the JPEG out of a page that shows nothing else. sharp decodes and scales it in a fraction of PDFium's time. */
import { asBuffer } from "../../internal/bytes.ts"
import { area, height, sharedArea, width } from "../../layout/geometry.ts"
import type { SoleImage } from "../protocol.ts"
import type { Handle } from "./api.ts"
import type { LoadedPage } from "./file.ts"
import type { Matrix } from "./matrix.ts"
import { matrixOf, objectsOf, ObjectType } from "./objects.ts"
import { hasDrawnAnnotations, leavesNoMark } from "./render.ts"

/** PDFium's numbers for grey, RGB, their calibrated forms and ICC profiles. A JPEG decoder shows these rightly. */
const PLAIN_COLOUR_SPACES = new Set([1, 2, 4, 5, 7])
const JPEG_SIGNATURE = Buffer.from([0xff, 0xd8, 0xff])
/** The entries of an image's dictionary that change how its samples look, or whether they show. */
const SPECIAL =
  /\/(S?Mask|SMaskInData|OC|ColorTransform)\b|\/ImageMask(?!\s*false)|\/Decode\b(?!\s*\[(\s*0(\.0*)?\s+1(\.0*)?)+\s*\])|#/
const MAX_DICTIONARY_BYTES = 4000
/** Shorter data might be found elsewhere in the file by chance. */
const MIN_DATA_BYTES = 256
const MIN_SHARE_IN_VIEW = 0.99
const MAX_RECTANGLE_SEGMENTS = 5

/** The quarter turns clockwise by which an image is placed. Undefined if it is slanted or mirrored. */
const turnOf = ({ a, b, c, d }: Matrix): number | undefined => {
  if (b === 0 && c === 0 && a * d < 0) return a > 0 ? 0 : 2
  return a === 0 && d === 0 && b * c > 0 ? (b > 0 ? 1 : 3) : undefined
}

/** PDFium does not give an image's dictionary. Unless the file is encrypted, that stands just before the image's data. */
export const dictionaryOf = (file: Buffer, data: Uint8Array): string | undefined => {
  const at = data.length < MIN_DATA_BYTES ? -1 : file.indexOf(data)
  const before = at < 0 ? "" : file.toString("latin1", Math.max(0, at - MAX_DICTIONARY_BYTES), at)
  return /^.*\d\s+obj\b(.*)stream\s*$/s.exec(before)?.[1]
}

const isDrawnPlainly = ({ api, memory }: LoadedPage, image: Handle): boolean => {
  const clip = api.FPDFPageObj_GetClipPath(image)
  for (let path = api.FPDFClipPath_CountPaths(clip) - 1; path >= 0; path--)
    if (api.FPDFClipPath_CountPathSegments(clip, path) > MAX_RECTANGLE_SEGMENTS) return false
  for (let index = api.FPDFPageObj_CountMarks(image) - 1; index >= 0; index--) {
    const mark = api.FPDFPageObj_GetMark(image, index)
    if (memory.utf16(memory.sized((...out) => api.FPDFPageObjMark_GetName(mark, ...out))) === "OC") return false
  }
  return !api.FPDFPageObj_HasTransparency(image)
}

const isPlainJpeg = ({ api, memory, handle }: LoadedPage, image: Handle, data: Buffer): boolean =>
  data.subarray(0, JPEG_SIGNATURE.length).equals(JPEG_SIGNATURE) &&
  api.FPDFImageObj_GetImageMetadata(image, handle, memory.scratch) !== 0 &&
  PLAIN_COLOUR_SPACES.has(memory.integer(5))

export const soleImageOf = (page: LoadedPage): SoleImage | undefined => {
  const { api, memory } = page
  const objects = objectsOf(page)
  const image = objects.find((object) => !leavesNoMark(page, object))
  if (image?.type !== ObjectType.image || image.container.depth > 0 || hasDrawnAnnotations(page)) return undefined
  // What leaves no mark on paper, such as white text, does leave one on an image.
  if (objects.slice(image.order + 1).some((object) => !leavesNoMark(page, object, "anywhere"))) return undefined

  const [bounds, turn] = [image.bounds, turnOf(matrixOf(page, image))]
  if (turn === undefined || !(sharedArea(bounds, image.clip) > MIN_SHARE_IN_VIEW * area(bounds))) return undefined
  if (!isDrawnPlainly(page, image.handle)) return undefined
  const data = memory.bytes((...out) => api.FPDFImageObj_GetImageDataRaw(image.handle, ...out))
  if (!isPlainJpeg(page, image.handle, asBuffer(data))) return undefined
  const dictionary = dictionaryOf(page.bytes, data)
  if (dictionary === undefined || SPECIAL.test(dictionary)) return undefined

  api.FPDFImageObj_GetImagePixelSize(image.handle, memory.scratch, memory.scratch + 4)
  const [columns, rows] = [memory.integer(0), memory.integer(1)]
  const [across, down] = turn % 2 === 0 ? [width(bounds), height(bounds)] : [height(bounds), width(bounds)]
  return { jpeg: data, columns, rows, size: { width: across, height: down }, turn }
}
