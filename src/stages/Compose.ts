/** Builds the request for one window of pages, and accounts for what it holds. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Page } from "../domain/page.ts"
import type { Picture } from "../domain/pdf.ts"
import { type Candidate, nameOf, type Part, type Request } from "../domain/model.ts"
import { type Delivery, deliveredPages, isBlank, pictureOf, shows } from "../request/delivery.ts"
import * as Framing from "../request/framing.ts"
import type { Pictures } from "../domain/pdf.ts"
import { inTurns, type Selection } from "../domain/pdf.ts"
import { contextOf, roomFor, tokensOfPixels } from "../request/tokens.ts"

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
    return `Model ${this.model} has a context of ${this.contextWindow} tokens, too small for the prompt and one page. Shorten the prompt, raise its contextWindow, or use another model.`
  }
}

export const contextTooSmall = (candidate: Candidate): ContextTooSmall =>
  new ContextTooSmall({ model: nameOf(candidate), contextWindow: contextOf(candidate) })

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

const partOf = (piece: string | Picture): Part =>
  typeof piece === "string" ? { type: "text", text: piece } : { type: "image", mimeType: "image/png", bytes: piece.png }

/** The window was packed without its figures. They take the context that is left, best fit first. */
const fitFigures = (pages: ReadonlyArray<Page>, pictures: Pictures, tokens: number): [Pictures, left: number] => {
  const kept = new Map(pictures)
  let room = tokens
  for (const page of pages.toSorted((a, b) => Number(a.picture === "figure") - Number(b.picture === "figure"))) {
    const { width = 0, height = 0 } = pictureOf(pictures, page) ?? {}
    const cost = tokensOfPixels(width * height)
    if (page.picture === "figure" && cost > Math.max(0, room)) kept.delete(page)
    else room -= cost
  }
  return [kept, room]
}

const request = Effect.fn("Compose.request")(function* (
  candidate: Candidate,
  { prompt, selections, pictures: drawn }: Material,
): Effect.fn.Return<Composed, ComposeError> {
  const inTurn = inTurns(selections)
  const pages = inTurn.map(({ page }) => page)
  const besideText =
    roomFor(candidate, Framing.EXTRACTION_INSTRUCTIONS, prompt) -
    selections.reduce((sum, { pdf }) => sum + Framing.tokensOfFrame(pdf), 0) -
    inTurn.reduce((sum, { pdf, page }) => sum + Framing.tokensOfPage(pdf.name, page), 0)
  const [pictures, room] = drawn === undefined ? [undefined, besideText] : fitFigures(pages, drawn, besideText)

  if (!pages.some((page) => shows(pictures, page))) {
    const unseen = pictures === undefined && pages.some(({ picture }) => picture !== "none")
    const because = pages.every(isBlank) ? "blank" : unseen ? "text_only_model" : "render_failed"
    return yield* new NoReadableText({ model: nameOf(candidate), pdfs: selections.map(({ pdf }) => pdf.name), because })
  }

  const deliveries = selections.map((selection) => deliveredPages(selection, candidate, pictures))
  const outlines = Framing.outlinesWithin(deliveries, room)
  const sent = selections.map(({ pdf: { name }, pages: chosen }) =>
    chosen
      .filter((page) => shows(pictures, page) || isBlank(page))
      .sort((a, b) => a.page - b.page)
      .map((page) => ({ name, page, picture: pictureOf(pictures, page) })),
  )
  const pieces = deliveries.flatMap((delivery, index) => Framing.documentPieces(delivery, outlines[index], sent[index]))
  return {
    deliveries,
    request: {
      instructions: Framing.EXTRACTION_INSTRUCTIONS,
      documents: Framing.joinTexts(pieces).map(partOf),
      prompt,
      pages: sent.flat().map(({ name, page: { page, markdown } }) => ({ name, page, markdown })),
    },
  }
})

export const layer: Layer.Layer<Compose> = Layer.succeed(Compose, { request })
