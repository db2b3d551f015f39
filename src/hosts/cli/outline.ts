/** The `outline` command. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as PdfTool from "../../PdfTool.ts"
import { outlineLine } from "../../request/framing.ts"
import { fileFlags, json, onePdf, toolFlags } from "./flags.ts"
import { print, printJson, tell, tellOmitted } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { layerTool } from "./tool.ts"

export const outline = Command.make(
  "outline",
  { pdf: onePdf, ...fileFlags, ...toolFlags, json },
  Effect.fnUntraced(function* ({ json, ...call }) {
    const [pdf] = yield* withStdin([call.pdf])
    const result = yield* withProgressBar(PdfTool.outline({ ...call, pdf }))
    if (json) return yield* printJson(result)
    const lines = result.outline.map(outlineLine)
    yield* lines.length > 0 ? print(lines.join("\n")) : tell("No outline or headings were found.")
    yield* tellOmitted(result.omitted)
  }),
).pipe(
  Command.withDescription("Print a PDF's titles with their pages; needs no model"),
  Command.provide((flags) => layerTool(flags)),
)
