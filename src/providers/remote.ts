/** Asks a model on a server, and accepts its answer only if the stream ended as a success. */
import * as Clock from "effect/Clock"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import { totalUsage } from "../domain/usage.ts"
import { oneLine } from "../internal/text.ts"
import { isOpenAiUrl } from "./catalogue.ts"
import type { Failure } from "./classify.ts"
import { droppedInput } from "./droppedInput.ts"
import { type Exchange, exchange } from "./exchange.ts"
import {
  type Candidate,
  type Endpoint,
  nameOf,
  type Reply,
  type Request,
  type TextSink,
  type Tokens,
} from "../domain/model.ts"
import { loadPrices, withCost } from "./prices.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import { scrub } from "./secrets.ts"
import { responseAttributes } from "./spanAttributes.ts"

const MAX_DETAIL = 400

/** A server's words as one short line. Secrets go before it is cut to length, so that no start of one is left. */
export const detailOf = (said: string, withoutSecrets: (text: string) => string): string =>
  oneLine(withoutSecrets(oneLine(said, 10 * MAX_DETAIL)), MAX_DETAIL)

export interface Deadlines {
  readonly idleTimeout: Duration.Duration
  readonly attemptTimeout: Duration.Duration
}

/** The vendors refuse what does not fit. */
const mayDropInput = ({ native }: Candidate, { baseUrl }: Endpoint): boolean =>
  native === undefined && !isOpenAiUrl(baseUrl)

const failed = (_tag: Failure["reason"]["_tag"], detail: string): Failure => ({ reason: { _tag }, detail })

/** Why an exchange is no answer, if it is none. `cap` names what limits its length. */
export const faultIn = (
  { failure, refusal, end, text }: Exchange,
  dropped?: Failure,
  cap = "pdf.maxOutputTokens",
): Failure | undefined => {
  if (refusal !== "" || end?.ending === "refused") {
    return failed("Refused", `it declined to answer (${refusal || end?.why})`)
  }
  if (failure !== undefined) return failure
  if (end === undefined) return failed("Unavailable", "its stream closed before the answer ended")
  if (end.ending !== "complete" && end.ending !== "truncated") {
    return failed("BadReply", `its answer ended with "${end.why}"`)
  }
  const spent = end.ending === "truncated" ? `, having spent ${cap} on thinking` : ""
  return dropped ?? (text === "" ? failed("BadReply", `it returned no text${spent}`) : undefined)
}

/** Servers word the refusal of a schema in too many ways to tell it from that of anything else in the request. */
const mayBeTheSchema = ({ failure, end }: Exchange): boolean =>
  end?.ending === "unenforced" ||
  failure?.reason._tag === "InvalidRequest" ||
  (failure?.reason._tag === "InputRefused" && /INVALID_ARGUMENT|schema/.test(failure.body ?? ""))

/** Prose that is cut short is still of use. No text, or half of a JSON value, is not. */
const ranOutOfRoom = ({ end, text }: Exchange, { schema }: Request): boolean =>
  end?.ending === "truncated" && (text === "" || schema !== undefined)

export const askRemote = Effect.fnUntraced(function* (
  candidate: Candidate,
  endpoint: Endpoint,
  request: Request,
  { idleTimeout, attemptTimeout }: Deadlines,
  onText: TextSink | undefined,
): Effect.fn.Return<Reply, ProviderError> {
  const onStart = (): void => void loadPrices(candidate, endpoint)
  const startedAt = yield* Clock.currentTimeMillis
  const terms = { endpoint, idleTimeout, attemptTimeout, startedAt, onText, onStart }
  const bills: Array<Tokens> = []

  /** What only makes an answer surer or cheaper is left out for a server that refuses it. */
  const send = Effect.fnUntraced(function* (
    asked: Candidate,
    sent: Request,
    cacheFields: boolean,
  ): Effect.fn.Return<Exchange> {
    const got = yield* exchange({ ...terms, candidate: asked, cacheFields }, sent)
    if (got.usage !== undefined) bills.push(yield* withCost(candidate, endpoint, got.model, got.usage))
    if (onText !== undefined && got.text !== "") return got
    if (cacheFields && /prompt_cache|cache_control/.test(got.failure?.body ?? "")) {
      return yield* send(asked, { ...sent, cache: false }, false)
    }
    if (sent.schema && mayBeTheSchema(got)) return yield* send(asked, { ...sent, schema: undefined }, cacheFields)

    const maxOutputTokens = Math.floor(Math.min(asked.raisedOutputTokens ?? 0, asked.contextWindow / 4))
    if (!ranOutOfRoom(got, request) || maxOutputTokens <= asked.maxOutputTokens) return got
    const again = yield* send({ ...asked, maxOutputTokens }, sent, cacheFields)
    // If the server has no such room, the cap is still the cause.
    return ["InputRefused", "InvalidRequest"].includes(again.failure?.reason._tag ?? "") ? got : again
  })

  const got = yield* send(candidate, request, true)
  const usage = bills.length === 0 ? undefined : Struct.omit(totalUsage(bills.length, bills), ["requests"])
  const clean = (said: string): string => detailOf(said, (text) => scrub(endpoint, text))
  yield* Effect.annotateCurrentSpan(responseAttributes(got, usage, clean))

  const counted = mayDropInput(candidate, endpoint) ? (got.usage?.inputTokens ?? 0) : 0
  const fault = faultIn(got, droppedInput(request, counted, candidate.contextWindow))
  if (fault !== undefined) {
    const { reason, detail } = fault
    return yield* new ProviderError({ model: nameOf(candidate), reason, detail: clean(detail), usage })
  }
  const { text, end, quotes } = got
  return { text, truncated: end?.ending === "truncated", ...(usage && { usage }), ...(quotes.length > 0 && { quotes }) }
})
