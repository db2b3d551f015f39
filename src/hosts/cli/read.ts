/** The `read` command. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as PdfTool from "../../PdfTool.ts"
import { fileFlags, json, optional, toolFlags } from "./flags.ts"
import { writeImages } from "./images.ts"
import { pagesJson, pagesText, print, printJson } from "./output.ts"
import { layerTool } from "./tool.ts"

export const read = Command.make(
  "read",
  {
    pdf: Argument.String("pdf").pipe(Argument.withDescription("A path or URL")),
    images: optional(
      Flag.String("images").pipe(Flag.withMetavar("DIR")),
      "Write a PNG here for each page that needs one",
    ),
    pixels: optional(Flag.Int("pixels"), "Pixels for each picture (default 860000)"),
    ...fileFlags,
    ...toolFlags,
    json,
  },
  Effect.fnUntraced(function* ({ json, images, ...call }) {
    const result = yield* PdfTool.read({ ...call, images: images !== undefined })
    if (images !== undefined) yield* writeImages(images, call.pdf, result)
    yield* json ? printJson(pagesJson(result)) : print(pagesText(result))
  }),
).pipe(
  Command.withDescription("Print a PDF as Markdown; needs no model"),
  Command.provide((flags) => layerTool(flags)),
)
