/** Builds the extraction request for one model, within its context, and accounts for what it holds. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Page } from "../engine/model.ts"
import { type Candidate, nameOf, type Part, type Request } from "../providers/model.ts"
import { fitPages, tokensOf } from "./contextFit.ts"
import { type Delivery, deliveredPages, pictureOf } from "./delivery.ts"
import * as Framing from "./framing.ts"
import type { Pictures } from "./Render.ts"
import { inTurns, type Selection } from "./Select.ts"

export class NoReadableText extends Schema.TaggedError<NoReadableText>()("NoReadableText", {
  model: Schema.String,
  pdfs: Schema.Array(Schema.String),
  because: Schema.Literals(["text_only_model", "render_failed", "blank"]),
}) {
  override get message(): string {
    const pdfs = this.pdfs.join(", ")
    return {
      text_only_model: `Model ${this.model} does not support images and PDF has no extractable text (${pdfs}). Use a vision model: set a provider's API key, or put "image" in the input of a model on your own server.`,
      render_failed: `PDF image extraction failed with no extractable text (${pdfs}). Try other pages, or another copy of the file.`,
      blank: `The pages read from ${pdfs} are blank: they show no text and no picture. Try other pages.`,
    }[this.because]
  }
}

export class ContextTooSmall extends Schema.TaggedError<ContextTooSmall>()("ContextTooSmall", {
  model: Schema.String,
  contextWindow: Schema.Finite,
}) {
  override get message(): string {
    return `Model ${this.model} has a context of ${this.contextWindow} tokens, too small for the prompt and one page. Raise its contextWindow, or use another model.`
  }
}

export type ComposeError = NoReadableText | ContextTooSmall

export interface Composed {
  readonly request: Request
  readonly deliveries: ReadonlyArray<Delivery>
}

export interface Material {
  readonly prompt: string
  readonly selections: ReadonlyArray<Selection>
  /** Absent when the text goes alone. */
  readonly pictures: Pictures | undefined
}

export class Compose extends Context.Service<
  Compose,
  { readonly request: (candidate: Candidate, material: Material) => Effect.Effect<Composed, ComposeError> }
>()("effect-pdf/stages/Compose") {}

/** Some servers make a message of each part, so text is not cut into more of them than the pictures force. */
const joinTexts = (pieces: ReadonlyArray<string | Uint8Array>): Array<Part> => {
  const parts: Array<Part> = []
  for (const piece of pieces) {
    const last = parts.at(-1)
    if (typeof piece !== "string") parts.push({ type: "image", png: piece })
    else if (last?.type === "text") parts[parts.length - 1] = { type: "text", text: `${last.text}\n${piece}` }
    else parts.push({ type: "text", text: piece })
  }
  return parts
}

const request = Effect.fn("Compose.request")(function* (
  candidate: Candidate,
  { prompt, selections, pictures }: Material,
): Effect.fn.Return<Composed, ComposeError> {
  const model = nameOf(candidate)
  const shows = (page: Page): boolean => page.markdown !== "" || pictureOf(pictures, page) !== undefined
  const isBlank = (page: Page): boolean => !shows(page) && page.picture === "none" && page.omissions.length === 0
  const pages = inTurns(selections).map(({ page }) => page)
  if (!pages.some(shows)) {
    const unseen = pictures === undefined && pages.some(({ picture }) => picture !== "none")
    const because = pages.every(isBlank) ? "blank" : unseen ? "text_only_model" : "render_failed"
    return yield* new NoReadableText({ model, pdfs: selections.map(({ pdf }) => pdf.name), because })
  }

  const offered = [...pages.filter(shows), ...pages.filter(isBlank)]
  const accountFor = (fitted: ReadonlyMap<Page, string>): ReadonlyArray<Delivery> =>
    selections.map((selection) =>
      deliveredPages(selection, {
        candidate,
        pictures,
        offered: new Set(offered),
        fitted,
        alone: selections.length === 1,
      }),
    )

  // The frames are measured as if every page fitted, since what they list depends on how many do.
  const frames = accountFor(new Map(offered.map((page) => [page, page.markdown]))).map(Framing.openDocument)
  const answerTokens = Number.isFinite(candidate.maxOutputTokens) ? candidate.maxOutputTokens : 0
  const room =
    candidate.contextWindow - answerTokens - tokensOf([Framing.EXTRACTION_INSTRUCTIONS, prompt, ...frames].join("\n"))
  const fitted = fitPages(offered, (page) => pictureOf(pictures, page), room)
  if (fitted.size === 0) return yield* new ContextTooSmall({ model, contextWindow: candidate.contextWindow })

  const deliveries = accountFor(fitted)
  const sent = selections.map(({ pdf: { name }, pages: selected }) =>
    selected
      .toSorted((a, b) => a.page - b.page)
      .flatMap((page) => {
        const markdown = fitted.get(page)
        return markdown === undefined ? [] : [{ ...page, name, markdown, png: pictureOf(pictures, page)?.png }]
      }),
  )
  const pieces = Array.zipWith(deliveries, sent, (delivery, given) => [
    Framing.openDocument(delivery),
    ...given.flatMap((page) => [
      Framing.openPage(page.name, page),
      ...(page.png ? [page.png] : []),
      Framing.CLOSE_PAGE,
    ]),
    Framing.CLOSE_DOCUMENT,
  ])
  return {
    deliveries,
    request: {
      instructions: Framing.EXTRACTION_INSTRUCTIONS,
      documents: joinTexts(pieces.flat()),
      prompt,
      pages: sent.flat().map(({ name, page, markdown }) => ({ name, page, markdown })),
    },
  }
})

export const layer: Layer.Layer<Compose> = Layer.succeed(Compose, { request })
