/** What the executable prints. Results go to stdout, and all else to stderr. */
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { base64 } from "../../internal/bytes.ts"
import type { ReadResult } from "../../pipeline/read.ts"
import { oneLine, printable } from "../../internal/text.ts"

export const print = (text: string): Effect.Effect<void> => Console.log(printable(text))
/** Without a line break after it. */
export const write = (text: string): Effect.Effect<void> =>
  Effect.sync(() => void process.stdout.write(printable(text)))
export const tell = (text: string): Effect.Effect<void> => Console.error(oneLine(text))

export const printJson = (value: unknown): Effect.Effect<void> => print(JSON.stringify(value, null, 2))

/** JSON has no bytes, so a picture is base64. */
export const pagesJson = (result: ReadResult): object => ({
  ...result,
  pages: result.pages.map((page) => ({ ...page, png: page.png && base64(page.png) })),
})

const comment = (phrases: ReadonlyArray<string>): string =>
  `<!-- ${oneLine(phrases.join("; ")).replace(/--+(?=!?>)/g, "–")} -->`

const pictureNotes = { required: ["must be read from its picture"], figure: ["has more in its picture"], none: [] }

/** Markdown, with a comment before each page that says which it is and what the text lacks. */
export const pagesText = ({ pages, omitted }: ReadResult): string =>
  [
    ...pages.flatMap(({ page, label, picture, markdown, omitted: lacking = [] }) => [
      comment([
        `page ${page}${label === String(page) ? "" : `, printed as ${label}`}`,
        ...pictureNotes[picture],
        ...lacking,
      ]),
      markdown,
    ]),
    omitted === undefined ? "" : comment(omitted),
  ]
    .filter((block) => block !== "")
    .join("\n\n")
