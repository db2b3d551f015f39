/** Builds the extraction request for one model, within its context, and accounts for what it holds. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Page } from "../engine/model.ts"
import { type Candidate, nameOf, type Part, type Request } from "../providers/model.ts"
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
      text_only_model: `Model ${this.model} does not support images and PDF has no extractable text (${pdfs}). Use a vision model; one on your own server needs "image" in its input setting.`,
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

/** Both err on the high side: English prose takes over four bytes a token, and tables of figures about three. */
const BYTES_PER_TOKEN = 3
const PIXELS_PER_TOKEN = 750

const tokensOf = (part: string): number => Buffer.byteLength(part) / BYTES_PER_TOKEN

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
) {
  const shows = (page: Page): boolean => page.markdown !== "" || pictureOf(pictures, page) !== undefined
  const crowdedOut = new Set<Page>()
  const account = (selection: Selection): { sent: ReadonlyArray<Page>; delivery: Delivery } => {
    const sent = selection.pages
      .filter((page) => !crowdedOut.has(page) && (shows(page) || page.picture === "none"))
      .sort((a, b) => a.page - b.page)
    const nativeModel = candidate.native !== undefined
    return { sent, delivery: deliveredPages(selection, sent, { pictures, crowdedOut, nativeModel }) }
  }

  const pages = inTurns(selections)
  if (!pages.some(({ page }) => shows(page))) {
    const blank = pages.every(({ page }) => page.picture === "none")
    const because = blank ? "blank" : pictures === undefined ? "text_only_model" : "render_failed"
    return yield* new NoReadableText({ model: nameOf(candidate), pdfs: selections.map(({ pdf }) => pdf.name), because })
  }

  const frames = selections.map((selection) => Framing.openDocument(account(selection).delivery))
  let room = candidate.contextWindow - tokensOf([Framing.EXTRACTION_INSTRUCTIONS, prompt, ...frames].join("\n"))
  if (Number.isFinite(candidate.maxOutputTokens)) room -= candidate.maxOutputTokens
  for (const { pdf, page } of pages) {
    const { width = 0, height = 0 } = pictureOf(pictures, page) ?? {}
    const tokens = tokensOf(Framing.openPage(pdf.name, page) + Framing.CLOSE_PAGE) + (width * height) / PIXELS_PER_TOKEN
    if (tokens > room) crowdedOut.add(page)
    else room -= tokens
  }
  if (!pages.some(({ page }) => shows(page) && !crowdedOut.has(page))) {
    return yield* new ContextTooSmall({ model: nameOf(candidate), contextWindow: candidate.contextWindow })
  }

  const accounts = selections.map(account)
  const pieces = accounts.flatMap(({ sent, delivery }) => [
    Framing.openDocument(delivery),
    ...sent.flatMap((page) =>
      [Framing.openPage(delivery.pdf.name, page), pictureOf(pictures, page)?.png, Framing.CLOSE_PAGE].filter(
        (piece) => piece !== undefined,
      ),
    ),
    Framing.CLOSE_DOCUMENT,
  ])
  return {
    deliveries: accounts.map(({ delivery }) => delivery),
    request: {
      instructions: Framing.EXTRACTION_INSTRUCTIONS,
      documents: joinTexts(pieces),
      prompt,
      pages: accounts.flatMap(({ sent, delivery }) =>
        sent.map(({ page, markdown }) => ({ name: delivery.pdf.name, page, markdown })),
      ),
    },
  } satisfies Composed
})

export const layer: Layer.Layer<Compose> = Layer.succeed(Compose, { request })
