/** Sends the request whose reply is the answer, and reads that reply. */
import * as Effect from "effect/Effect"
import { type Candidate, nameOf, type Reply, type Request, type TextSink } from "../domain/model.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import { Provider } from "../providers/Provider.ts"
import { type MoreRequest, readMore, withoutTags } from "../request/more.ts"
import {
  type Answer,
  paragraphs,
  type ParsedAnswer,
  type Question,
  questionFor,
  withSources,
} from "../request/question.ts"
import type { Composed } from "../stages/Compose.ts"
import { NativeSend } from "../stages/NativeSend.ts"
import type { Attempt } from "./Fallback.ts"
import { mayAskAgain } from "./more.ts"
import type { Step } from "./open.ts"
import { type AttemptError, diagnoseRefusal } from "./routes.ts"
import type { Job } from "./steps.ts"

type Concluded<A> = Answer & ParsedAnswer<A>
type AskedForMore = { readonly reply: Reply; readonly more: ReadonlyArray<MoreRequest> }

export const requestOnce = (candidate: Candidate, request: Request, onText?: TextSink): Step<Reply, ProviderError> =>
  Effect.mapError(
    Provider.use((provider) => provider.ask(candidate, request, onText)),
    (error) => diagnoseRefusal(error, candidate, request),
  )

/** Sends until the reply has the answer's form. A model whose reply did not is told why. */
const sendUntilValid = <A extends { readonly reply: Reply }>(
  { send }: Attempt,
  request: (candidate: Candidate, correction: string) => Step<A, AttemptError>,
): Step<A, AttemptError> => {
  let correction = ""
  return send((candidate) =>
    Effect.tapErrorTag(request(candidate, correction), "InvalidReply", ({ problem }) =>
      Effect.sync(() => (correction = `An earlier reply was refused (${problem}). Do not repeat that.`)),
    ),
  )
}

export const sendNatively = <A>(job: Job<A>, attempt: Attempt): Step<Concluded<A>, AttemptError> =>
  sendUntilValid(
    attempt,
    Effect.fnUntraced(function* (candidate, correction) {
      const question = questionFor(attempt, job)
      const prompt = paragraphs(question.prompt, correction)
      const answer = yield* NativeSend.use((native) => native.send(candidate, job.pdfs, { ...question, prompt }))
      const reading = yield* job.form.read(answer.reply, nameOf(candidate))
      return { ...answer, ...(question.options?.cite ? withSources(reading) : reading) }
    }),
  )

export const askProvider = <A>(
  job: Job<A>,
  attempt: Attempt,
  { request, deliveries }: Composed,
  { options, onText }: Question,
): Step<Concluded<A> | AskedForMore, AttemptError> =>
  sendUntilValid(
    attempt,
    Effect.fnUntraced(function* (candidate, correction) {
      const model = nameOf(candidate)
      const cache = request.cache ?? cachesPages(job)
      const sent = { ...request, ...options, cache, prompt: paragraphs(request.prompt, correction) }
      const whole = yield* requestOnce(candidate, sent, onText && withoutTags(onText))
      const { text, more } = candidate.extractive
        ? { text: whole.text, more: [] }
        : readMore(whole.text, job.selections ?? [])
      const reply = { ...whole, text }
      if (more.length === 0) return { reply, deliveries, ...(yield* job.form.read(reply, model)) }
      if (mayAskAgain(job)) return { reply, more }
      const detail = "it asked for more pages in place of an answer, when no more could be given"
      return yield* new ProviderError({ model, reason: { _tag: "BadReply" }, detail, usage: reply.usage })
    }),
  )

/** Pages that were chosen for one prompt will not be sent with the next, so caching them would only cost more. */
export const cachesPages = ({ cache, selections = [] }: Job): boolean =>
  cache && selections.every(({ pdf, pages }) => pages.length === pdf.wanted.length)
