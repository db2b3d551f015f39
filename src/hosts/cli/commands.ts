/** The executable's commands and flags. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as PdfTool from "../../PdfTool.ts"
import { Progress } from "../../Progress.ts"
import { PASSAGES_MODEL } from "../../providers/catalogue.ts"
import type { ModelPlan } from "../../stages/Models.ts"
import { atBoundary } from "../boundary.ts"
import { writeImages } from "./images.ts"
import { pagesJson, pagesText, planText, print, printJson, summarisePlan, tell, tellProgress } from "./output.ts"

const optional = <A>(flag: Flag.Flag<A>, description: string): Flag.Flag<A | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

const commonFlags = {
  config: optional(Flag.String("config"), "A JSON5 settings file; an OpenClaw config works as it is"),
  json: Flag.Boolean("json").pipe(Flag.withDescription("Print the whole result as JSON"), Flag.withDefault(false)),
}

const fileFlags = {
  pages: optional(Flag.String("pages"), "Pages from 1, such as 1-5 or 1,3,7-9"),
  password: optional(
    Flag.Redacted("password").pipe(Flag.withFallbackConfig(Config.Redacted("EFFECT_PDF_PASSWORD"))),
    "Opens an encrypted PDF; or set EFFECT_PDF_PASSWORD",
  ),
  maxBytesMb: optional(Flag.Finite("max-bytes-mb"), "Size cap for each PDF (default 10)"),
}

const modelFlag = optional(Flag.String("model"), "provider/model, to use that model and no other")

/** A model that was named but cannot be called is an error to report, not a reason to quote passages. */
const nothingConfigured = ({ chain, passedOver }: ModelPlan): boolean =>
  chain.length === 0 && passedOver.every(({ source }) => source === "credentials")

const ask = Command.make(
  "ask",
  {
    pdfs: Argument.String("pdf").pipe(Argument.withDescription("Up to 10 paths or URLs"), Argument.variadic()),
    prompt: optional(Flag.String("prompt").pipe(Flag.withAlias("p")), "What to find or do"),
    model: modelFlag,
    mode: optional(Flag.Literals("mode", ["auto", "extract"]), "extract: send text and pictures to any model"),
    ...fileFlags,
    ...commonFlags,
  },
  Effect.fnUntraced(function* ({ json, ...call }) {
    const plan = yield* PdfTool.models(call.model || undefined)
    const keyless = nothingConfigured(plan)
    const skipped = plan.source === "pdfModel" ? [] : plan.passedOver.filter(({ source }) => source === "pdfModel")
    for (const { model, why } of skipped) yield* tell(`Passed over ${model}: ${why}`)
    if (keyless) yield* tell(`No model is configured, so ${PASSAGES_MODEL} quotes the PDF. See: effect-pdf models`)
    const result = yield* PdfTool.ask(keyless ? { ...call, model: PASSAGES_MODEL } : call).pipe(
      Effect.provideService(Progress, tellProgress),
      Effect.tapErrorTag("PdfNotFound", () =>
        call.prompt === undefined && call.pdfs.length > 1
          ? tell("If one argument is the prompt, put -p before it.")
          : Effect.void,
      ),
      // A script gets the object that the Promise API would return, and still a failing exit code.
      Effect.tapError((error) =>
        Effect.ignore(json ? Effect.flatMap(atBoundary(Effect.fail(error)), printJson) : Effect.void),
      ),
    )
    yield* json ? printJson(result) : print(result.details.text)
  }),
).pipe(
  Command.withDescription("Answer a prompt about PDFs"),
  Command.provide(({ config }) => PdfTool.layerWith(config ?? {})),
)

const read = Command.make(
  "read",
  {
    pdf: Argument.String("pdf").pipe(Argument.withDescription("A path or URL")),
    images: optional(
      Flag.String("images").pipe(Flag.withMetavar("DIR")),
      "Write a PNG here for each page that needs one",
    ),
    pixels: optional(Flag.Int("pixels"), "Pixels for each picture (default 860000)"),
    ...fileFlags,
    ...commonFlags,
  },
  Effect.fnUntraced(function* ({ json, images, ...call }) {
    const result = yield* PdfTool.read({ ...call, images: images !== undefined })
    if (images !== undefined) yield* writeImages(images, call.pdf, result)
    yield* json ? printJson(pagesJson(result)) : print(pagesText(result))
  }),
).pipe(
  Command.withDescription("Print a PDF as Markdown; needs no model"),
  Command.provide(({ config }) => PdfTool.layerWith(config ?? {})),
)

const models = Command.make(
  "models",
  { model: modelFlag, ...commonFlags },
  Effect.fnUntraced(function* ({ json, model }) {
    const plan = yield* PdfTool.models(model || undefined)
    const ifNone = nothingConfigured(plan) ? `ask will use ${PASSAGES_MODEL}.` : "ask will fail."
    yield* json ? printJson(summarisePlan(plan)) : print(planText(summarisePlan(plan), ifNone))
  }),
).pipe(
  Command.withDescription("Show the models that ask would try, and why others were passed over"),
  Command.provide(({ config }) => PdfTool.layerWith(config ?? {})),
)

export const effectPdf = Command.make("effect-pdf").pipe(
  Command.withDescription("PDFs and a prompt in, an answer out"),
  Command.withSubcommands([ask, read, models]),
)
