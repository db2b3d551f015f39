/** A call as it is put to one model, and that model's reply as it is read. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import type { AskCall } from "../domain/call.ts"
import type { Delivery } from "../domain/delivery.ts"
import type { Candidate, Reply, Request, TextSink } from "../domain/model.ts"
import type { Route } from "../domain/Progress.ts"
import type { InvalidReply } from "./InvalidReply.ts"
import { CITING_DIRECTIONS, citationText, type Claimed, quotesIn } from "./quotes.ts"

/** Provide `false` around calls that no follow-up question will come after, since writing to a cache costs more. */
export const PromptCache: Context.Reference<boolean> = Context.Reference<boolean>("effect-pdf/PromptCache", {
  defaultValue: () => true,
})

/** Its `prompt` ends with the directions for the answer's form. */
export interface Question extends AskCall {
  /** What the model is told beyond how to read the documents. */
  readonly instructions?: string
  readonly options?: Pick<Request, "schema" | "cite" | "cache">
  readonly onText?: TextSink | undefined
}

export interface Answer {
  readonly reply: Reply
  readonly deliveries: ReadonlyArray<Delivery>
}

export interface Reading<A> {
  readonly value: A
  readonly text: string
  readonly quotes: ReadonlyArray<Claimed>
  /** The fields of a typed answer that should have a quote and have none. */
  readonly unquoted?: ReadonlyArray<string>
}

/** The form that an answer takes: prose, or JSON of some shape. */
export interface Form<A> {
  readonly schema?: JsonSchema
  readonly directions: string
  /** What notes must hold for the answer to be made from them, beyond what the prompt says. */
  readonly needs: string
  /** Each field of the answer, in words by which pages can be ranked. */
  readonly fields: ReadonlyArray<string>
  readonly read: (reply: Reply, model: string) => Effect.Effect<Reading<A>, InvalidReply>
}

export const prose = (cite: boolean): Form<undefined> => ({
  directions: cite ? CITING_DIRECTIONS : "",
  needs: "",
  fields: [],
  read: ({ text, quotes: own = [] }) => {
    const quotes = own.length > 0 ? own.map((quote) => ({ ...quote, copied: true })) : cite ? quotesIn(text) : []
    return Effect.succeed({ value: undefined, text, quotes })
  },
})

export const paragraphs = (...texts: ReadonlyArray<string>): string => texts.filter((text) => text !== "").join("\n\n")

/** The parts of a call that are the same for every model. */
export interface Asking<A = unknown> {
  readonly call: AskCall
  readonly form: Form<A>
  readonly onText: TextSink | undefined
  /** Whether a provider may be asked to cache the documents. */
  readonly cache: boolean
}

export const questionFor = (
  { candidate, route }: { readonly candidate: Candidate; readonly route: Route },
  { call, form: { schema, directions }, cache, onText }: Asking,
): Question => {
  const citesItself = (route === "native" ? candidate.citesPdfs : candidate.extractive) === true
  const cite = call.cite && citesItself && schema === undefined
  return {
    ...call,
    prompt: paragraphs(call.prompt, cite ? "" : directions),
    options: { ...(schema && { schema }), ...(cite && { cite }), ...(cache && { cache }) },
    onText,
  }
}

/** A provider's own citations come beside its text, and agents often see only the text. */
export const withSources = <A>(reading: Reading<A>): Reading<A> => ({
  ...reading,
  text: paragraphs(reading.text, [...new Set(reading.quotes.map(citationText))].join("\n")),
})
