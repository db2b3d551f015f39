/** Turns a page so that text of a given direction runs from left to right. */
import type { PageContent, Turn } from "./content.ts"
import type { Box } from "./geometry.ts"

type Size = Pick<PageContent, "width" | "height">

/** Where a box lands when the page is turned back by `turn`. */
export const upright = (box: Box, turn: Turn, { width, height }: Size): Box => {
  switch (turn) {
    case 0:
      return box
    case 1:
      return { left: box.top, top: width - box.right, right: box.bottom, bottom: width - box.left }
    case 2:
      return { left: width - box.right, top: height - box.bottom, right: width - box.left, bottom: height - box.top }
    case 3:
      return { left: height - box.bottom, top: box.left, right: height - box.top, bottom: box.right }
  }
}

const uprightSize = (size: Size, turn: Turn): Size =>
  turn % 2 === 0 ? { width: size.width, height: size.height } : { width: size.height, height: size.width }

const OPPOSITE = [0, 3, 2, 1] as const

/** The inverse of `upright`: where an upright box is on the page as shown. */
export const asShown = (box: Box, turn: Turn, page: Size): Box => upright(box, OPPOSITE[turn], uprightSize(page, turn))

const allUpright = <B extends Box>(boxes: ReadonlyArray<B>, turn: Turn, page: Size): ReadonlyArray<B> =>
  turn === 0 ? boxes : boxes.map((box) => ({ ...box, ...upright(box, turn, page) }))

/** The whole page, turned back by `turn`. Styles keep the turn that they have on the page as shown. */
export const uprightPage = (page: PageContent, turn: Turn): PageContent => ({
  ...page,
  ...uprightSize(page, turn),
  glyphs: allUpright(page.glyphs, turn, page),
  rules: allUpright(page.rules, turn, page),
  fills: allUpright(page.fills, turn, page),
  drawings: allUpright(page.drawings, turn, page),
  images: allUpright(page.images, turn, page),
  links: allUpright(page.links, turn, page),
  fields: allUpright(page.fields, turn, page),
  comments: allUpright(page.comments, turn, page).map((comment) => ({
    ...comment,
    marks: allUpright(comment.marks, turn, page),
  })),
})
