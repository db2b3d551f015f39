import { afterEach, describe, expect, it, vi } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/testing/TestClock"
import { inspect } from "node:util"
import { Provider, Settings } from "../../src/index.ts"
import { loopback, refusing, streaming, wire, writeEvents } from "../support/servers.ts"
import { candidate } from "../support/stages.ts"

const KEY = "sk-own-key"
const pdf = { type: "pdf", name: "a.pdf", bytes: Buffer.from("%PDF") }
const image = { type: "image", png: Buffer.from("PNG") }
const request = { instructions: "Be exact.", documents: [pdf, image], prompt: "Why?", pages: [] }

const APIS = {
  anthropic: { provider: "anthropic", api: "anthropic-messages", path: "", cut: "max_tokens", refusal: "refusal" },
  google: { provider: "google", api: "google-generative-ai", path: "", cut: "MAX_TOKENS", refusal: "SAFETY" },
  chat: { provider: "openai", api: "openai-completions", path: "/v1", cut: "length", refusal: "content_filter" },
  responses: {
    provider: "openai",
    api: "openai-responses",
    path: "/v1",
    cut: "max_output_tokens",
    refusal: "content_filter",
  },
}

const askAt = (
  server,
  name,
  { provider = APIS[name].provider, path = APIS[name].path, documents = request.documents, ...endpoint } = {},
) =>
  Provider.Provider.use((service) =>
    service.ask(
      candidate({
        provider,
        model: "m",
        endpoint: {
          api: APIS[name].api,
          baseUrl: server.url + path,
          apiKey: Redacted.make(KEY),
          headers: {},
          ...endpoint,
        },
      }),
      { ...request, documents },
    ),
  ).pipe(Effect.provide(Layer.provide(Provider.layer, Settings.layer())))

/** One request against a server that responds so. Gives the reply or the error, and what the server got. */
const exchange = Effect.fnUntraced(function* (name, respond, options = {}) {
  const server = yield* loopback(respond)
  const outcome = yield* Effect.catch(askAt(server, name, options), Effect.succeed)
  expect(server.requests).toHaveLength(1)
  return { outcome, sent: server.requests[0] }
})
const sentBy = (name, options = {}) =>
  Effect.map(exchange(name, streaming(wire[name]("Yes.")), options), ({ sent }) => sent)

afterEach(() => vi.unstubAllEnvs())

describe("the request", () => {
  it.effect("to Anthropic", () =>
    Effect.gen(function* () {
      const { url, headers, body } = yield* sentBy("anthropic")
      expect([url, headers["x-api-key"], headers["anthropic-version"]]).toEqual([
        "/v1/messages",
        KEY,
        expect.any(String),
      ])
      const content = [
        {
          type: "document",
          title: "a.pdf",
          source: { type: "base64", media_type: "application/pdf", data: btoa("%PDF") },
        },
        { type: "image", source: { type: "base64", media_type: "image/png", data: btoa("PNG") } },
        { type: "text", text: "Why?" },
      ]
      expect(body).toEqual({
        model: "m",
        max_tokens: 4096,
        stream: true,
        system: "Be exact.",
        messages: [{ role: "user", content }],
      })
    }),
  )

  it.effect.each(["", "/v1beta"])("to Google at %j", (path) =>
    Effect.gen(function* () {
      vi.stubEnv("GOOGLE_GENAI_USE_VERTEXAI", "true")
      const { url, headers, body } = yield* sentBy("google", { path })
      expect([url, headers["x-goog-api-key"]]).toEqual(["/v1beta/models/m:streamGenerateContent?alt=sse", KEY])
      const parts = [
        { text: 'The PDF named "a.pdf":' },
        { inlineData: { mimeType: "application/pdf", data: btoa("%PDF") } },
        { inlineData: { mimeType: "image/png", data: btoa("PNG") } },
        { text: "Why?" },
      ]
      expect(body).toMatchObject({
        contents: [{ role: "user", parts }],
        store: false,
        generationConfig: { maxOutputTokens: 4096 },
      })
    }),
  )

  it.effect("to OpenAI's Chat Completions", () =>
    Effect.gen(function* () {
      const { url, headers, body } = yield* sentBy("chat")
      expect([url, headers.authorization]).toEqual(["/v1/chat/completions", `Bearer ${KEY}`])
      const content = [
        { type: "text", text: "Be exact." },
        { type: "file", file: { filename: "a.pdf", file_data: `data:application/pdf;base64,${btoa("%PDF")}` } },
        { type: "image_url", image_url: { url: `data:image/png;base64,${btoa("PNG")}` } },
        { type: "text", text: "Why?" },
      ]
      expect(body).toMatchObject({ messages: [{ role: "user", content }], store: false, max_completion_tokens: 4096 })
      expect(body).not.toHaveProperty("max_tokens")
    }),
  )

  it.effect("to OpenAI's Responses", () =>
    Effect.gen(function* () {
      const { url, body } = yield* sentBy("responses")
      expect(url).toBe("/v1/responses")
      expect(body).toMatchObject({ store: false, instructions: "Be exact.", max_output_tokens: 4096 })
      expect(body.input[0].content.map(({ type }) => type)).toEqual(["input_file", "input_image", "input_text"])
    }),
  )

  it.effect("to a compatible server has only the fields that all of them know", () =>
    Effect.gen(function* () {
      const { url, body } = yield* sentBy("chat", { provider: "local", api: "ollama", path: "" })
      expect(url).toBe("/v1/chat/completions")
      expect(Object.keys(body).sort()).toEqual(["max_tokens", "messages", "model", "stream", "stream_options"])
    }),
  )
})

