/** A `LanguageModel` as a model function, with its errors read as reasons that tell the fallback what to do. */
import * as AiError from "effect/ai/AiError"
import type { LanguageModel } from "effect/ai/LanguageModel"
import * as Prompt from "effect/ai/Prompt"
import type * as Response from "effect/ai/Response"
import { CurrentSpanTransformer, type SpanTransformer } from "effect/ai/Telemetry"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Option from "effect/Option"
import type * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { type Ending, messageParts, type ModelFunction, type ReplyEvent, type Request } from "../../domain/model.ts"
import type { Failure, Reason } from "../../domain/ProviderError.ts"
import { count, endingEvent, joinTextParts } from "../../providers/adapter.ts"
import { classifyRefusal, classifyThrown } from "../../providers/classify.ts"
import { schemaFromJson } from "../../request/jsonSchema.ts"

const reasonForAiError = (reason: AiError.AiErrorReason, request: Request): Reason => {
  switch (reason._tag) {
    case "RateLimitError":
      return { _tag: "RateLimited", retryAfter: reason.retryAfter }
    case "QuotaExhaustedError":
      return { _tag: "QuotaExhausted" }
    case "ContentPolicyError":
      return { _tag: "Refused" }
    case "InvalidOutputError":
    case "InvalidResponseError":
      return { _tag: "BadReply" }
    case "StructuredOutputError":
    case "UnsupportedSchemaError":
      return { _tag: "InvalidRequest" }
    case "NetworkError":
      return { _tag: reason.isRetryable ? "Unavailable" : "InvalidRequest" }
    default: {
      // Only the server's words tell a context that is too small, or pictures refused, from other failures.
      const http = "http" in reason ? reason.http : undefined
      const status = http?.response?.status ?? (reason.isRetryable ? 500 : 400)
      const body = `${reason.message} ${http?.body ?? ""}`
      return classifyRefusal({ status, headers: new Headers(), body }, 0, request).reason
    }
  }
}

/** An error inside a stream may be any value. */
const failureOf = (error: unknown, request: Request): Failure => {
  if (!AiError.isAiError(error)) return classifyThrown(error instanceof Error ? error : { error }, 0, request)
  const { reason } = error
  // Servers quote a key that they refuse.
  if (reason._tag === "AuthenticationError") {
    const _tag = reason.kind === "InsufficientPermissions" ? "Forbidden" : "BadCredentials"
    return { reason: { _tag }, detail: reason.kind }
  }
  return { reason: reasonForAiError(reason, request), detail: reason.message }
}

const ENDINGS: Record<string, Ending> = { stop: "complete", length: "truncated", "content-filter": "refused" }

const promptOf = (request: Request): Prompt.Prompt =>
  Prompt.fromMessages([
    Prompt.systemMessage({ content: request.instructions }),
    Prompt.userMessage({
      content: joinTextParts(messageParts(request)).map((part) => {
        if (part.type === "text") return Prompt.textPart({ text: part.text })
        return part.type === "image"
          ? Prompt.filePart({ mediaType: part.mimeType, data: part.bytes })
          : Prompt.filePart({ mediaType: "application/pdf", fileName: part.name, data: part.bytes })
      }),
    }),
  ])

const finished = (reason: string, { inputTokens, outputTokens }: Response.Usage): ReplyEvent => ({
  ...endingEvent(ENDINGS, reason),
  usage: {
    inputTokens: count(inputTokens.total),
    outputTokens: count(outputTokens.total),
    cacheReadTokens: count(inputTokens.cacheRead),
    cacheWriteTokens: count(inputTokens.cacheWrite),
  },
})

const streamed = (model: LanguageModel, request: Request): Stream.Stream<ReplyEvent, Failure> =>
  model.streamText({ prompt: promptOf(request) }).pipe(
    Stream.mapEffect((part): Effect.Effect<ReplyEvent, unknown> => {
      if (part.type === "error") return Effect.fail(part.error)
      if (part.type === "finish") return Effect.succeed(finished(part.reason, part.usage))
      return Effect.succeed({ text: part.type === "text-delta" ? part.delta : "" })
    }),
    Stream.mapError((error) => failureOf(error, request)),
    Stream.prepend<ReplyEvent>([{ ending: "unfinished" }]),
  )

const structured = Effect.fnUntraced(function* (
  model: LanguageModel,
  request: Request,
  json: JsonSchema,
): Effect.fn.Return<ReplyEvent, Failure> {
  const schema = yield* Effect.mapError(schemaFromJson(json), ({ message }): Failure => ({
    reason: { _tag: "InvalidRequest" },
    detail: message,
  }))
  // The error for a reply that does not decode tells neither how it ended nor what it cost. Only this hook does.
  let end: ReplyEvent | undefined
  const hostHook = Option.getOrUndefined(yield* Effect.serviceOption(CurrentSpanTransformer))
  const hook: SpanTransformer = (seen) => {
    hostHook?.(seen)
    for (const part of seen.response) if (part.type === "finish") end = finished(part.reason, part.usage)
  }
  return yield* model.generateObject({ prompt: promptOf(request), schema: schema as Schema.Codec<object> }).pipe(
    Effect.provideService(CurrentSpanTransformer, hook),
    Effect.map(({ value, finishReason, usage }) => ({ ...finished(finishReason, usage), text: JSON.stringify(value) })),
    Effect.catch((error) =>
      error.reason._tag === "StructuredOutputError" && end !== undefined
        ? Effect.succeed({ ...end, text: error.reason.responseText })
        : Effect.fail(failureOf(error, request)),
    ),
  )
})

export const askLanguageModel =
  (model: LanguageModel): ModelFunction =>
  (request) =>
    request.schema ? structured(model, request, request.schema) : streamed(model, request)
