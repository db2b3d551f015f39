/** Makes one planned call. */
import * as Effect from "effect/Effect"
import { PdfTool } from "../src/index.ts"
import { pageCountOf } from "./documents.ts"
import { mark, type Plan } from "./plan.ts"

export interface Result {
  /** All the text that came back. */
  readonly text: string
  /** Whether the rest, such as pages and coverage, is that of the call's files. */
  readonly sound: boolean
}

export interface Failure {
  readonly _tag: string
}

export const callFor = (plan: Plan, pdfs: ReadonlyArray<string>): Effect.Effect<Result, Failure, PdfTool.PdfTool> => {
  const { id, kind, model, files } = plan
  const ask = { pdfs, model, prompt: `How many crates of pears, for ${mark("call", id)}?` }
  switch (kind) {
    case "native":
    case "extraction":
      return Effect.map(PdfTool.ask({ ...ask, mode: kind === "native" ? "auto" : "extract" }), ({ details }) => ({
        text: details.text,
        sound: details.coverage.every(
          ({ pdf, pageCount }, slot) => pdf === pdfs[slot] && pageCount === pageCountOf(files[slot]!.id),
        ),
      }))
    case "read":
      return Effect.map(PdfTool.read({ pdf: pdfs[0], images: id % 2 === 0 }), ({ pages }) => ({
        text: pages.map(({ markdown }) => markdown).join(),
        sound:
          pages.length === pageCountOf(files[0]!.id) &&
          pages.every(({ page, markdown }) => markdown.includes(`sheet ${page} of`)),
      }))
  }
}
