/** The `search` command. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as PdfTool from "../../PdfTool.ts"
import { oneLine } from "../../internal/text.ts"
import { commonFlags, fileFlags, optional } from "./flags.ts"
import { print, printJson, tell } from "./output.ts"

export const search = Command.make(
  "search",
  {
    pdf: Argument.String("pdf").pipe(Argument.withDescription("A path or URL")),
    words: Argument.String("query").pipe(Argument.withDescription("What to look for"), Argument.variadic()),
    limit: optional(Flag.Int("limit"), "The most pages to list (default 10)"),
    ...fileFlags,
    ...commonFlags,
  },
  Effect.fnUntraced(function* ({ json, words, ...call }) {
    const result = yield* PdfTool.search({ ...call, query: words.join(" ") })
    if (json) return yield* printJson(result)
    for (const { page, snippet } of result.hits) yield* print(`page ${page}: ${oneLine(snippet)}`)
    if (result.hits.length === 0) yield* tell("No page matches.")
    for (const phrase of result.omitted ?? []) yield* tell(`Note: ${phrase}.`)
  }),
).pipe(
  Command.withDescription("List the pages that best match a query; needs no model"),
  Command.provide(({ config }) => PdfTool.layerWith(config ?? {})),
)
