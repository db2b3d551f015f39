/** A call as it is put to one model, and that model's reply as it is read. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import type { AttemptError } from "../pipeline/attempts.ts"
import type { Turn } from "../pipeline/Fallback.ts"
import { nameOf, type Reply, type Request, type TextSink } from "../domain/model.ts"
import type { Delivery } from "./delivery.ts"
import type { AskCall } from "../domain/call.ts"
import { CITING_DIRECTIONS, citationText, type Claimed, quotesIn } from "./quotes.ts"
import type { InvalidReply } from "./typed.ts"

/** Provide `false` around calls that no follow-up question will come after, since writing to a cache costs more. */
export const PromptCache: Context.Reference<boolean> = Context.Reference<boolean>("effect-pdf/PromptCache", {
  defaultValue: () => true,
})

/** Its `prompt` ends with the directions for the answer's form. */
export interface Question extends AskCall {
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
}

/** The form that an answer takes: prose, or JSON of some shape. */
export interface Form<A> {
  readonly schema?: JsonSchema
  readonly directions: string
  /** What notes must hold for the answer to be made from them, beyond what the prompt says. */
  readonly needs: string
  readonly read: (reply: Reply, model: string) => Effect.Effect<Reading<A>, InvalidReply>
}

export const prose = (cite: boolean): Form<undefined> => ({
  directions: cite ? CITING_DIRECTIONS : "",
  needs: "",
  read: ({ text, quotes: own = [] }) => {
    const quotes = own.length > 0 ? own.map((quote) => ({ ...quote, copied: true })) : cite ? quotesIn(text) : []
    return Effect.succeed({ value: undefined, text, quotes })
  },
})

export const paragraphs = (...texts: ReadonlyArray<string>): string => texts.filter((text) => text !== "").join("\n\n")

export const questionFor = (
  { candidate, route }: Turn,
  call: AskCall,
  { schema, directions }: Form<unknown>,
  { cache, onText }: { readonly cache: boolean; readonly onText: TextSink | undefined },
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

/** The request whose reply is the answer. It can be sent again. */
export type LastRequest = (question: Question) => Effect.Effect<Answer, AttemptError>

/** Sends the last request until its reply has the form. A model whose reply did not is told why. */
export const conclude = <A>(
  { candidate, route, send }: Turn,
  question: Question,
  form: Form<A>,
  request: LastRequest,
): Effect.Effect<Answer & Reading<A>, AttemptError> => {
  let correction = ""
  return send(
    Effect.gen(function* () {
      const answer = yield* request({ ...question, prompt: paragraphs(question.prompt, correction) })
      const reading = yield* Effect.tapError(form.read(answer.reply, nameOf(candidate)), ({ problem }) =>
        Effect.sync(() => (correction = `An earlier reply was refused (${problem}). Do not repeat that.`)),
      )
      // A provider's own citations come beside its text, and agents often see only the text.
      const sources = route === "native" && question.options?.cite ? reading.quotes.map(citationText) : []
      return { ...answer, ...reading, text: paragraphs(reading.text, [...new Set(sources)].join("\n")) }
    }),
  )
}
