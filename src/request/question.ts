/** What one model is asked, and how its reply is parsed. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Schema from "effect/Schema"
import type { AskCall } from "../domain/call.ts"
import type { Candidate, Reply, Request, TextSink } from "../domain/model.ts"
import type { Route } from "../domain/Progress.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import type { Delivery } from "./delivery.ts"
import { citationText, CITING_DIRECTIONS, type Claimed, quotesIn } from "./quotes.ts"

/** Provide `false` around calls that no follow-up question will come after, since writing to a cache costs more. */
export const PromptCache: Context.Reference<boolean> = Context.Reference<boolean>("effect-pdf/PromptCache", {
  defaultValue: () => true,
})

/** A call, with directions on the form of the answer appended to its `prompt`. */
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

export interface ParsedAnswer<A> {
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
  readonly read: (reply: Reply, model: string) => Effect.Effect<ParsedAnswer<A>, InvalidReply>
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
export const withSources = <A>(reading: ParsedAnswer<A>): ParsedAnswer<A> => ({
  ...reading,
  text: paragraphs(reading.text, [...new Set(reading.quotes.map(citationText))].join("\n")),
})

/** A reply that does not have the form that was asked for. */
export class InvalidReply extends Schema.TaggedError<InvalidReply>()("InvalidReply", {
  model: Schema.String,
  problem: Schema.String,
  truncated: Schema.Boolean,
  /** How to lift the limit that cut it short. */
  remedy: Schema.optional(Schema.String),
  usage: ProviderError.fields.usage,
}) {
  /** Asking again would meet the same limit. */
  get isRetryable(): boolean {
    return !this.truncated
  }

  with(changes: Partial<Pick<InvalidReply, "remedy" | "usage">>): InvalidReply {
    const { model, problem, truncated, remedy, usage } = this
    return new InvalidReply({ model, problem, truncated, remedy, usage, ...changes })
  }

  override get message(): string {
    const remedy = this.truncated
      ? `It was cut short: ${this.remedy ?? "ask for less"}`
      : "Make optional what the PDF may lack, or use another model"
    return `The reply of ${this.model} does not fit the schema (${this.problem}). ${remedy}.`
  }
}
