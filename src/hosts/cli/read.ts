/** The `read` command. */
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import * as PdfTool from "../../PdfTool.ts"
import { fileFlags, json, onePdf, optional, toggle, toolFlags } from "./flags.ts"
import { writeImages } from "./images.ts"
import { pagesJson, pagesText, print, printJson } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { layerTool } from "./tool.ts"

export const read = Command.make(
  "read",
  {
    pdf: onePdf,
    images: optional(
      Flag.String("images").pipe(Flag.withMetavar("DIR")),
      "Write a PNG here for each page that needs one",
    ),
    allImages: toggle("all-images", "With --images, picture every page"),
    region: optional(
      Flag.String("region").pipe(Flag.withMetavar("L,T,R,B")),
      "With --images, picture only this part of each page, in shares of it: 0.5,0,1,0.5 is the top right quarter",
    ),
    pixels: optional(Flag.Int("pixels"), "Pixels for each picture (default 860000)"),
    ...fileFlags,
    ...toolFlags,
    json,
  },
  Effect.fnUntraced(function* ({ pdf, json, images: folder, allImages, region, ...call }) {
    if ((allImages || region !== undefined) && folder === undefined && !json) {
      return yield* new InvalidArgument({
        problem: `--${allImages ? "all-images" : "region"} needs --images and a folder to write to`,
      })
    }
    const images = allImages ? "all" : folder !== undefined
    const result = yield* withProgressBar(PdfTool.read({ ...call, pdf: (yield* withStdin([pdf]))[0], images, region }))
    if (folder !== undefined) yield* writeImages(folder, pdf, result, region === undefined ? "" : "-region")
    yield* json ? printJson(pagesJson(result)) : print(pagesText(result))
  }),
).pipe(
  Command.withDescription("Print a PDF as Markdown; needs no model"),
  Command.provide((flags) => layerTool(flags)),
)
