/** Packs the chosen pages into windows: each is as much as one request can show a model at full resolution. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Candidate } from "../domain/model.ts"
import { type PagePart, PIXEL_BUDGET } from "../domain/page.ts"
import type { LoadedPdf, Selection } from "../domain/pdf.ts"
import * as Framing from "../request/framing.ts"
import { splitPage } from "../request/framing.ts"
import { MAX_PICTURES, pixelsNeeded } from "../request/pixelBudget.ts"
import { type ContextTooSmall, contextTooSmall, roomFor, tokensOfPixels } from "../request/tokens.ts"

/** The pages of each PDF that go in one request, still best fit first. */
export type Window = ReadonlyArray<Selection>

export interface Contents {
  readonly selections: ReadonlyArray<Selection>
  /** The longest prompt that will go with a window. */
  readonly prompt: string
  readonly withPictures: boolean
}

export class Windows extends Context.Service<
  Windows,
  { readonly pack: (candidate: Candidate, contents: Contents) => Effect.Effect<ReadonlyArray<Window>, ContextTooSmall> }
>()("effect-pdf/stages/Windows") {}

/** A shorter part of a page is not worth a request. */
const LEAST_TOKENS = 200
/** Past this, providers charge more or refuse a request by their rate limits, and a note would have to summarise too much. */
const MOST_TOKENS = 128_000

interface SizedPage {
  readonly pdf: LoadedPdf
  readonly page: PagePart
  /** Its place in the ranking: 0 fits the prompt best. */
  readonly fit: number
  readonly tokens: number
  readonly pixels: number
  /** The tokens of its PDF's frame, which a window pays once. */
  readonly frame: number
}

/** A picture is counted only for a page that has no usable text. A figure takes what is left, and never adds a window. */
const sizedPages = (
  selection: Selection,
  room: number,
  withPictures: boolean,
): ReadonlyArray<SizedPage> | undefined => {
  const { pdf, pages } = selection
  const frame = Framing.tokensOfFrame(selection)
  const measure = (page: PagePart, fit: number): SizedPage => {
    const pixels = withPictures && page.picture === "required" ? pixelsNeeded(page) : 0
    return { pdf, page, fit, pixels, frame, tokens: Framing.tokensOfPage(pdf.name, page) + tokensOfPixels(pixels) }
  }
  const most = room - frame
  const items: Array<SizedPage> = []
  for (const whole of pages.map(measure).sort((a, b) => a.page.page - b.page.page)) {
    if (whole.tokens <= most) {
      items.push(whole)
      continue
    }
    const forFirst = most - measure({ ...whole.page, markdown: "", part: "999 of 999" }, 0).tokens
    if (forFirst < LEAST_TOKENS) return undefined
    const parts = splitPage(whole.page, forFirst, forFirst + tokensOfPixels(whole.pixels))
    items.push(...parts.map((part) => measure(part, whole.fit)))
  }
  return items
}

/** In page order, so that what runs over a page break mostly stays together. */
const fill = (items: ReadonlyArray<SizedPage>, room: number): Array<Array<SizedPage>> => {
  const windows: Array<Array<SizedPage>> = []
  let used = { tokens: Infinity, pixels: 0, pictures: 0 }
  for (const item of items) {
    const own = { tokens: item.tokens, pixels: item.pixels, pictures: Math.sign(item.pixels) }
    const open = windows.at(-1)
    const joined = {
      tokens: used.tokens + own.tokens + (open?.at(-1)?.pdf === item.pdf ? 0 : item.frame),
      pixels: used.pixels + own.pixels,
      pictures: used.pictures + own.pictures,
    }
    const fits = joined.tokens <= room && joined.pixels <= PIXEL_BUDGET && joined.pictures <= MAX_PICTURES
    if (open !== undefined && fits) open.push(item)
    else windows.push([item])
    used = open !== undefined && fits ? joined : { ...own, tokens: own.tokens + item.frame }
  }
  return windows
}

const windowOf = (items: ReadonlyArray<SizedPage>): Window =>
  Array.from(
    Map.groupBy(items, ({ pdf }) => pdf),
    ([pdf, own]) => ({ pdf, pages: own.sort((a, b) => a.fit - b.fit).map(({ page }) => page) }),
  )

const pack = Effect.fn("Windows.pack")(function* (
  candidate: Candidate,
  { selections, prompt, withPictures }: Contents,
) {
  const free = roomFor(candidate, Framing.EXTRACTION_INSTRUCTIONS, prompt)
  const room = Number.isFinite(free) ? Math.min(free, MOST_TOKENS) : free
  const items: Array<SizedPage> = []
  for (const selection of selections) {
    const own = sizedPages(selection, room, withPictures)
    if (own === undefined) return yield* contextTooSmall(candidate)
    items.push(...own)
  }
  const windows = fill(items, room).map(windowOf)
  yield* Effect.annotateCurrentSpan("windows", windows.length)
  return windows
})

export const layer: Layer.Layer<Windows> = Layer.succeed(Windows, { pack })
