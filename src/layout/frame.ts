/** Turns a page so that text of a given direction runs from left to right. */
import type { PageContent } from "./content.ts"
import type { Box } from "./geometry.ts"
import { movedWord, type Turn } from "./word.ts"

export type Size = Pick<PageContent, "width" | "height">

/** With no page to stay on, a box turns about the origin. */
const NO_PAGE: Size = { width: 0, height: 0 }

/** Where a box lands when the page is turned back by `turn`. */
export const upright = (box: Box, turn: Turn, { width, height }: Size = NO_PAGE): Box => {
  if (turn === 0) return box
  if (turn === 1) return { left: box.top, top: width - box.right, right: box.bottom, bottom: width - box.left }
  if (turn === 3) return { left: height - box.bottom, top: box.left, right: height - box.top, bottom: box.right }
  return { left: width - box.right, top: height - box.bottom, right: width - box.left, bottom: height - box.top }
}

const uprightSize = (size: Size, turn: Turn): Size =>
  turn % 2 === 0 ? { width: size.width, height: size.height } : { width: size.height, height: size.width }

const OPPOSITE = [0, 3, 2, 1] as const

/** The inverse of `upright`: where an upright box is on the page as shown. */
export const asShown = (box: Box, turn: Turn, page: Size = NO_PAGE): Box =>
  turn === 0 ? box : upright(box, OPPOSITE[turn], uprightSize(page, turn))

export const withBoxesMoved = (page: PageContent, move: (box: Box) => Box): PageContent => {
  const all = <B extends Box>(boxes: ReadonlyArray<B>): Array<B> => boxes.map((box) => ({ ...box, ...move(box) }))
  return {
    ...page,
    words: page.words.map((word) => movedWord(word, move(word))),
    rules: all(page.rules),
    fills: all(page.fills),
    drawings: all(page.drawings),
    images: all(page.images),
    links: all(page.links),
    fields: all(page.fields),
    comments: all(page.comments).map((comment) => ({ ...comment, marks: all(comment.marks) })),
  }
}

/** The whole page, turned back by `turn`. Styles keep the turn that they have on the page as shown. */
export const uprightPage = (page: PageContent, turn: Turn): PageContent =>
  turn === 0 ? page : { ...withBoxesMoved(page, (box) => upright(box, turn, page)), ...uprightSize(page, turn) }
