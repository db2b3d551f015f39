/** Gathers boxes that stand side by side into rows. */
import { type Group, sorted } from "./collections.ts"
import { type Box, height, overlapY } from "./geometry.ts"

/** The share of the shorter box's height that two boxes on one row have in common; a superscript has more. */
const ROW_OVERLAP = 0.45

export const shareRow = (a: Box, b: Box): boolean => overlapY(a, b) >= ROW_OVERLAP * Math.min(height(a), height(b))

export const byLeft = (a: Box, b: Box): number => a.left - b.left

const byMiddle = (a: Box, b: Box): number => a.top + a.bottom - (b.top + b.bottom)

/** Rows from top to bottom, each from left to right. */
export function rowsOf<B extends Box>(boxes: ReadonlyArray<B>): Array<Group<B>> {
  const rows: Array<Group<B>> = []
  let row: Group<B> | undefined
  let anchor: B | undefined
  for (const box of sorted(boxes, byMiddle))
    if (row && anchor && shareRow(anchor, box)) {
      // The widest box speaks for the row, since superscripts and drop caps are narrow.
      if (box.right - box.left > anchor.right - anchor.left) anchor = box
      row.push(box)
    } else rows.push((row = [(anchor = box)]))
  return rows.map((each) => (each.length === 1 ? each : (sorted(each, byLeft) as Group<B>)))
}
