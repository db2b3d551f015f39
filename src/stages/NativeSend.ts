/** Sends PDFs to a provider that reads them itself. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { type Candidate, nameOf, type NativeLimits, type Part } from "../domain/model.ts"
import { hasOmission } from "../domain/omission.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { ProviderError } from "../domain/ProviderError.ts"
import { asBuffer } from "../internal/bytes.ts"
import { Provider } from "../providers/Provider.ts"
import { type Delivery, gapsBeyond, joinGaps } from "../request/delivery.ts"
import { NATIVE_INSTRUCTIONS } from "../request/framing.ts"
import { describeGap } from "../request/gaps.ts"
import type { Answer, Question } from "../request/question.ts"

export class NativePagesUnsupported extends Schema.TaggedError<NativePagesUnsupported>()("NativePagesUnsupported", {
  model: Schema.String,
}) {
  override get message(): string {
    return `pages is not supported with native PDF providers (${this.model}). Set mode to "extract" or "native", remove pages, or use a non-native model.`
  }
}

export class NativePasswordUnsupported extends Schema.TaggedError<NativePasswordUnsupported>()(
  "NativePasswordUnsupported",
  { model: Schema.String },
) {
  override get message(): string {
    return `password is not supported with native PDF providers (${this.model}). Set mode to "extract" or "native", or use a non-native model.`
  }
}

export class NativePdfUnsuitable extends Schema.TaggedError<NativePdfUnsuitable>()("NativePdfUnsuitable", {
  model: Schema.String,
  problem: Schema.String,
  /** The file may hold hidden text that cannot be erased. The call then goes by extraction, whatever its mode. */
  hiddenText: Schema.optionalKey(Schema.Boolean),
}) {
  override get message(): string {
    return `${this.model} cannot take the PDF as it is: ${this.problem}. Extraction can read it (mode "extract").`
  }
}

export type NativeError =
  | NativePagesUnsupported
  | NativePasswordUnsupported
  | NativePdfUnsuitable
  | EngineFailed
  | ProviderError

export type { Answer }

export class NativeSend extends Context.Service<
  NativeSend,
  {
    readonly send: (
      candidate: Candidate,
      pdfs: ReadonlyArray<LoadedPdf>,
      question: Question,
    ) => Effect.Effect<Answer, NativeError, Provider>
  }
>()("effect-pdf/stages/NativeSend") {}

const overLimit = (
  sizes: ReadonlyArray<readonly [name: string, size: number]>,
  [perPdf, perRequest]: readonly [number, number],
  unit: string,
): string | undefined => {
  const [name] = sizes.find(([, size]) => size > perPdf) ?? []
  if (name !== undefined) return `${name} has over ${perPdf} ${unit}`
  const total = sizes.reduce((sum, [, size]) => sum + size, 0)
  return total > perRequest ? `together the PDFs have over ${perRequest} ${unit}` : undefined
}

const isWhole = ({ pdf, read }: Delivery): boolean => read.length === pdf.document.pageCount

/** A file that opens with no password may still be encrypted, and providers refuse that too. */
const needsCutting = (delivery: Delivery, { mode }: Question): boolean =>
  !isWhole(delivery) || (mode === "native" && asBuffer(delivery.pdf.bytes).includes("/Encrypt"))

const obstacle = (
  deliveries: ReadonlyArray<Delivery>,
  limits: NativeLimits,
  question: Question,
): string | undefined => {
  for (const delivery of deliveries) {
    const { name, document } = delivery.pdf
    if (document.placeholder) return `${name} is a portfolio or XFA form, whose pages do not show its content`
    if (document.cut === undefined && needsCutting(delivery, question))
      return `the engine cannot cut or decrypt ${name}`
  }
  const pageCounts = deliveries.map(({ pdf, read }) => [pdf.name, read.length] as const)
  return overLimit(pageCounts, [limits.pagesPerPdf, limits.pagesPerRequest], "pages")
}

/** Tells the model what a file lacks, and what its pages are called in the original. */
const remarksOn = (delivery: Delivery): Array<Part> => {
  const { pdf, read, gaps } = delivery
  const renumbering = `it holds only ${PageRanges.phrase(read)} of the ${pdf.document.pageCount} in the original, in that order, so its first page is page ${read[0]}; always give the original's numbers`
  const remarks = [...(isWhole(delivery) ? [] : [renumbering]), ...gaps.map(describeGap)]
  return remarks.length === 0
    ? []
    : [{ type: "text", text: `About ${JSON.stringify(pdf.name)}: ${remarks.join("; ")}.` }]
}

