/** Sends one request to a `LanguageModel`, and judges the reply as any provider's is judged. */
import type { AiError } from "effect/ai/AiError"
import type { LanguageModel } from "effect/ai/LanguageModel"
import * as Prompt from "effect/ai/Prompt"
import type * as Response from "effect/ai/Response"
import { CurrentSpanTransformer, type SpanTransformer } from "effect/ai/Telemetry"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import type * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { schemaFromJson } from "../../request/jsonSchema.ts"
import { count, endOf, type Ending } from "../../providers/adapter.ts"
import { makeAnswerText } from "../../providers/answerText.ts"
import { droppedInput } from "../../providers/droppedInput.ts"
import { type Exchange, silentFor, unfinishedIn } from "../../providers/exchange.ts"
import { type Candidate, nameOf, messageParts, type Reply, type Request, type TextSink } from "../../domain/model.ts"
import { ProviderError } from "../../domain/ProviderError.ts"
import { type Deadlines, faultIn } from "../../providers/remote.ts"
import { inAskSpan, responseAttributes } from "../../providers/spanAttributes.ts"
import { failureOf, safeDetail } from "./failures.ts"

export interface Terms {
  readonly languageModel: LanguageModel
  readonly candidate: Candidate
  readonly deadlines: Deadlines
  readonly onText: TextSink | undefined
}

const ENDINGS: Record<string, Ending> = { stop: "complete", length: "truncated", "content-filter": "refused" }
const NOTHING: Exchange = { text: "", refusal: "", quotes: [] }

const promptOf = (request: Request): Prompt.Prompt =>
  Prompt.fromMessages([
    Prompt.systemMessage({ content: request.instructions }),
    Prompt.userMessage({
      content: messageParts(request).map((part) => {
        if (part.type === "text") return Prompt.textPart({ text: part.text })
        return part.type === "image"
          ? Prompt.filePart({ mediaType: part.mimeType, data: part.bytes })
          : Prompt.filePart({ mediaType: "application/pdf", fileName: part.name, data: part.bytes })
      }),
    }),
  ])

const endingOf = (reason: string, { inputTokens, outputTokens }: Response.Usage): Pick<Exchange, "end" | "usage"> => ({
  end: endOf(ENDINGS, reason),
  ...(inputTokens.total !== undefined && {
    usage: {
      inputTokens: count(inputTokens.total),
      outputTokens: count(outputTokens.total),
      cacheReadTokens: count(inputTokens.cacheRead),
      cacheWriteTokens: count(inputTokens.cacheWrite),
    },
  }),
})

const streamed = Effect.fnUntraced(function* (
  { languageModel, deadlines: { idleTimeout }, onText }: Terms,
  request: Request,
): Effect.fn.Return<Exchange> {
  const answer = makeAnswerText()
  let ending: Pick<Exchange, "end" | "usage"> = {}
  const failure = yield* languageModel.streamText({ prompt: promptOf(request) }).pipe(
    Stream.mapError((error) => failureOf(error, request)),
    Stream.timeoutOrElse({
      duration: idleTimeout,
      orElse: () => Stream.fail(silentFor(idleTimeout)),
    }),
    Stream.runForEach((part) => {
      if (part.type === "error") return Effect.fail(failureOf(part.error, request))
      if (part.type === "finish") ending = endingOf(part.reason, part.usage)
      const sure = part.type === "text-delta" ? answer.add(part.delta) : ""
      return sure === "" || onText === undefined ? Effect.void : onText(sure)
    }),
    Effect.match({ onFailure: (failure) => failure, onSuccess: () => undefined }),
  )
  return { ...NOTHING, ...ending, text: answer.whole(), failure }
})

const TRY_AS_TEXT: ReadonlyArray<AiError["reason"]["_tag"]> = ["StructuredOutputError", "UnsupportedSchemaError"]

/** A model that takes no schema is asked in words, since the prompt states the schema too. */
const structured = Effect.fnUntraced(function* (
  terms: Terms,
  request: Request,
  json: JsonSchema,
): Effect.fn.Return<Exchange> {
  // The error for a reply that does not decode tells neither how it ended nor what it cost. Only this hook does.
  let ending: Pick<Exchange, "end" | "usage"> | undefined
  const hostHook = Option.getOrUndefined(yield* Effect.serviceOption(CurrentSpanTransformer))
  const hook: SpanTransformer = (seen) => {
    hostHook?.(seen)
    for (const part of seen.response) if (part.type === "finish") ending = endingOf(part.reason, part.usage)
  }

  const prompt = promptOf(request)
  const reply = yield* schemaFromJson(json).pipe(
    Effect.flatMap((schema) => terms.languageModel.generateObject({ prompt, schema: schema as Schema.Codec<object> })),
    Effect.provideService(CurrentSpanTransformer, hook),
    Effect.result,
  )
  if (Result.isSuccess(reply)) {
    const { value, finishReason, usage } = reply.success
    return { ...NOTHING, ...endingOf(finishReason, usage), text: JSON.stringify(value) }
  }
  if (reply.failure._tag === "InvalidArgument") return yield* streamed(terms, request)
  const { reason } = reply.failure
  if (reason._tag === "StructuredOutputError" && ending !== undefined) {
    const answer = makeAnswerText()
    answer.add(reason.responseText)
    return { ...NOTHING, ...ending, text: answer.whole() }
  }
  const failure = failureOf(reply.failure, request)
  return failure.reason._tag === "InvalidRequest" || TRY_AS_TEXT.includes(reason._tag)
    ? yield* streamed(terms, request)
    : { ...NOTHING, ...ending, failure }
})

export const askLanguageModel = Effect.fnUntraced(
  function* (terms: Terms, request: Request): Effect.fn.Return<Reply, ProviderError> {
    const { candidate, deadlines } = terms
    const late = unfinishedIn(deadlines.attemptTimeout)
    const got = yield* Effect.timeoutOrElse(
      request.schema ? structured(terms, request, request.schema) : streamed(terms, request),
      { duration: deadlines.attemptTimeout, orElse: () => Effect.succeed<Exchange>({ ...NOTHING, failure: late }) },
    )
    const { text, end, usage } = got
    yield* Effect.annotateCurrentSpan(responseAttributes(got, usage, safeDetail))

    const dropped = droppedInput(request, usage?.inputTokens ?? 0, candidate.contextWindow)
    const fault = faultIn(got, dropped, "its own output cap")
    if (fault === undefined) return { text, truncated: end?.ending === "truncated", ...(usage && { usage }) }
    const { reason, detail } = fault
    return yield* new ProviderError({ model: nameOf(candidate), reason, detail: safeDetail(detail), usage })
  },
  (asking, { candidate }, request) => inAskSpan(asking, candidate, request),
)
