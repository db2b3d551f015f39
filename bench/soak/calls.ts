/** Makes one planned call. */
import * as Effect from "effect/Effect"
import { getOrElse } from "effect/Result"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import * as PageRanges from "../../src/domain/pageRanges.ts"
import { type AskResult, PdfTool } from "../../src/index.ts"
import { pageCountOf } from "./documents.ts"
import { mark, type Plan, sheetMark, sheetsIn } from "./plan.ts"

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
  const mode = id % 2 === 0 ? "auto" : "extract"
  const pageCounts = files.map((file) => pageCountOf(file.id))
  const isFrom = (pdf: string, text: string): boolean => text.includes(mark("file", files[pdfs.indexOf(pdf)]?.id ?? -1))

  /** The server saw exactly the pages that coverage calls read. */
  const answered = ({ details: { text, coverage } }: AskResult, sound = true): Result => {
    const claimed = coverage.flatMap(({ read, pageCount }, slot) =>
      PageRanges.expand(
        getOrElse(PageRanges.parse(read), () => []),
        pageCount,
      ).map((page) => sheetMark(page, mark("file", files[slot]!.id))),
    )
    const isOwn = coverage.every(({ pdf, pageCount }, slot) => pdf === pdfs[slot] && pageCount === pageCounts[slot])
    return { text, sound: sound && isOwn && claimed.sort().join() === sheetsIn(text).sort().join() }
  }

  switch (kind) {
    case "native":
      return Effect.map(PdfTool.ask(ask), answered)
    case "extraction":
      return Effect.map(PdfTool.ask({ ...ask, mode: "extract" }), answered)
    case "cut":
      return Effect.map(PdfTool.ask({ ...ask, mode: "native", pages: "1" }), (result) =>
        answered(
          result,
          result.details.coverage.every(({ read }) => read === "1"),
        ),
      )
    case "all":
      return Effect.map(PdfTool.ask({ ...ask, mode: "extract", scope: "all" }), (result) =>
        answered(
          result,
          result.details.coverage.every(({ unread }) => unread === ""),
        ),
      )
    case "cite":
      return Effect.map(PdfTool.ask({ ...ask, mode, cite: true }), (result) => {
        const { citations = [] } = result.details
        return answered(
          result,
          citations.length > 0 && citations.every(({ pdf, quote, status }) => status === "found" && isFrom(pdf, quote)),
        )
      })
    case "extract":
      return Effect.map(PdfTool.extract(Schema.Struct({ seenMarks: Schema.String }), { ...ask, mode }), (result) =>
        answered(result, result.value.seenMarks.includes(mark("call", id))),
      )
    case "stream":
      return Effect.map(Stream.runCollect(PdfTool.stream({ ...ask, mode })), (events) => {
        const kept = events.slice(events.findLastIndex(({ _tag }) => _tag === "Restarted") + 1)
        const text = kept.map((event) => (event._tag === "Text" ? event.text : "")).join("")
        const last = events.at(-1)
        return last?._tag === "Result"
          ? answered(last.result, last.result.details.text === text)
          : { text, sound: false }
      })
    case "read":
      return Effect.map(PdfTool.read({ pdf: pdfs[0], images: id % 2 === 0 }), ({ pages }) => ({
        text: pages.map(({ markdown }) => markdown).join(),
        sound:
          pages.length === pageCounts[0] && pages.every(({ page, markdown }) => markdown.includes(`sheet ${page} of`)),
      }))
    case "search":
      return Effect.map(PdfTool.search({ pdfs, query: "ledger", limit: 100 }), ({ hits }) => ({
        text: hits.map(({ snippet }) => snippet).join(),
        sound: hits.every(({ pdf, page, snippet }) => isFrom(pdf, snippet) && snippet.includes(`sheet ${page} of`)),
      }))
  }
}
