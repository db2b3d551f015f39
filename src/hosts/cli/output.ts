/** What the executable prints. Results go to stdout, and all else to stderr. */
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { base64 } from "../../bytes.ts"
import type { ProgressEvent } from "../../Progress.ts"
import { nameOf } from "../../providers/model.ts"
import type { ReadResult } from "../../results.ts"
import type { ModelPlan, ModelSource, PassedOver } from "../../stages/Models.ts"
import { oneLine, printable } from "../../text.ts"

export const print = (text: string): Effect.Effect<void> => Console.log(printable(text))
export const tell = (text: string): Effect.Effect<void> => Console.error(oneLine(text))

export const printJson = (value: unknown): Effect.Effect<void> => print(JSON.stringify(value, null, 2))

/** JSON has no bytes, so a picture is base64. */
export const pagesJson = (result: ReadResult): object => ({
  ...result,
  pages: result.pages.map((page) => ({ ...page, png: page.png && base64(page.png) })),
})

const routeNames = { native: "the PDF itself", pictures: "text and pictures", text: "text" }

export const tellProgress = (event: ProgressEvent): Effect.Effect<void> => {
  switch (event._tag) {
    case "Opened":
      return tell(`Opened ${event.name} (${event.pageCount} ${event.pageCount === 1 ? "page" : "pages"})`)
    case "Asking":
      return tell(`Asking ${event.model} with ${routeNames[event.route]}`)
    case "AttemptFailed":
      return tell(`Attempt failed: ${event.error}`)
  }
}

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

export interface PlanSummary {
  readonly chain: ReadonlyArray<{ readonly model: string; readonly native: boolean; readonly vision: boolean }>
  readonly source: ModelSource | null
  readonly passedOver: ReadonlyArray<PassedOver>
}

/** The plan without its endpoints, which hold secrets. */
export const summarisePlan = ({ chain, source, passedOver }: ModelPlan): PlanSummary => ({
  chain: chain.map((candidate) => ({
    model: nameOf(candidate),
    native: candidate.native !== undefined,
    vision: candidate.vision,
  })),
  source: source ?? null,
  passedOver,
})

export const planText = ({ chain, source, passedOver }: PlanSummary, ifNone: string): string =>
  [
    chain.length === 0 ? `No model can be called. ${ifNone}` : `Chain (from ${source}):`,
    ...chain.map(
      ({ model, native, vision }, index) =>
        `  ${index + 1}. ${model}: ${routeNames[native ? "native" : vision ? "pictures" : "text"]}`,
    ),
    ...(passedOver.length === 0 ? [] : ["Passed over:"]),
    ...passedOver.map((entry) => `  ${entry.model} (from ${entry.source}): ${entry.why}`),
  ].join("\n")
