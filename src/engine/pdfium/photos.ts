/** Tells a photograph from other art by how it is stored, which needs no decoding. */
import { area, intersection } from "../../layout/geometry.ts"
import type { LoadedPage } from "./file.ts"
import { ObjectType, type PageObject } from "./objects.ts"

/** Shares of the page. A smaller image is a logo, and a larger one may be a scan or a slide, whatever it shows. */
const SHARE = { min: 0.03, max: 0.6 }
const PHOTO_FILTERS = new Set(["DCTDecode", "JPXDecode"])

export const isPhoto = (
  { api, memory, width, height }: LoadedPage,
  { type, handle, bounds, clip }: PageObject,
): boolean => {
  if (type !== ObjectType.image) return false
  const share = area(intersection(bounds, clip)) / (width * height)
  if (!(share >= SHARE.min && share <= SHARE.max)) return false
  const last = api.FPDFImageObj_GetImageFilterCount(handle) - 1
  return PHOTO_FILTERS.has(memory.utf8((...out) => api.FPDFImageObj_GetImageFilter(handle, last, ...out)))
}
