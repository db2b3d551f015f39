import type { TextStyle } from "./content.ts"
import type { Box } from "./geometry.ts"

/** A run of glyphs with no space in it, or one form value, turned so that its line runs across the page. */
export interface Word extends Box {
  readonly text: string
  readonly style: TextStyle
}
