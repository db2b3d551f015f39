/** Sends PDFs as they are to a provider that reads them itself. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { NativeLimits } from "../providers/catalogue.ts"
import { type Candidate, nameOf, type Reply } from "../providers/model.ts"
import { Provider } from "../providers/Provider.ts"
import type { ProviderError } from "../providers/ProviderError.ts"
import { type Delivery, deliveredWhole } from "./delivery.ts"
import { NATIVE_INSTRUCTIONS } from "./framing.ts"
import type { AskCall } from "./Input.ts"
import type { LoadedPdf } from "./Load.ts"

export class NativePagesUnsupported extends Schema.TaggedError<NativePagesUnsupported>()("NativePagesUnsupported", {
  model: Schema.String,
}) {
  override get message(): string {
    return `pages is not supported with native PDF providers (${this.model}). Set mode to "extract", remove pages, or use a non-native model.`
  }
}

export class NativePasswordUnsupported extends Schema.TaggedError<NativePasswordUnsupported>()(
  "NativePasswordUnsupported",
  { model: Schema.String },
) {
  override get message(): string {
    return `password is not supported with native PDF providers (${this.model}). Set mode to "extract", or use a non-native model.`
  }
}

export class NativePdfUnsuitable extends Schema.TaggedError<NativePdfUnsuitable>()("NativePdfUnsuitable", {
  model: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `${this.model} cannot take the PDF as it is: ${this.problem}. Extraction can read it.`
  }
}

export type NativeError = NativePagesUnsupported | NativePasswordUnsupported | NativePdfUnsuitable | ProviderError

export interface Answer {
  readonly reply: Reply
  readonly deliveries: ReadonlyArray<Delivery>
}

export class NativeSend extends Context.Service<
  NativeSend,
  {
    readonly send: (
      candidate: Candidate,
      pdfs: ReadonlyArray<LoadedPdf>,
      call: AskCall,
    ) => Effect.Effect<Answer, NativeError>
  }
>()("effect-pdf/stages/NativeSend") {}

const obstacle = (pdfs: ReadonlyArray<LoadedPdf>, limits: NativeLimits | undefined): string | undefined => {
  if (limits === undefined) return "its provider takes no PDFs"
  for (const { name, bytes, document } of pdfs) {
    if (document.placeholder) return `${name} is a portfolio or XFA form, whose pages do not show its content`
    if (document.pageCount > limits.pagesPerPdf) return `${name} has over ${limits.pagesPerPdf} pages`
    if (bytes.length > limits.bytesPerPdf) return `${name} has over ${limits.bytesPerPdf} bytes`
  }
  const total = (size: (pdf: LoadedPdf) => number): number => pdfs.reduce((sum, pdf) => sum + size(pdf), 0)
  if (total(({ document }) => document.pageCount) > limits.pagesPerRequest) {
    return `together the PDFs have over ${limits.pagesPerRequest} pages`
  }
  if (total(({ bytes }) => bytes.length) > limits.bytesPerRequest) {
    return `together the PDFs have over ${limits.bytesPerRequest} bytes`
  }
  return undefined
}

export const make: Effect.Effect<NativeSend["Service"], never, Provider> = Effect.gen(function* () {
  const provider = yield* Provider
  return NativeSend.of({
    send: Effect.fn("NativeSend.send")(function* (candidate, pdfs, { password, pages, prompt }) {
      const model = nameOf(candidate)
      if (password !== undefined) return yield* new NativePasswordUnsupported({ model })
      if (pages !== undefined) return yield* new NativePagesUnsupported({ model })
      const problem = obstacle(pdfs, candidate.native)
      if (problem !== undefined) return yield* new NativePdfUnsuitable({ model, problem })

      const documents = pdfs.map(({ name, bytes }) => ({ type: "pdf", name, bytes }) as const)
      const reply = yield* provider.ask(candidate, { instructions: NATIVE_INSTRUCTIONS, documents, prompt, pages: [] })
      return { reply, deliveries: pdfs.map(deliveredWhole) }
    }),
  })
})

export const layer: Layer.Layer<NativeSend, never, Provider> = Layer.effect(NativeSend, make)