describe.each(Object.keys(APIS))("through %s", (name) => {
  const reasonFor = (respond) => Effect.map(exchange(name, respond), ({ outcome }) => outcome.reason?._tag)

  it.effect("an answer comes back without the model's thinking, marked if cut short", () =>
    Effect.gen(function* () {
      expect((yield* exchange(name, streaming(wire[name]("Yes.")))).outcome).toMatchObject({ text: "Yes.", truncated: false })
      expect((yield* exchange(name, streaming(wire[name]("Ye", APIS[name].cut)))).outcome).toMatchObject({
        text: "Ye",
        truncated: true,
      })
    }),
  )

  it.effect("no other ending is a success", () =>
    Effect.gen(function* () {
      expect(yield* reasonFor(streaming(wire[name]("Half").slice(0, -1)))).toBe("Unavailable")
      expect(yield* reasonFor(streaming(wire[name]("No", APIS[name].refusal)))).toBe("Refused")
      expect(yield* reasonFor(streaming(wire[name]("Eh", "a_new_reason")))).toBe("BadReply")
      expect(yield* reasonFor(streaming(wire[name](" ")))).toBe("BadReply")
      expect(yield* reasonFor(refusing(200, "<html>Welcome</html>", { "content-type": "text/html" }))).toBe(
        "InvalidRequest",
      )
      expect(yield* reasonFor((response) => response.destroy())).toBe("Unavailable")
    }),
  )

  it.effect("the SDK does not retry, and the server's wait is kept", () =>
    Effect.gen(function* () {
      const { outcome } = yield* exchange(name, refusing(429, "not JSON", { "retry-after": "7" }))
      expect([outcome.isRetryable, Duration.toSeconds(outcome.retryAfter)]).toEqual([true, 7])
    }),
  )

  it.effect("a key that the server quotes stays out of the error", () =>
    Effect.gen(function* () {
      const { outcome } = yield* exchange(name, refusing(401, { error: { message: `Incorrect key ${KEY}` } }))
      expect(outcome.message).toMatch(/failed \(\w+\/m\): HTTP 401: Incorrect key <redacted>\. Check/)
      expect(inspect(outcome, { depth: 9 })).not.toContain(KEY)
    }),
  )

  it.effect("another provider's server gets none of a vendor's keys or headers", () =>
    Effect.gen(function* () {
      for (const variable of [
        "OPENAI_API_KEY",
        "OPENAI_ORG_ID",
        "OPENAI_PROJECT_ID",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "GOOGLE_API_KEY",
      ]) {
        vi.stubEnv(variable, "vendor-secret")
      }
      for (const vendor of ["OPENAI", "ANTHROPIC"])
        vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-team: vendor-secret\nauthorization: vendor-secret")
      const { headers } = yield* sentBy(name, {
        provider: "other",
        apiKey: undefined,
        headers: { "x-own": Redacted.make("mine") },
      })
      expect(JSON.stringify(headers)).not.toMatch(/vendor-secret|authorization|api-key/)
      expect(headers["x-own"]).toBe("mine")
    }),
  )

  it.effect("a redirect is not followed", () =>
    Effect.gen(function* () {
      const elsewhere = yield* loopback(streaming(wire[name]("Yes.")))
      expect(yield* reasonFor(refusing(307, "", { location: elsewhere.url }))).toBe("InvalidRequest")
      expect(elsewhere.requests).toEqual([])
    }),
  )

  it.effect.each(["interrupted", "silent"])("the socket is closed when the call is %s", (how) =>
    Effect.gen(function* () {
      const [asked, closed] = [yield* Deferred.make<void>(), yield* Deferred.make<void>()]
      const server = yield* loopback((response) => {
        response.on("close", () => Deferred.doneUnsafe(closed, Effect.void))
        writeEvents(response, wire[name]("Half").slice(0, 1))
        Deferred.doneUnsafe(asked, Effect.void)
      })
      const fiber = yield* Effect.forkChild(askAt(server, name))
      yield* Deferred.await(asked)
      if (how === "interrupted") yield* Fiber.interrupt(fiber)
      else {
        yield* Effect.repeat(TestClock.adjust("5 minutes"), { until: () => fiber.pollUnsafe() !== undefined })
        expect((yield* Effect.flip(Fiber.join(fiber))).reason._tag).toBe("TimedOut")
      }
      expect(yield* Effect.as(Deferred.await(closed), "closed")).toBe("closed")
    }),
  )
})

