import type { Box } from "../geometry.ts"
import type { Word } from "../word.ts"

/** A grid of cells. Every row has the same length, and a cell that spans others keeps its words in the first. */
export interface Table extends Box {
  readonly rows: ReadonlyArray<ReadonlyArray<Cell>>
}

export type Cell = ReadonlyArray<Word>
