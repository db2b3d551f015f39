import { describe, expect, it } from "@effect/vitest"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { refusing, streaming, wire } from "../support/servers.ts"
import { error, outcomeOf, pdf, WAYS } from "./support.ts"

const coded = (error_code) => error({ details: { error_code } })
const saying = (message) => error({ message })
const quota = (violation) => error({ details: [{ violations: [violation] }, { retryDelay: "9s" }] })

const COMMON = [
  ...[408, 409, 500, 502, 503, 504, 529].map((status) => [status, "", "Unavailable"]),
  [429, "not JSON, though labelled so", "RateLimited"],
  [401, error({}), "BadCredentials"],
  [402, error({}), "QuotaExhausted"],
  [403, error({}), "Forbidden"],
  [403, error({ type: "permission_error" }), "BadCredentials"],
  [404, error({}), "InvalidRequest"],
  [413, "", "InputRefused"],
  [200, error({ code: 402 }), "QuotaExhausted"],
  [200, error({ code: 502 }), "Unavailable"],
]
const OPENAI = [
  [429, error({ code: "rate_limit_exceeded" }), "RateLimited"],
  [429, error({ code: "slow_down" }), "RateLimited"],
  [429, error({ type: "insufficient_quota" }), "QuotaExhausted"],
  [429, error({ code: "credit_balance_exhausted" }), "QuotaExhausted"],
  [429, error({ code: "project_spend_limit_exceeded" }), "QuotaExhausted"],
  [429, error({ code: "organization_usage_limit_exceeded" }), "QuotaExhausted"],
  [400, error({ code: "context_length_exceeded" }), "InputRefused"],
  [400, error({ code: "invalid_image" }), "InputRefused"],
  [400, error({ code: "image_too_large" }), "InputRefused"],
  [400, error({ code: "content_filter" }), "Refused"],
  [403, error({ metadata: { flagged_input: "…" } }), "Refused"],
  [500, saying("you may need to provide the mmproj"), "PicturesRefused"],
  [400, saying("At most 1 image(s) may be provided in one request."), "PicturesRefused"],
  [404, saying("No endpoints found that support image input"), "PicturesRefused"],
  [500, error({ type: "exceed_context_size_error" }), "InputRefused"],
]
const RESPONSES = {
  anthropic: [
    [429, error({ type: "rate_limit_error" }), "RateLimited"],
    [429, coded("enforced_spend_limit_reached"), "QuotaExhausted"],
    [429, coded("contract_spend_limit_reached"), "QuotaExhausted"],
    [400, saying("Your credit balance is too low"), "QuotaExhausted"],
    [400, saying("You have reached your specified API usage limits"), "QuotaExhausted"],
    [400, coded("media_processing_failed"), "InputRefused"],
    [400, coded("document_text_limit_exceeded"), "InputRefused"],
    [400, coded("image_dimensions_too_large"), "InputRefused"],
    [400, saying("Output blocked by content filtering policy"), "Refused"],
    [400, saying("A maximum of 100 PDF pages may be provided."), "InputRefused"],
  ],
  google: [
    [400, error({ status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] }), "BadCredentials"],
    [400, error({ status: "FAILED_PRECONDITION" }), "BadCredentials"],
    [400, error({ status: "INVALID_ARGUMENT", message: "The document has no pages." }), "InputRefused"],
    [429, quota({ quotaId: "RequestsPerDayPerProject" }), "QuotaExhausted"],
    [429, quota({ quotaId: "RequestsPerMinute", quotaValue: "0" }), "QuotaExhausted"],
    [429, quota({ quotaId: "RequestsPerMinute", quotaValue: "10" }), "RateLimited"],
  ],
  chat: OPENAI,
  responses: OPENAI,
}

const failedWith = (code) => ({ type: "response.failed", response: error({ code }) })
const EVENTS = {
  anthropic: Object.entries({
    overloaded_error: "Unavailable",
    api_error: "Unavailable",
    rate_limit_error: "RateLimited",
    throttlingException: "RateLimited",
    validationException: "InvalidRequest",
    billing_error: "QuotaExhausted",
    authentication_error: "BadCredentials",
    request_too_large: "InputRefused",
    invalid_request_error: "InvalidRequest",
  }).map(([type, reason]) => [{ type: "error", ...error({ type }) }, reason]),
  google: [
    [error({ code: 429, status: "RESOURCE_EXHAUSTED" }), "RateLimited"],
    [error({ code: 503, status: "UNAVAILABLE" }), "Unavailable"],
  ],
  chat: [
    [error({ code: 402 }), "QuotaExhausted"],
    [error({ code: "server_error" }), "Unavailable"],
    [{ error: "the model crashed" }, "Unavailable"],
  ],
  responses: [
    [failedWith("rate_limit_exceeded"), "RateLimited"],
    [failedWith("server_error"), "Unavailable"],
    [failedWith("image_parse_error"), "InputRefused"],
    [failedWith("invalid_prompt"), "Refused"],
    [{ type: "error", code: "insufficient_quota", message: "No." }, "QuotaExhausted"],
  ],
}