describe("a failure", () => {
  const error = (fields) => ({ error: { message: "No.", ...fields } })

  it.effect.each([
    ["anthropic", 529, error({ type: "overloaded_error" }), "Unavailable"],
    ["anthropic", 429, error({ details: { error_code: "enforced_spend_limit_reached" } }), "QuotaExhausted"],
    ["anthropic", 400, error({ message: "Your credit balance is too low" }), "QuotaExhausted"],
    ["anthropic", 400, error({ details: { error_code: "media_processing_failed" } }), "InputRefused"],
    ["anthropic", 413, "", "InputRefused"],
    ["anthropic", 404, error({ type: "not_found_error" }), "InvalidRequest"],
    ["google", 400, error({ status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] }), "BadCredentials"],
    ["google", 400, error({ status: "INVALID_ARGUMENT", message: "The document has no pages." }), "InputRefused"],
    ["google", 429, error({ details: [{ violations: [{ quotaId: "RequestsPerDayPerProject" }] }] }), "QuotaExhausted"],
    ["google", 429, error({ details: [{ violations: [{ quotaId: "RequestsPerMinute" }] }] }), "RateLimited"],
    ["chat", 429, error({ type: "insufficient_quota" }), "QuotaExhausted"],
    ["chat", 400, error({ code: "context_length_exceeded" }), "InputRefused"],
    ["chat", 500, error({ message: "you may need to provide the mmproj" }), "PicturesRefused"],
    ["chat", 500, error({ type: "exceed_context_size_error" }), "InputRefused"],
    ["chat", 404, error({ message: "No endpoints found that support image input" }), "PicturesRefused"],
    ["chat", 200, error({ code: 402 }), "QuotaExhausted"],
    ["chat", 200, error({ code: 502 }), "Unavailable"],
  ] as const)("is read from %j", ([name, status, body, reason]) =>
    Effect.gen(function* () {
      expect((yield* exchange(name, refusing(status, body))).outcome.reason._tag).toBe(reason)
    }),
  )

  it.effect.each([
    ["anthropic", { type: "error", ...error({ type: "overloaded_error" }) }, "Unavailable"],
    ["anthropic", { type: "error", ...error({ type: "invalid_request_error" }) }, "InvalidRequest"],
    ["google", error({ code: 429, status: "RESOURCE_EXHAUSTED" }), "RateLimited"],
    ["google", { promptFeedback: { blockReason: "SAFETY" } }, "Refused"],
    ["chat", error({ code: 402 }), "QuotaExhausted"],
    ["chat", { choices: [{ delta: { refusal: "I cannot." }, finish_reason: "stop" }] }, "Refused"],
    ["responses", { type: "response.failed", response: error({ code: "rate_limit_exceeded" }) }, "RateLimited"],
  ] as const)("is read from the stream event %j", ([name, event, reason]) =>
    Effect.gen(function* () {
      expect((yield* exchange(name, streaming([event]))).outcome.reason._tag).toBe(reason)
    }),
  )

  it.effect.each([
    [{ "retry-after-ms": "1500", "retry-after": "9" }, "", 1500],
    [{ "retry-after": new Date(20_000).toUTCString() }, "", 20_000],
    [{}, error({ details: [{ retryDelay: "36s" }] }), 36_000],
    [{}, "", 0],
  ] as const)("carries the wait in %j", ([headers, body, millis]) =>
    Effect.gen(function* () {
      const { outcome } = yield* exchange("google", refusing(429, body, headers))
      expect(Duration.toMillis(outcome.retryAfter)).toBe(millis)
    }),
  )

  it.effect("is not hidden by a local model's thinking", () =>
    Effect.gen(function* () {
      const answerTo = (content) =>
        Effect.map(
          exchange("chat", streaming(wire.chat(content))),
          ({ outcome }) => outcome.text ?? outcome.reason._tag,
        )
      expect(yield* answerTo("<think>Hmm.</think>")).toBe("BadReply")
      expect(yield* answerTo("<think>Hmm.</think>\nYes.")).toBe("Yes.")
      expect(
        yield* answerTo([
          { type: "thinking", text: "Hmm." },
          { type: "text", text: "Yes." },
        ]),
      ).toBe("Yes.")
    }),
  )

  it.effect("obeys x-should-retry", () =>
    Effect.gen(function* () {
      expect((yield* exchange("chat", refusing(500, "", { "x-should-retry": "false" }))).outcome.isRetryable).toBe(
        false,
      )
      expect((yield* exchange("chat", refusing(400, "", { "x-should-retry": "true" }))).outcome.isRetryable).toBe(true)
    }),
  )

  it.effect("is found where a server drops input in silence", () =>
    Effect.gen(function* () {
      const options = { provider: "local", documents: [{ type: "text", text: "word ".repeat(9000) }] }
      const counting = (prompt_tokens) => streaming([...wire.chat("Yes."), { choices: [], usage: { prompt_tokens } }])
      expect((yield* exchange("chat", counting(30), options)).outcome.reason._tag).toBe("InputDropped")
      expect((yield* exchange("chat", counting(8192), options)).outcome.reason._tag).toBe("InputDropped")
      expect((yield* exchange("chat", counting(9100), options)).outcome.text).toBe("Yes.")
    }),
  )
})
