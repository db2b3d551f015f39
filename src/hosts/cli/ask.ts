/** The `ask` command. */
import * as Argument from "effect/cli/Argument"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { AskArguments } from "../../domain/arguments.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import * as PdfTool from "../../PdfTool.ts"
import { PASSAGES_MODEL } from "../../providers/catalogue.ts"
import { atBoundary } from "../boundary.ts"
import { askFlags, switchFlag } from "./flags.ts"
import { nothingConfigured } from "./models.ts"
import { namingFlags } from "./namingFlags.ts"
import { print, type Printing, printJson, tell, write } from "./output.ts"
import { showProgress, withBar, withProgressBar } from "./progressBar.ts"
import { readSchemaFile } from "./schemaFile.ts"
import { withStdin } from "./stdin.ts"
import { pdfCommand } from "./tool.ts"

const answerLive = (call: AskArguments, json: boolean) =>
  withBar((bar) => {
    const show = showProgress(bar, true)
    let isInLine = false
    return Stream.runForEach(PdfTool.stream(call), (event): Printing => {
      if (json) return print(JSON.stringify(event))
      const endLine = isInLine && event._tag === "AttemptFailed" ? write("\n") : Effect.void
      isInLine = event._tag === "Text"
      if (event._tag === "Text") return Effect.andThen(bar.clear, write(event.text))
      if (event._tag === "Restarted")
        return Effect.andThen(bar.clear, print("[That answer broke off. It starts afresh.]"))
      return event._tag === "Result" ? Effect.andThen(bar.clear, print("")) : Effect.andThen(endLine, show(event))
    })
  })

/** Stdout holds only the value. Quotes and the note on what was left out go to stderr. */
const answerTyped = Effect.fnUntraced(function* (call: AskArguments, file: string, json: boolean) {
  const { schemaFromJson } = yield* Effect.promise(() => import("../../request/jsonSchema.ts"))
  const schema = yield* Effect.flatMap(readSchemaFile(file), schemaFromJson)
  const result = yield* withProgressBar(PdfTool.extract(schema, call), { asks: true })
  yield* printJson(json ? result : result.value)
  if (json) return
  const { citations = [], closingLine } = result.details
  for (const { path, page, quote } of citations) yield* tell(`${path ?? "Quoted"}, page ${page}: "${quote}"`)
  if (closingLine !== undefined) yield* tell(namingFlags(closingLine))
})

const answerWhole = Effect.fnUntraced(function* (call: AskArguments, json: boolean) {
  const result = yield* withProgressBar(PdfTool.ask(call), { asks: true })
  yield* json ? printJson(result) : print(result.details.text)
})

export const ask = pdfCommand(
  "ask",
  "Answer a prompt about PDFs",
  {
    pdfs: Argument.String("pdf").pipe(
      Argument.withDescription("Up to 10 paths or URLs; - is stdin"),
      Argument.variadic(),
    ),
    ...askFlags,
    stream: switchFlag(
      "stream",
      "Print the answer as it is written, even into a pipe; with --json, one event a line. Not with --schema",
    ),
  },
  Effect.fnUntraced(function* ({ json, stream, schema, ...given }) {
    if (stream && schema !== undefined)
      return yield* new InvalidArgument({
        problem: "--stream cannot go with --schema, since part of a JSON value cannot be used",
      })
    const plan = yield* PdfTool.models(given.model || undefined)
    const keyless = nothingConfigured(plan) && schema === undefined
    const skipped = plan.source === "pdfModel" ? [] : plan.passedOver.filter(({ source }) => source === "pdfModel")
    for (const { model, why } of skipped) yield* tell(`Passed over ${model}: ${why}`)
    if (keyless) yield* tell(`No model is configured, so ${PASSAGES_MODEL} quotes the PDF. See: effect-pdf models`)

    const call = { ...given, pdfs: yield* withStdin(given.pdfs), ...(keyless && { model: PASSAGES_MODEL }) }
    // What is in a pipe cannot be taken back, so a script would get a failed attempt's text as part of the answer.
    const live = stream || (process.stdout.isTTY === true && !json)
    return yield* Effect.gen(function* () {
      yield* schema !== undefined ? answerTyped(call, schema, json) : (live ? answerLive : answerWhole)(call, json)
    }).pipe(
      Effect.tapErrorTag("PdfNotFound", () =>
        call.prompt === undefined && call.pdfs.length > 1
          ? tell("If one argument is the prompt, put -p before it.")
          : Effect.void,
      ),
      // A script gets the object that the Promise API would return, and still a failing exit code.
      Effect.tapError((error) =>
        Effect.ignore(
          json && !live && error._tag !== "OutputFailed"
            ? Effect.flatMap(atBoundary(Effect.fail(error)), printJson)
            : Effect.void,
        ),
      ),
    )
  }),
)
