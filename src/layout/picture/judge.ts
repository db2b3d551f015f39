/** Decides whether a page's text stands for the page, or a picture must go with it. */
import type { PictureNeed } from "../../engine/model.ts"
import type { PageContent } from "../content.ts"
import type { Box } from "../geometry.ts"

const LITTLE_TEXT = 200

export const judgePicture = (content: PageContent, _tables: ReadonlyArray<Box>): PictureNeed => {
  const hasArt = content.images.length + content.drawings.length > 0
  if (content.glyphs.length >= LITTLE_TEXT) return hasArt ? "figure" : "none"
  if (hasArt) return "required"
  return content.glyphs.length > 0 ? "figure" : "none"
}
