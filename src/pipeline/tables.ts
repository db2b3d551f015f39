/** `tables`: a PDF's tables as rows of cells, with no model. */
import * as Effect from "effect/Effect"
import type { TablesArguments } from "../domain/arguments.ts"
import { type Table, tablesOf } from "../domain/tables.ts"
import { Extract } from "../stages/Extract.ts"
import { type OpenError, openGiven, type Step } from "./open.ts"
import { lackingIn } from "./read.ts"

export interface TablesResult {
  readonly tables: ReadonlyArray<Table>
  /** Where a table may have been missed or misread. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

export const tables: (given: TablesArguments) => Step<TablesResult, OpenError> = Effect.fnUntraced(function* (given) {
  const pdf = yield* openGiven(given)
  const pages = yield* Extract.use((extract) => extract.pages(pdf, pdf.wanted))
  const omitted = lackingIn({ pdf, pages })
  return { tables: tablesOf(pages), ...(omitted.length > 0 && { omitted }) }
})
