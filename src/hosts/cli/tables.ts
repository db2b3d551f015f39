/** The `tables` command. */
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import type { Table } from "../../domain/tables.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import * as PdfTool from "../../PdfTool.ts"
import { onePdf, optional } from "./flags.ts"
import { OutputFailed, printJson, tell, tellOmitted, writeStdout } from "./output.ts"
import { withProgressBar } from "./progressBar.ts"
import { withStdin } from "./stdin.ts"
import { pdfCommand } from "./tool.ts"

const tableSummary = ({ pages, caption, header, rows, unsure }: Table, number: number): string =>
  [
    `Table ${number}: ${/\D/.test(pages) ? "pages" : "page"} ${pages}, ${rows.length} by ${header.length}`,
    ...(caption === "" ? [] : [caption]),
    ...(unsure ? ["figures may be in the wrong row or column, so check it against the page"] : []),
  ].join("; ")

const writeCsv = Effect.fnUntraced(function* (tables: ReadonlyArray<Table>, out: string | undefined) {
  const { BYTE_ORDER_MARK, toCsv } = yield* Effect.promise(() => import("./csv.ts"))
  const csv = tables.map(({ header, rows }) => toCsv([header, ...rows])).join("\r\n")
  // The mark trips some scripts, so it is added only where Excel would misread the text without it.
  const text = /\P{ASCII}/u.test(csv) ? BYTE_ORDER_MARK + csv : csv
  if (out === undefined) return yield* writeStdout(text)
  yield* Effect.mapError(
    (yield* FileSystem).writeFileString(resolveFrom(".", out), text),
    (error) => new OutputFailed({ problem: `${out}: ${fileProblem(error)}` }),
  )
})

export const tables = pdfCommand(
  "tables",
  "Write a PDF's tables as CSV, joined across pages; needs no model",
  {
    pdf: onePdf,
    table: optional(Flag.Int("table").pipe(Flag.withMetavar("N")), "Only this table, counted from 1"),
    out: optional(Flag.String("out").pipe(Flag.withMetavar("FILE")), "A .csv file to write (default stdout)"),
  },
  Effect.fnUntraced(function* ({ json, table, out, ...call }) {
    // Any other name may be a slip that would overwrite the PDF.
    if (out !== undefined && (json || !/\.csv$/i.test(out))) {
      return yield* new InvalidArgument({ problem: "--out must name a .csv file, and cannot go with --json" })
    }
    const [pdf] = yield* withStdin([call.pdf])
    const result = yield* withProgressBar(PdfTool.tables({ ...call, pdf }))
    const chosen = result.tables.filter((_, index) => table === undefined || table === index + 1)
    if (table !== undefined && chosen.length === 0) {
      return yield* new InvalidArgument({
        problem: `there is no --table ${table}, as these pages have ${result.tables.length}`,
      })
    }
    if (json) return yield* printJson({ ...result, tables: chosen })
    yield* chosen.length > 0 ? writeCsv(chosen, out) : tell("No table was found, so nothing was written.")
    for (const [index, each] of chosen.entries()) yield* tell(tableSummary(each, table ?? index + 1))
    if (chosen.length > 1) yield* tell("An empty row parts them. For one alone, add --table and its number.")
    yield* tellOmitted(result.omitted)
  }),
)
