/** Fills as a reader sees them: areas of colour, with an edge only where the colour changes. */
import type { Fill } from "../content.ts"
import type { Box } from "../geometry.ts"

/** In points: no one sees a gap this narrow between two fills. */
export const SEAM = 0.3
const WHITE = 0xffffff
/** How many earlier fills are searched for one that a fill repaints. */
const REPAINT_REACH = 12

export const encloses = (outer: Box, inner: Box, slack: number): boolean =>
  inner.left >= outer.left - slack &&
  inner.right <= outer.right + slack &&
  inner.top >= outer.top - slack &&
  inner.bottom <= outer.bottom + slack

const widens = (last: Fill, fill: Fill): boolean =>
  last.colour === fill.colour &&
  Math.abs(last.right - fill.left) < SEAM &&
  Math.abs(last.top - fill.top) < SEAM &&
  Math.abs(last.bottom - fill.bottom) < SEAM

/** Browsers shade a row cell by cell. Word processors shade a cell, and then each line of text in it again. */
export function shadesOf(fills: ReadonlyArray<Fill>): Array<Fill> {
  const shades: Array<Fill> = []
  for (const fill of fills) {
    if (fill.colour === WHITE) continue
    const last = shades.at(-1)
    const isRepainted = (under: Fill) => under.colour === fill.colour && encloses(under, fill, 1)
    if (last && widens(last, fill)) shades[shades.length - 1] = { ...last, right: fill.right }
    else if (!shades.slice(-REPAINT_REACH).some(isRepainted)) shades.push(fill)
  }
  return shades
}
