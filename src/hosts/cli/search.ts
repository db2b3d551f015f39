/** The `search` command. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { oneLine } from "../../internal/text.ts"
import * as PdfTool from "../../PdfTool.ts"
import { fileFlags, json, optional, toolFlags } from "./flags.ts"
import { print, printJson, tell } from "./output.ts"
import { splitArguments } from "./searchArguments.ts"
import { layerTool } from "./tool.ts"

export const search = Command.make(
  "search",
  {
    words: Argument.String("pdf… query").pipe(
      Argument.withDescription("Paths or URLs, and then what to look for"),
      Argument.variadic(),
    ),
    limit: optional(Flag.Int("limit"), "The most pages to list (default 10)"),
    ...fileFlags,
    ...toolFlags,
    json,
  },
  Effect.fnUntraced(function* ({ json, words, ...call }) {
    const { pdfs, query } = yield* splitArguments(words)
    const result = yield* PdfTool.search({ ...call, pdfs, query })
    if (json) return yield* printJson(result)
    for (const { pdf, page, snippet } of result.hits)
      yield* print(`${pdfs.length > 1 ? `${oneLine(pdf)}, ` : ""}page ${page}: ${oneLine(snippet)}`)
    if (result.hits.length === 0) yield* tell("No page matches.")
    for (const phrase of result.omitted ?? []) yield* tell(`Note: ${phrase}.`)
  }),
).pipe(
  Command.withDescription("List the pages that best match a query; needs no model"),
  Command.provide((flags) => layerTool(flags)),
)
