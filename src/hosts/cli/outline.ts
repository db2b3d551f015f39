/** The `outline` command. */
import * as Effect from "effect/Effect"
import * as PdfTool from "../../PdfTool.ts"
import { outlineLine } from "../../request/framing.ts"
import { onePdf } from "./flags.ts"
import { print, printJson, tell, tellOmitted } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { pdfCommand } from "./tool.ts"

export const outline = pdfCommand(
  "outline",
  "Print a PDF's titles with their pages; needs no model",
  { pdf: onePdf },
  Effect.fnUntraced(function* ({ json, ...call }) {
    const [pdf] = yield* withStdin([call.pdf])
    const result = yield* withProgressBar(PdfTool.outline({ ...call, pdf }))
    if (json) return yield* printJson(result)
    const lines = result.outline.map(outlineLine)
    yield* lines.length > 0 ? print(lines.join("\n")) : tell("No outline or headings were found.")
    yield* tellOmitted(result.omitted)
  }),
)
