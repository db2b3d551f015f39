/** The `search` command. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { relative } from "node:path"
import { isWithin } from "../../internal/paths.ts"
import { oneLine, redacted } from "../../internal/text.ts"
import * as PdfTool from "../../PdfTool.ts"
import type { SearchResult } from "../../pipeline/search.ts"
import { withSteadyMemory } from "../steadyMemory.ts"
import { fileFlags, json, optional, toggle, toolFlags } from "./flags.ts"
import { print, printJson, tell, tellOmitted } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { splitArguments } from "./searchArguments.ts"
import { withStdin } from "./stdin.ts"
import { layerTool } from "./tool.ts"

const shortPath = (pdf: string): string =>
  redacted(!/^\w\w+:/.test(pdf) && isWithin(process.cwd(), pdf) ? relative(process.cwd(), pdf) : pdf)

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`

const hitLines = ({ hits }: SearchResult, named: boolean): Array<string> =>
  hits.map(
    ({ pdf, page, snippet, ocr }) =>
      `${named ? `${shortPath(pdf)}, ` : ""}page ${page}${ocr ? " (OCR)" : ""}: ${oneLine(snippet)}`,
  )

const fileLines = ({ files }: SearchResult): Array<string> =>
  files.map(({ pdf, pages }) => `${shortPath(pdf)}: pages ${pages}`)

export const search = Command.make(
  "search",
  {
    words: Argument.String("pdf… query").pipe(
      Argument.withDescription("Files, folders, globs, URLs or - for stdin, and then what to look for"),
      Argument.variadic(),
    ),
    exact: toggle(
      "exact",
      "The query must be on the page word for word; the same as putting it in quotes that the shell keeps",
    ),
    files: toggle("files", "List every file that matches with its pages, in place of the best pages"),
    limit: optional(Flag.Int("limit"), "The most pages to list (default 10)"),
    ...fileFlags,
    ...toolFlags,
    json,
  },
  Effect.fnUntraced(function* ({ json, words, exact, files, ...call }) {
    const given = yield* splitArguments(words)
    const query = exact && given.query !== "" ? `"${given.query.replace(/["“”]/g, "")}"` : given.query
    const pdfs = yield* withStdin(given.pdfs)
    const result = yield* withProgressBar(withSteadyMemory(PdfTool.search({ ...call, pdfs, query })))
    if (json) return yield* printJson(result)

    const { total, hits, searched } = result
    const named = given.pdfs.length > 1 || !/^[^*]*\.pdf$|^-$|^\w\w+:/i.test(given.pdfs[0] ?? "") || searched > 1
    const among = searched > 1 ? ` in ${result.files.length} of ${searched} files` : ""
    const more = !files && total > hits.length ? " For all of them, add --files." : ""
    if (total > 0) yield* print((files ? fileLines(result) : hitLines(result, named)).join("\n"))
    if (total === 0) yield* tell(searched > 0 ? "No page matches." : "No file could be searched.")
    else if (among || more) yield* tell(`Found on ${counted(total, "page")}${among}.${more}`)
    yield* tellOmitted(result.omitted)
  }),
).pipe(
  Command.withDescription("List the pages that match a query, in files or folders; needs no model"),
  Command.provide((flags) => layerTool(flags)),
)
