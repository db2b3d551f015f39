/** Gathers boxes that stand side by side into rows. */
import { type Box, height, middleY, overlapY } from "./geometry.ts"

/** The share of the shorter box's height that two boxes on one row have in common; a superscript has more. */
const ROW_OVERLAP = 0.45

export const shareRow = (a: Box, b: Box): boolean => overlapY(a, b) >= ROW_OVERLAP * Math.min(height(a), height(b))

export const byLeft = (a: Box, b: Box): number => a.left - b.left

/** Rows from top to bottom, each from left to right. */
export const rowsOf = <B extends Box>(boxes: ReadonlyArray<B>): Array<Array<B>> => {
  const rows: Array<Array<B>> = []
  let row: Array<B> = []
  let anchor: B | undefined
  for (const box of boxes.toSorted((a, b) => middleY(a) - middleY(b))) {
    if (anchor === undefined || !shareRow(anchor, box)) {
      rows.push((row = []))
      anchor = box
    } else if (box.right - box.left > anchor.right - anchor.left) {
      // The widest box speaks for the row, since superscripts and drop caps are narrow.
      anchor = box
    }
    row.push(box)
  }
  for (const each of rows) each.sort(byLeft)
  return rows
}
