/** Finds the tables among a page's words and line art. */
import type { PageContent } from "../content.ts"
import type { Word } from "../word.ts"
import type { Table } from "./table.ts"

export type Art = Pick<PageContent, "width" | "height" | "rules" | "fills" | "drawings" | "images">

export function findTables(_words: ReadonlyArray<Word>, _art: Art): ReadonlyArray<Table> {
  return []
}