/** The pages must be read to find their hidden text. They are cached, so checking quotes or extraction will reuse them. */
const withoutHiddenText = Effect.fnUntraced(function* (delivery: Delivery, model: string) {
  const { name, document } = delivery.pdf
  const refusal = (why: string) =>
    new NativePdfUnsuitable({ model, problem: `hidden text cannot be kept out of ${name} (${why})`, hiddenText: true })
  const pages = yield* Effect.mapError(document.read(delivery.read), ({ problem }) => refusal(problem))
  const unread = pages.filter((page) => hasOmission(page, "EngineFailed")).map(({ page }) => page)
  if (unread.length > 0) return yield* refusal(`${PageRanges.phrase(unread)} could not be checked for it`)
  const hiddenOn = pages.filter(({ hiddenCharacters }) => hiddenCharacters > 0).map(({ page }) => page)
  if (hiddenOn.length === 0) return undefined
  if (document.sanitize === undefined) return yield* refusal("the engine cannot erase it")
  const bytes = yield* Effect.mapError(document.sanitize(delivery.read, hiddenOn), ({ problem }) => refusal(problem))
  const gap = { pages: hiddenOn, reason: { _tag: "Omitted", omission: { _tag: "HiddenText" } } } as const
  return { bytes, delivery: { ...delivery, gaps: joinGaps([...delivery.gaps, gap]) } }
})

/** The bytes to send: the file itself, unless it holds hidden text or must be cut. */
const prepare = Effect.fnUntraced(function* (delivery: Delivery, model: string, question: Question) {
  const sanitized = yield* withoutHiddenText(delivery, model)
  if (sanitized) return sanitized
  const { bytes, document } = delivery.pdf
  const cut = needsCutting(delivery, question) ? document.cut?.(delivery.read) : undefined
  return { bytes: cut ? yield* cut : bytes, delivery }
})

const send: NativeSend["Service"]["send"] = Effect.fn("NativeSend.send")(function* (candidate, pdfs, question) {
  const model = nameOf(candidate)
  const { mode, password, pages, maxPages, prompt, options, onText } = question
  if (mode !== "native" && password !== undefined) return yield* new NativePasswordUnsupported({ model })
  if (mode !== "native" && pages !== undefined) return yield* new NativePagesUnsupported({ model })
  const refuse = (problem: string | undefined): Effect.Effect<void, NativePdfUnsuitable> =>
    problem === undefined ? Effect.void : Effect.fail(new NativePdfUnsuitable({ model, problem }))

  const limits = candidate.native ?? candidate.nativeOnRequest
  if (limits === undefined) return yield* new NativePdfUnsuitable({ model, problem: "it takes no PDFs" })
  const wanted = pdfs.map((pdf): Delivery => {
    const read = pages === undefined ? pdf.wanted : pdf.wanted.slice(0, maxPages)
    return { pdf, read, pictured: [], gaps: gapsBeyond({ pdf }, read) }
  })
  yield* refuse(obstacle(wanted, limits, question))

  const prepared = yield* Effect.forEach(wanted, (delivery) => prepare(delivery, model, question), { concurrency: 2 })
  const deliveries = prepared.map(({ delivery }) => delivery)
  const files = prepared.map(({ delivery, bytes }) => ({ type: "pdf", name: delivery.pdf.name, bytes }) as const)
  const sizes = files.map(({ name, bytes }) => [name, bytes.length] as const)
  yield* refuse(overLimit(sizes, [limits.bytesPerPdf, limits.bytesPerRequest], "bytes"))

  const documents = [...files, ...deliveries.flatMap(remarksOn)]
  const request = { instructions: NATIVE_INSTRUCTIONS, documents, prompt, pages: [], ...options }
  const reply = yield* Provider.use((provider) => provider.ask(candidate, request, onText))
  const quotes = reply.quotes?.map((quote) => ({
    ...quote,
    page: deliveries.find(({ pdf }) => pdf.name === quote.name)?.read[quote.page - 1] ?? quote.page,
  }))
  return { reply: { ...reply, quotes }, deliveries }
})

export const layer: Layer.Layer<NativeSend> = Layer.succeed(NativeSend, { send })
