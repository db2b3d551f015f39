/** The `search` command. */
import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import { relative } from "node:path"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { isWithin, resolveFrom } from "../../internal/paths.ts"
import { oneLine, redacted } from "../../internal/text.ts"
import * as PdfTool from "../../PdfTool.ts"
import type { SearchResult } from "../../pipeline/search.ts"
import { withSteadyMemory } from "../steadyMemory.ts"
import { optional, switchFlag } from "./flags.ts"
import { print, printJson, tell, tellOmitted } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { pdfCommand } from "./tool.ts"

const isPdfOrUrl = (word: string): boolean => /\.pdf$|^\w\w+:\/\//i.test(word)
const isFromAFolder = (word: string): boolean => /^(?:\.\.?|~)[/\\]/.test(word)
const isPathOrGlob = (word: string): boolean => /^\S*[/\\*]|^\.\.?$/.test(word)

/** Tells files from the words of the query. They come first, or else last as with grep. A word that may be either is refused. */
const splitArguments = Effect.fnUntraced(function* (
  given: ReadonlyArray<string>,
): Effect.fn.Return<{ pdfs: Array<string>; query: string }, InvalidArgument, FileSystem> {
  const fs = yield* FileSystem
  const exists = (word: string): Effect.Effect<boolean> =>
    word === "" ? Effect.succeed(false) : Effect.orElseSucceed(fs.exists(resolveFrom(".", word)), () => false)
  const [first, ...others] = given
  if (first === undefined) return { pdfs: [], query: "" }

  const queryIsFirst =
    others.some((word) => /\.pdf$|\w\/$/i.test(word) || isFromAFolder(word)) &&
    !isPdfOrUrl(first) &&
    !isPathOrGlob(first) &&
    first !== "-" &&
    !(yield* exists(first))
  const [pdfs, words]: [Array<string>, Array<string>] = queryIsFirst ? [[], [first]] : [[first], []]
  for (const [index, word] of others.entries()) {
    const beforeQuery = words.length === 0 && index < others.length - 1
    const isThere = (beforeQuery || queryIsFirst || /\w[/\\]/.test(word)) && (yield* exists(word))
    const isFile =
      /\.pdf$/i.test(word) ||
      isFromAFolder(word) ||
      (beforeQuery && (word === "-" || isPdfOrUrl(word) || /\*|\/$/.test(word)))
    if (isFile || (isThere && isPathOrGlob(word))) pdfs.push(word)
    else if (!isThere) words.push(word)
    else {
      const shown = oneLine(word)
      return yield* new InvalidArgument({
        problem: `${shown} may be a path or a word of the query (write ./${shown} for the path, or put the whole query in quotes)`,
      })
    }
  }
  return { pdfs, query: words.join(" ") }
})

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

export const search = pdfCommand(
  "search",
  "List the pages that match a query, in files or folders; needs no model",
  {
    words: Argument.String("pdf… query").pipe(
      Argument.withDescription("Files, folders, globs, URLs or - for stdin, and then what to look for"),
      Argument.variadic(),
    ),
    exact: switchFlag(
      "exact",
      "The query must be on the page word for word; the same as putting it in quotes that the shell keeps",
    ),
    files: switchFlag("files", "List every file that matches with its pages, in place of the best pages"),
    limit: optional(Flag.Int("limit"), "The most pages to list (default 10)"),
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
)
