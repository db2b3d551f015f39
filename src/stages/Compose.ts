/** Builds the request for one window of pages, and accounts for what it holds. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { type Candidate, nameOf, type Part, type Request } from "../domain/model.ts"
import { inTurns, type Picture, pictureKey, pictureOf, type Pictures, type Selection } from "../domain/pdf.ts"
import { photoAsJpeg } from "../internal/images.ts"
import { type Delivery, deliveryOf, isBlank, isShown, pictureLimitFor } from "../request/delivery.ts"
import * as Framing from "../request/framing.ts"
import { paragraphs } from "../request/question.ts"
import { type ContextTooSmall, roomFor, tokensOfPixels } from "../request/tokens.ts"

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

export type ComposeError = NoReadableText | ContextTooSmall

export interface Composed {
  readonly request: Request
  readonly deliveries: ReadonlyArray<Delivery>
}

export interface Material {
  readonly prompt: string
  /** What the model is told beyond how to read the documents. */
  readonly instructions?: string | undefined
  readonly selections: ReadonlyArray<Selection>
  /** Absent when the text goes alone. */
  readonly pictures: Pictures | undefined
}

export class Compose extends Context.Service<
  Compose,
  { readonly request: (candidate: Candidate, material: Material) => Effect.Effect<Composed, ComposeError> }
>()("effect-pdf/stages/Compose") {}

const toPart = (piece: string | Picture): Effect.Effect<Part> =>
  typeof piece === "string"
    ? Effect.succeed({ type: "text", text: piece })
    : Effect.map(photoAsJpeg(piece.png), (image) => ({ type: "image", ...image }))

/** The window was packed without its figures. They take the context that is left, best fit first. */
const fitFigures = (
  selections: ReadonlyArray<Selection>,
  pictures: Pictures,
  tokens: number,
): [Pictures, left: number] => {
  const kept = new Map(pictures)
  const figuresLast = inTurns(selections).toSorted(
    (a, b) => Number(a.page.picture === "figure") - Number(b.page.picture === "figure"),
  )
  let room = tokens
  for (const { pdf, page } of figuresLast) {
    const { width = 0, height = 0 } = pictureOf(pictures, pdf, page) ?? {}
    const cost = tokensOfPixels(width * height)
    if (page.picture === "figure" && cost > Math.max(0, room)) kept.delete(pictureKey(pdf, page))
    else room -= cost
  }
  return [kept, room]
}

const request = Effect.fn("Compose.request")(function* (
  candidate: Candidate,
  { prompt, selections, pictures: drawn, instructions: further = "" }: Material,
): Effect.fn.Return<Composed, ComposeError> {
  const instructions = paragraphs(Framing.EXTRACTION_INSTRUCTIONS, further)
  const all = inTurns(selections)
  const besideText =
    roomFor(candidate, instructions, prompt) -
    selections.reduce((sum, selection) => sum + Framing.tokensOfFrame(selection), 0) -
    all.reduce((sum, { pdf, page }) => sum + Framing.tokensOfPage(pdf.name, page), 0)
  const [pictures, room] = drawn === undefined ? [undefined, besideText] : fitFigures(selections, drawn, besideText)

  if (!all.some(({ pdf, page }) => isShown(pictures, pdf, page))) {
    const pages = all.map(({ page }) => page)
    const unseen = pictures === undefined && pages.some(({ picture }) => picture !== "none")
    const because = pages.every(isBlank) ? "blank" : unseen ? "text_only_model" : "render_failed"
    return yield* new NoReadableText({ model: nameOf(candidate), pdfs: selections.map(({ pdf }) => pdf.name), because })
  }

  const deliveries = selections.map((selection) =>
    deliveryOf(selection, pictures, pictureLimitFor(candidate, pictures)),
  )
  const guides = Framing.guidesWithin(selections, room)
  const sent = selections.map(({ pdf, pages: chosen }) =>
    chosen
      .filter((page) => isShown(pictures, pdf, page) || isBlank(page))
      .sort((a, b) => a.page - b.page)
      .map((page) => ({ name: pdf.name, page, picture: pictureOf(pictures, pdf, page) })),
  )
  const pieces = deliveries.flatMap((delivery, index) => Framing.documentPieces(delivery, guides[index], sent[index]))
  return {
    deliveries,
    request: {
      instructions,
      documents: yield* Effect.forEach(Framing.joinTexts(pieces), toPart, { concurrency: 4 }),
      prompt,
      pages: sent.flat().map(({ name, page: { page, markdown } }) => ({ name, page, markdown })),
    },
  }
})

export const layer: Layer.Layer<Compose> = Layer.succeed(Compose, { request })
