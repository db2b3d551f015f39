/** As much of a PDF as one reply to an agent should hold, framed as untrusted, with the arguments that continue. */
import * as Effect from "effect/Effect"
import { BROWSE, type BrowseArguments, decoderOf } from "../domain/arguments.ts"
import type { FileCall, ReadCall } from "../domain/call.ts"
import { InvalidArgument } from "../domain/inputErrors.ts"
import type { Origin } from "../domain/location.ts"
import { LEGIBLE_PIXELS, type Page, type PagePart, PIXEL_BUDGET } from "../domain/page.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { type LoadedPdf, pictureKey, type Pictures } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { base64 } from "../internal/bytes.ts"
import { compact, type Image, PICTURE_BYTES } from "../internal/images.ts"
import { redacted } from "../internal/text.ts"
import { deliveryOf } from "../request/delivery.ts"
import { documentPieces, guidesWithin, joinTexts, splitPage, tokensOfText } from "../request/framing.ts"
import { Extract } from "../stages/Extract.ts"
import { Input } from "../stages/Input.ts"
import { Render } from "../stages/Render.ts"
import { type OpenError, openPdf, type Step } from "./open.ts"
import { drawnWith, markedFor, outlineFor } from "./read.ts"
import { outlineReply } from "./replies.ts"

/** The most text in a reply. With pictures, a reply then stays under the 25,000 tokens at which some clients cut it. */
const REPLY_TOKENS = 15_000
const MOST_PAGES = 20
const OUTLINE_TOKENS = 2000
/** Anthropic refuses a larger picture once a conversation holds more than 20. */
const MAX_SIDE = 2000

/** In the shape that MCP gives it. `data` is base64. */
export type Content =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image"; readonly data: string; readonly mimeType: Image["mimeType"] }

export interface BrowseResult {
  readonly content: ReadonlyArray<Content>
  readonly details: Origin & {
    readonly pageCount: number
    /** These two are in the `pages` grammar. */
    readonly read: string
    readonly pictured: string
    /** The arguments for the next call, without any that may hold a secret. Absent at the end. */
    readonly next?: BrowseArguments
  }
}

const tokensOfMarkdown = ({ markdown }: Page): number => tokensOfText(markdown)

const splitToFit = (page: Page): ReadonlyArray<PagePart> =>
  tokensOfMarkdown(page) > REPLY_TOKENS ? splitPage(page, REPLY_TOKENS, REPLY_TOKENS) : [page]

/** A page, or one part of a long page. `position` counts a page's parts from 1. */
type Piece = PagePart & { readonly position: number }

/** The pieces that fit the budget, and always the first, so that every reply makes progress. */
const piecesThatFit = (
  pieces: ReadonlyArray<Piece>,
  budget: number,
  cost: (piece: Piece) => number,
): ReadonlyArray<Piece> => {
  let spent = 0
  return pieces.filter((piece, index) => (spent += cost(piece)) <= budget || index === 0)
}

/** Pictures that fit a reply as they were drawn are not encoded again, which is slow and blurs small print. */
const imagesOf = (pictures: Pictures = new Map()): Effect.Effect<ReadonlyMap<string, Image>> => {
  const pngs = [...pictures].flatMap(([key, drawn]) => (drawn._tag === "Drawn" ? { key, png: drawn.picture.png } : []))
  const fit = pngs.reduce((sum, { png }) => sum + png.length, 0) <= PICTURE_BYTES
  const encode = (png: Uint8Array): Effect.Effect<Image> =>
    fit ? Effect.succeed({ bytes: png, mimeType: "image/png" }) : compact(png)
  return Effect.forEach(pngs, ({ key, png }) => Effect.map(encode(png), (image) => [key, image] as const), {
    concurrency: "unbounded",
  }).pipe(Effect.map((entries) => new Map(entries)))
}

const nextTag = (next: BrowseArguments, { files: [{ password }] }: FileCall): string => {
  const unsaid = [...(next.pdf === undefined ? ["pdf"] : []), ...(password === undefined ? [] : ["password"])]
  const same = unsaid.length === 0 ? "" : `, and the same ${unsaid.join(" and ")}`
  const json = JSON.stringify(next).replaceAll("<", "\\u003c")
  return `<pdf_next>There is more. To continue, call pdf_read with ${json}${same}.</pdf_next>`
}

