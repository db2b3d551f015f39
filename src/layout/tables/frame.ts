/** The columns and rules that the lines of a table are set in. */
import { share } from "../collections.ts"
import { floorsBetween, type Stroke } from "../ruling.ts"
import type { Column, PlacedLine } from "./columns.ts"

/** The share of the columns that a rule under a whole row runs beneath. */
const RULED_ROW = 0.7

export interface Frame {
  readonly columns: ReadonlyArray<Column>
  readonly floors: ReadonlyArray<Stroke>
}

export const underlies = (floor: Stroke, column: Column): boolean =>
  Math.min(floor.to, column.right) - Math.max(floor.from, column.left) > (column.right - column.left) / 2

export const spansAll = (floor: Stroke, columns: ReadonlyArray<Column>): boolean =>
  [columns[0], columns.at(-1)].every((column) => column && underlies(floor, column))

/** Whether rules between two lines run under the first column and most others. */
export function isRuledBetween(frame: Frame, above: PlacedLine, below: PlacedLine): boolean {
  const floors = floorsBetween(frame.floors, above, below)
  if (floors.length === 0) return false
  const ruled = frame.columns.map((column) => floors.some((floor) => underlies(floor, column)))
  return ruled[0] === true && share(ruled, Boolean) >= RULED_ROW
}
