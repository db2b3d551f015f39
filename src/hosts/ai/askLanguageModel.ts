/** Sends one request to a `LanguageModel`, and judges the reply as any provider's is judged. */
import type { AiError } from "effect/ai/AiError"
import type { LanguageModel } from "effect/ai/LanguageModel"
import * as Prompt from "effect/ai/Prompt"
import type * as Response from "effect/ai/Response"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import type * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { schemaFromJson } from "../../jsonSchema.ts"
import { count, endOf, type Ending } from "../../providers/adapter.ts"
import { makeAnswerText } from "../../providers/answerText.ts"
import type { Failure } from "../../providers/classify.ts"
import { droppedInput } from "../../providers/droppedInput.ts"
import type { Exchange } from "../../providers/exchange.ts"
import { type Candidate, nameOf, partsOf, type Reply, type Request, type TextSink } from "../../providers/model.ts"
import { ProviderError } from "../../providers/ProviderError.ts"
import { type Deadlines, faultIn } from "../../providers/remote.ts"
import { requestAttributes, responseAttributes } from "../../providers/spanAttributes.ts"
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
      content: partsOf(request).map((part) => {
        if (part.type === "text") return Prompt.textPart({ text: part.text })
        return part.type === "image"
          ? Prompt.filePart({ mediaType: "image/png", data: part.png })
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

const timedOut = (what: string, after: Duration.Duration, setting: string): Failure => ({
  reason: { _tag: "TimedOut" },
  detail: `${what} ${Duration.format(after)} (pdf.${setting})`,
})

const streamed = Effect.fnUntraced(function* (
  { languageModel, deadlines: { idleTimeout }, onText }: Terms,
  prompt: Prompt.Prompt,
): Effect.fn.Return<Exchange> {
  const answer = makeAnswerText()
  let ending: Pick<Exchange, "end" | "usage"> = {}
  const failure = yield* languageModel.streamText({ prompt }).pipe(
    Stream.mapError(failureOf),
    Stream.timeoutOrElse({
      duration: idleTimeout,
      orElse: () => Stream.fail(timedOut("it sent nothing for", idleTimeout, "idleTimeoutSeconds")),
    }),
    Stream.runForEach((part) => {
      if (part.type === "error") return Effect.fail(failureOf(part.error))
      if (part.type === "finish") ending = endingOf(part.reason, part.usage)
      const sure = part.type === "text-delta" ? answer.add(part.delta) : ""
      return sure === "" || onText === undefined ? Effect.void : onText(sure)
    }),
    Effect.match({ onFailure: (failure) => failure, onSuccess: () => undefined }),
  )
  return { ...NOTHING, ...ending, text: answer.whole(), failure }
})

/** These hide how the reply ended, or mean that the model takes no schema. The prompt states the schema too. */
const TRY_AS_TEXT: ReadonlyArray<AiError["reason"]["_tag"]> = ["StructuredOutputError", "UnsupportedSchemaError"]

const structured = (terms: Terms, prompt: Prompt.Prompt, json: JsonSchema): Effect.Effect<Exchange> =>
  schemaFromJson(json).pipe(
    Effect.flatMap((schema) => terms.languageModel.generateObject({ prompt, schema: schema as Schema.Codec<object> })),
    Effect.map(({ value, finishReason, usage }) => ({
      ...NOTHING,
      ...endingOf(finishReason, usage),
      text: JSON.stringify(value),
    })),
    Effect.catch((error) => {
      if (error._tag === "InvalidArgument" || TRY_AS_TEXT.includes(error.reason._tag)) return streamed(terms, prompt)
      const failure = failureOf(error)
      return failure.reason._tag === "InvalidRequest"
        ? streamed(terms, prompt)
        : Effect.succeed({ ...NOTHING, failure })
    }),
  )

export const askLanguageModel = Effect.fnUntraced(
  function* (terms: Terms, request: Request): Effect.fn.Return<Reply, ProviderError> {
    const { candidate, deadlines } = terms
    const prompt = promptOf(request)
    const late = timedOut("its answer was not finished in", deadlines.attemptTimeout, "attemptTimeoutSeconds")
    const got = yield* Effect.timeoutOrElse(
      request.schema ? structured(terms, prompt, request.schema) : streamed(terms, prompt),
      { duration: deadlines.attemptTimeout, orElse: () => Effect.succeed<Exchange>({ ...NOTHING, failure: late }) },
    )
    const { text, end, usage } = got
    yield* Effect.annotateCurrentSpan(responseAttributes(got, usage, safeDetail))

    const fault = faultIn(got, droppedInput(request, usage?.inputTokens ?? 0, candidate.contextWindow))
    if (fault === undefined) return { text, truncated: end?.ending === "truncated", ...(usage && { usage }) }
    const { reason, detail } = fault
    yield* Effect.annotateCurrentSpan("error.type", reason._tag)
    return yield* new ProviderError({ model: nameOf(candidate), reason, detail: safeDetail(detail), usage })
  },
  (asking, { candidate }, request) =>
    Effect.withSpan(asking, "Provider.ask", { kind: "client", attributes: requestAttributes(candidate, request) }),
)
