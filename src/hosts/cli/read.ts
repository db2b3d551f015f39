/** The `read` command. */
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import { basename, join } from "node:path"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { base64 } from "../../internal/bytes.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import { oneLine, withoutSecrets } from "../../internal/text.ts"
import * as PdfTool from "../../PdfTool.ts"
import type { ReadResult } from "../../pipeline/read.ts"
import { onePdf, optional, switchFlag } from "./flags.ts"
import { OutputFailed, print, printJson, tell } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { pdfCommand } from "./tool.ts"

/** The files carry the PDF's name, so that several PDFs can share a folder. */
const fileStem = (reference: string): string =>
  basename(/^\w\w+:\/\//.test(reference) ? withoutSecrets(reference) : reference)
    .replace(/\.pdf\W*$/i, "")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60) || "pdf"

const writeImages = (
  given: string,
  reference: string,
  { pages, pageCount }: ReadResult,
  suffix: string,
): Effect.Effect<void, OutputFailed, FileSystem.FileSystem> => {
  const folder = resolveFrom(process.cwd(), given)
  return Effect.gen(function* () {
    const fs = yield* FileSystem.FileSystem
    yield* fs.makeDirectory(folder, { recursive: true })
    for (const { page, png } of pages) {
      if (png === undefined) continue
      const file = join(
        folder,
        `${fileStem(reference)}-page-${String(page).padStart(String(pageCount).length, "0")}${suffix}.png`,
      )
      yield* fs.writeFile(file, png)
      yield* tell(`Wrote ${file}`)
    }
    if (pages.every(({ picture, png }) => picture === "none" && !png))
      yield* tell("No page needs a picture, so none was written. For all, add --all-images.")
  }).pipe(Effect.mapError((error) => new OutputFailed({ problem: `--images ${folder}: ${fileProblem(error)}` })))
}

/** JSON has no bytes, so a picture is base64. */
const pagesJson = (result: ReadResult): object => ({
  ...result,
  pages: result.pages.map((page) => ({ ...page, png: page.png && base64(page.png) })),
})

const comment = (phrases: ReadonlyArray<string>): string =>
  `<!-- ${oneLine(phrases.join("; ")).replace(/--+(?=!?>)/g, "–")} -->`

const pictureNotes = { required: ["must be read from its picture"], figure: ["has more in its picture"], none: [] }

/** Markdown, with a comment before each page that says which it is and what the text lacks. */
const pagesText = ({ pages, omitted }: ReadResult): string =>
  [
    ...pages.flatMap(({ page, label, picture, markdown, ocr, omitted: lacking = [] }) => [
      comment([
        `page ${page}${label === String(page) ? "" : `, printed as ${label}`}`,
        ...(ocr ? ["read by OCR, which can misread characters"] : []),
        ...(ocr && picture === "required" ? [] : pictureNotes[picture]),
        ...lacking,
      ]),
      markdown,
    ]),
    omitted === undefined ? "" : comment(omitted),
  ]
    .filter((block) => block !== "")
    .join("\n\n")

export const read = pdfCommand(
  "read",
  "Print a PDF as Markdown; needs no model",
  {
    pdf: onePdf,
    images: optional(
      Flag.String("images").pipe(Flag.withMetavar("DIR")),
      "Write a PNG here for each page that needs one",
    ),
    allImages: switchFlag("all-images", "With --images, picture every page"),
    region: optional(
      Flag.String("region").pipe(Flag.withMetavar("L,T,R,B")),
      "With --images, picture only this part of each page, in shares of it: 0.5,0,1,0.5 is the top right quarter",
    ),
    pixels: optional(Flag.Int("pixels"), "Pixels for each picture (default 860000)"),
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
)