const toContent = (piece: string | Image): Content =>
  typeof piece === "string"
    ? { type: "text", text: piece }
    : { type: "image", data: base64(piece.bytes), mimeType: piece.mimeType }

/** The region as a page of its own, with no text: an agent that zooms has read the page, and may zoom many times. */
const zoomedTo = ({ page, label, turn, width, height }: Page, region: NonNullable<ReadCall["region"]>): Page => ({
  page,
  label,
  ...(turn && { turn }),
  markdown: `(The picture shows only the region [${region.join(", ")}]. For the page's text, leave out region.)`,
  picture: "figure",
  hiddenCharacters: 0,
  omissions: [],
  width: width * (region[2] - region[0]),
  height: height * (region[3] - region[1]),
})

const outlineAlone = (pdf: LoadedPdf): Step<BrowseResult, EngineFailed> =>
  Effect.map(outlineFor(pdf), (result) => ({
    content: [{ type: "text", text: outlineReply(pdf.name, result) }],
    details: { ...pdf.origin, pageCount: result.pageCount, read: "", pictured: "" },
  }))

const decode = decoderOf(BROWSE)

export const browse: (given: BrowseArguments) => Step<BrowseResult, OpenError> = Effect.fnUntraced(function* (given) {
  const { part = 1, images: asked = true, outline: onlyOutline, maxBytesMb, ocr } = yield* decode(given)
  const call = yield* Input.use((input) => input.read(given))
  const { pixels, region } = call
  const images = region ? "all" : asked
  const pdf = yield* openPdf(call)
  if (onlyOutline) return yield* outlineAlone(pdf)
  const [extract, render] = yield* Effect.all([Extract, Render])

  const read = yield* extract.pages(pdf, pdf.wanted.slice(0, MOST_PAGES))
  const pages = read.map(region ? (page) => zoomedTo(page, region) : markedFor({ images }))
  const all = pages.flatMap((page) => splitToFit(page).map((piece, index) => ({ ...piece, position: index + 1 })))
  const pieces = all.slice(part - 1)
  if (pieces[0]?.position !== part) {
    return yield* new InvalidArgument({ problem: `page ${pdf.wanted[0]} has no part ${part}` })
  }

  const pixelsOf = ({ picture }: Piece): number => (images && picture !== "none" ? (pixels ?? LEGIBLE_PIXELS) : 0)
  const likely = piecesThatFit(piecesThatFit(pieces, REPLY_TOKENS, tokensOfMarkdown), PIXEL_BUDGET, pixelsOf)
  const pictures = images
    ? yield* render.each({ pdf: drawnWith(pdf, { region, maxSide: MAX_SIDE }), pages: likely }, pixels)
    : undefined
  const encoded = yield* imagesOf(pictures)
  const shown = piecesThatFit(likely, PICTURE_BYTES, (piece) => encoded.get(pictureKey(pdf, piece))?.bytes.length ?? 0)
  // Later pages are not reported as left out, since `next` leads to them.
  const selection = { pdf: { ...pdf, wanted: shown.map(({ page }) => page) }, pages: shown }
  const delivery = deliveryOf(selection, pictures, "argument")

  const following = pieces[shown.length] ?? { page: pdf.wanted[MOST_PAGES] ?? Infinity, position: 1 }
  const rest = pdf.wanted.filter((page) => page >= following.page)
  const [{ reference }] = call.files
  const next = rest.length > 0 && {
    ...(typeof reference === "string" && redacted(reference) === reference && { pdf: reference }),
    pages: PageRanges.format(rest),
    ...(following.position > 1 && { part: following.position }),
    ...(asked !== true && { images: asked }),
    ...(region && { region }),
    ...(ocr === false && { ocr }),
    ...(pixels !== undefined && { pixels }),
    ...(maxBytesMb !== undefined && { maxBytesMb }),
  }

  const [outline] =
    pdf.wanted.length === pdf.document.pageCount && !region ? guidesWithin([selection], OUTLINE_TOKENS) : []
  const framed = documentPieces(
    delivery,
    outline,
    shown.map((page) => ({ page, picture: encoded.get(pictureKey(pdf, page)) })),
  )
  return {
    content: joinTexts([...framed, ...(next ? [nextTag(next, call)] : [])]).map(toContent),
    details: {
      ...pdf.origin,
      pageCount: pdf.document.pageCount,
      read: PageRanges.format(delivery.read),
      pictured: PageRanges.format(delivery.pictured),
      ...(next && { next }),
    },
  }
})
