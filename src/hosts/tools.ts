/** The three tools that an agent gets, whatever its host. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { oneLine, redacted } from "../internal/text.ts"
import { type AskError, PdfTool } from "../PdfTool.ts"
import { type BrowseResult, type Content, REPLY_TOKENS } from "../pipeline/browse.ts"
import { readDefinition, searchDefinition, type ToolDefinition } from "../pipeline/definition.ts"
import type { SearchResult } from "../pipeline/search.ts"
import { asText, openTag } from "../request/framing.ts"
import { tokensOf } from "../request/tokens.ts"
import { AgentAccess, ALLOW_IN_SETTINGS } from "../sources/roots.ts"
import { atBoundary, type RefusalDetails, type ToolResult } from "./boundary.ts"

export type ToolName = "pdf" | "pdf_read" | "pdf_search"

export interface ToolOutput {
  /** For the model. */
  readonly content: ReadonlyArray<Content>
  /** For the program. */
  readonly details: ToolResult["details"] | BrowseResult["details"] | SearchResult | RefusalDetails
}

const searchOutput = (details: SearchResult): ToolOutput => {
  let tokens = 0
  const hits = details.hits
    .map(({ pdf, page, snippet }) => {
      const tag = openTag("pdf_hit", { file: redacted(pdf), page })
      return `${tag}${asText(oneLine(snippet))}</pdf_hit>`
    })
    .filter((hit) => (tokens += tokensOf(hit)) <= REPLY_TOKENS)
  const more = details.hits.length - hits.length
  const missing = [
    ...(details.omitted ?? []),
    ...(more > 0 ? [`${more} weaker hits are not shown (narrow the query, or give pages)`] : []),
  ]
  const text = [
    ...(hits.length === 0 ? ["No page matches. Try other words."] : hits),
    ...missing.map((phrase) => `<pdf_missing>${asText(oneLine(phrase))}</pdf_missing>`),
  ].join("\n")
  return { content: [{ type: "text", text }], details }
}

/** The tools to show now. `pdf` is among them only when a model can be called. */
export const toolDefinitions: Effect.Effect<ReadonlyArray<ToolDefinition<ToolName>>, never, PdfTool> = Effect.map(
  PdfTool.use((tool) => tool.definition),
  (pdf) => [...Option.toArray(pdf), readDefinition(), searchDefinition()],
)

/** `input` is whatever the model sent: the tool checks it. */
export const runTool = (
  name: ToolName,
  input: unknown,
  access: AgentAccess = { roots: [], howToAllow: ALLOW_IN_SETTINGS },
): Effect.Effect<ToolOutput, AskError, PdfTool> =>
  PdfTool.use((tool) => {
    const given = input as object
    const calls: Record<ToolName, () => Effect.Effect<ToolOutput, AskError>> = {
      pdf: () => tool.ask(given),
      pdf_read: () => tool.browse(given),
      pdf_search: () => Effect.map(tool.search(given), searchOutput),
    }
    return Effect.provideService(atBoundary(calls[name]()), AgentAccess, access)
  })