describe.each(WAYS)("through $name, hosted: $hosted, and in one request", ({ name, hosted }) => {
  const failureOf = (respond) => outcomeOf(name, respond, { hosted })

  it.effect.each([...COMMON, ...RESPONSES[name]])("a refusal is read from %j", ([status, body, tag]) =>
    Effect.map(failureOf(refusing(status, body)), ({ reason }) => expect(reason._tag).toBe(tag)),
  )

  it.effect.each(EVENTS[name])("half an answer is lost to the event %j", ([event, tag]) =>
    Effect.map(failureOf(streaming([...wire[name]("Half").slice(0, -1), event])), ({ reason }) =>
      expect(reason._tag).toBe(tag),
    ),
  )

  it.effect.each([
    [{ "retry-after-ms": "1500", "retry-after": "9" }, "", 1500],
    [{ "retry-after": "7" }, "", 7000],
    [{ "retry-after": new Date(20_000).toUTCString() }, "", 20_000],
    [{ "retry-after": "soon" }, "", 0],
    [{}, error({ details: [{ retryDelay: "36s" }] }), 36_000],
  ] as const)("the wait is read from %j", ([headers, body, millis]) =>
    Effect.map(failureOf(refusing(429, body, headers)), ({ retryAfter }) =>
      expect(Duration.toMillis(retryAfter)).toBe(millis),
    ),
  )

  it.effect("x-should-retry is obeyed", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(refusing(500, "", { "x-should-retry": "false" }))).isRetryable).toBe(false)
      expect((yield* failureOf(refusing(400, "", { "x-should-retry": "true" }))).isRetryable).toBe(true)
    }),
  )
})

it.effect.each([
  [500, error({ type: "exceed_context_size_error", n_prompt_tokens: 9000, n_ctx: 8192 })],
  [400, saying("request (9000 tokens) exceeds the available context size (8192 tokens)")],
  [400, saying("This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.")],
  [400, { message: "The decoder prompt (length 9000) is longer than the maximum model length of 8192." }],
  [400, { error: "The model is loaded with context length of only 8192 tokens, which is not enough." }],
  [400, saying("Input tokens exceed the configured limit of 8192 tokens.")],
  [400, saying("Prompt contains 9000 tokens, too large for model with 8192 maximum context length")],
  [400, saying("prompt is too long: 9000 tokens > 8192 maximum")],
  [400, saying("input length and `max_tokens` exceed context limit: 5000 + 4096 > 8192")],
  [400, saying("The input token count (9000) exceeds the maximum number of tokens allowed (8192).")],
  [429, saying("Request too large for m on tokens per min (TPM): Limit 8192, Requested 9000.")],
] as const)("the context's size is read from %j", ([status, body]) =>
  Effect.map(outcomeOf("chat", refusing(status, body)), ({ reason }) =>
    expect(reason).toEqual({ _tag: "InputRefused", contextWindow: 8192, because: "size" }),
  ),
)

it.live.each([
  ["invalid_image", "media"],
  ["image_too_large", "media"],
  ["context_length_exceeded", "size"],
  ["INVALID_ARGUMENT", undefined],
])("the cause of a refused input is read from %j", ([code, because]) =>
  Effect.map(outcomeOf("chat", refusing(400, { error: { code, message: "No." } })), ({ reason }) =>
    expect(reason).toEqual({ _tag: "InputRefused", because }),
  ),
)

describe("a request that the server quotes", () => {
  const lines = ["Your credit balance is 40.", "Images are not supported here", "The maximum context length is 2000"]
  const documents = [
    { ...pdf, name: "usage_limit.pdf" },
    { type: "text", text: lines.join("\n") },
  ]
  const reasonFor = (respond) =>
    Effect.map(
      outcomeOf("chat", respond, { request: { documents, pages: [{ name: "PerDay.PDF", page: 1, markdown: "" }] } }),
      ({ reason }) => reason._tag,
    )

  it.effect.each([
    [400, saying("The PDF usage_limit.pdf is not valid"), "InputRefused"],
    [503, error({ input: 'name="PerDay.PDF"' }), "Unavailable"],
    [503, error({ input: lines.join("\n") }), "Unavailable"],
    [429, saying(`Slow down: ${JSON.stringify({ text: lines.join("\n") })}`), "RateLimited"],
    [422, saying("Bad field, input_value='Your credit balance i...ext length is 2000'"), "InvalidRequest"],
    [403, error({ metadata: { flagged_input: lines[0] } }), "Refused"],
    [400, saying("Your credit balance is too low"), "QuotaExhausted"],
  ] as const)("is not taken for the server's own words: %j", ([status, body, tag]) =>
    Effect.map(reasonFor(refusing(status, body)), (got) => expect(got).toBe(tag)),
  )

  it.effect("nor is it in an error event", () =>
    Effect.map(reasonFor(streaming([error({ code: 502, input: lines[0] })])), (got) => expect(got).toBe("Unavailable")),
  )
})
