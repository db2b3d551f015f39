/** The three tools that an agent gets, whatever its host. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { decoderOf, SEARCH, type SearchArguments } from "../domain/arguments.ts"
import { QueryRequired } from "../domain/inputErrors.ts"
import { type AskError, PdfTool } from "../PdfTool.ts"
import type { BrowseResult, Content } from "../pipeline/browse.ts"
import { readDefinition, searchDefinition, type ToolDefinition } from "../pipeline/definition.ts"
import { listReply, searchReply } from "../pipeline/replies.ts"
import type { SearchResult } from "../pipeline/search.ts"
import { expand } from "../sources/listing.ts"
import { AgentAccess, ALLOW_IN_SETTINGS } from "../sources/roots.ts"
import { atBoundary, type ToolResult } from "./boundary.ts"

export type ToolName = "pdf" | "pdf_read" | "pdf_search"

export interface ToolOutput {
  /** For the model. */
  readonly content: ReadonlyArray<Content>
  /** For the program. */
  readonly details:
    | ToolResult["details"]
    | BrowseResult["details"]
    | SearchResult
    | { readonly pdfs: ReadonlyArray<string> }
}

const textOutput = (text: string, details: ToolOutput["details"]): ToolOutput => ({
  content: [{ type: "text", text }],
  details,
})

/** With no query, a folder or glob is listed. That is how an agent finds out which PDFs there are. */
const listFiles = Effect.fnUntraced(function* (
  tool: PdfTool["Service"],
  input: SearchArguments,
  workspace: string | undefined,
) {
  const { pdf, pdfs } = yield* decoderOf(SEARCH)(input)
  const references = [pdf, pdfs].flat().filter((reference) => typeof reference === "string")
  const listings = yield* Effect.forEach(references, (reference) => expand(tool.locate, reference))
  if (listings.every(Option.isNone)) return yield* new QueryRequired()
  const listed = yield* Stream.runCollect(Stream.flatten(Stream.fromIterable(listings.flatMap(Option.toArray))))
  const paths = [...new Set(listed.flatMap(({ path, error }) => (error ? [] : path)))]
  const omitted = [...new Set(listed.flatMap(({ error }) => error?.message ?? []))]
  return textOutput(listReply(paths, omitted, workspace), { pdfs: paths })
})

const search = Effect.fnUntraced(function* (tool: PdfTool["Service"], input: SearchArguments) {
  const workspace = Option.getOrUndefined(yield* Effect.option(tool.locate(".")))?.pdf
  return yield* tool.search(input).pipe(
    Effect.map((result) => textOutput(searchReply(result, workspace), result)),
    Effect.catchTag("QueryRequired", () => listFiles(tool, input, workspace)),
  )
})

/** The tools to show now. `pdf` is among them only when a model can be called. */
export const toolDefinitions: Effect.Effect<ReadonlyArray<ToolDefinition<ToolName>>, never, PdfTool> = Effect.map(
  PdfTool.use((tool) => tool.definition),
  (pdf) => [...Option.toArray(pdf), readDefinition(), searchDefinition()],
)

const TOOLS: Record<ToolName, (tool: PdfTool["Service"], input: object) => Effect.Effect<ToolOutput, AskError>> = {
  pdf: (tool, input) => tool.ask(input),
  pdf_read: (tool, input) => tool.browse(input),
  pdf_search: search,
}

/** `input` is whatever the model sent: the tool checks it. */
export const runTool = (
  name: ToolName,
  input: unknown,
  access: AgentAccess = { roots: [], howToAllow: ALLOW_IN_SETTINGS },
): Effect.Effect<ToolOutput, AskError, PdfTool> =>
  PdfTool.use((tool) => TOOLS[name](tool, input as object)).pipe(atBoundary, Effect.provideService(AgentAccess, access))
