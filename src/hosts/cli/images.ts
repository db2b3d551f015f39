/** Writes the pictures that `read --images` asks for. */
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Schema from "effect/Schema"
import { basename, join } from "node:path"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import { withoutSecrets } from "../../internal/text.ts"
import type { ReadResult } from "../../pipeline/read.ts"
import { tell } from "./output.ts"

export class ImagesNotWritten extends Schema.TaggedError<ImagesNotWritten>()("ImagesNotWritten", {
  folder: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `Pictures cannot be written to ${this.folder}: ${this.problem}. Give --images a folder that you can write to.`
  }
}

/** The files carry the PDF's name, so that several PDFs can share a folder. */
const stemOf = (reference: string): string =>
  basename(/^\w\w+:\/\//.test(reference) ? withoutSecrets(reference) : reference)
    .replace(/\.pdf\W*$/i, "")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60) || "pdf"

export const writeImages = (
  given: string,
  reference: string,
  { pages, pageCount }: ReadResult,
  suffix: string,
): Effect.Effect<void, ImagesNotWritten, FileSystem.FileSystem> => {
  const folder = resolveFrom(process.cwd(), given)
  return Effect.gen(function* () {
    const fs = yield* FileSystem.FileSystem
    yield* fs.makeDirectory(folder, { recursive: true })
    for (const { page, png } of pages) {
      if (png === undefined) continue
      const file = join(
        folder,
        `${stemOf(reference)}-page-${String(page).padStart(String(pageCount).length, "0")}${suffix}.png`,
      )
      yield* fs.writeFile(file, png)
      yield* tell(`Wrote ${file}`)
    }
    if (pages.every(({ picture, png }) => picture === "none" && !png))
      yield* tell("No page needs a picture, so none was written. For all, add --all-images.")
  }).pipe(Effect.mapError((error) => new ImagesNotWritten({ folder, problem: fileProblem(error) })))
}
