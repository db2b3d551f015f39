import { afterEach, describe, expect, it, vi } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { loopback, refusing, streaming, wire } from "../support/servers.ts"
import { askAt, COUNTED, counted, error, exchange, image, KEY, NAMES, newLedger, pdf, sentBy } from "./support.ts"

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
      const { url, body } = yield* sentBy("chat", { provider: "local" })
      expect(url).toBe("/v1/chat/completions")
      expect(Object.keys(body).sort()).toEqual(["max_tokens", "messages", "model", "stream", "stream_options"])
    }),
  )
})

it.effect("a compatible server gets neighbouring texts as one part", () =>
  Effect.gen(function* () {
    const documents = [{ type: "text", text: "One." }, image, { type: "text", text: "Two." }]
    const { body } = yield* sentBy("chat", { provider: "local", request: { documents } })
    expect(body.messages[0].content.map(({ text }) => text)).toEqual(["Be exact.\n\nOne.", undefined, "Two.\n\nWhy?"])
  }),
)

describe.each(NAMES)("through %s", (name) => {
  it.effect("a JPEG is named as one", () =>
    Effect.gen(function* () {
      const { body } = yield* sentBy(name, { request: { documents: [{ ...image, mimeType: "image/jpeg" }] } })
      expect(JSON.stringify(body).match(/image\/\w+/g)).toEqual(["image/jpeg"])
    }),
  )

  it.effect("another provider's server gets none of a vendor's keys or headers", () =>
    Effect.gen(function* () {
      const keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"]
      for (const variable of [...keys, "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) vi.stubEnv(variable, "vendor-secret")
      for (const vendor of ["OPENAI", "ANTHROPIC"]) {
        vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-team: vendor-secret\nauthorization: vendor-secret")
      }
      const endpoint = { apiKey: undefined, headers: { "x-own": Redacted.make("mine") } }
      const { headers } = yield* sentBy(name, { provider: "other", endpoint })
      expect(JSON.stringify(headers)).not.toMatch(/vendor-secret|authorization|api-key/)
      expect(headers["x-own"]).toBe("mine")
    }),
  )

  it.effect("a base URL's query follows the API's path", () =>
    Effect.gen(function* () {
      const { url } = yield* sentBy(name, { endpoint: { query: Redacted.make("code=a%2Fb") } })
      expect(url).toMatch(/(messages\?|completions\?|responses\?|alt=sse&)code=a%2Fb$/)
    }),
  )

  it.effect("every file arrives whole and in its place, beside text of any script", () =>
    Effect.gen(function* () {
      const files = [5, 300_000, 300_001, 300_002].map((size) => Buffer.alloc(size, `file ${size}`))
      const documents = files.flatMap((bytes) => [
        { type: "text", text: '日本語 "é" 😀' },
        { ...pdf, bytes },
      ])
      const body = JSON.stringify((yield* sentBy(name, { request: { documents } })).body)
      const arrived = Array.from(body.matchAll(/(?:"data":"|base64,)([^"]*)"/g), ([, data]) => data)
      expect(arrived.join() === files.map((bytes) => bytes.toString("base64")).join()).toBe(true)
      expect(body.split('日本語 \\"é\\" 😀')).toHaveLength(5)
    }),
  )
})

describe("a schema", () => {
  const total = { type: "number", minimum: 0 }
  const schema = { type: "object", properties: { total, note: { type: "string" } }, required: ["total"] }
  const record = { type: "object", properties: { totals: { type: "object", additionalProperties: total } } }
  const strict = {
    type: "object",
    properties: { total, note: { anyOf: [{ type: "string" }, { type: "null" }] } },
    required: ["total", "note"],
    additionalProperties: false,
  }
  const formatIn = {
    anthropic: (body) => body.output_config?.format,
    google: ({ generationConfig: { responseMimeType: type, responseJsonSchema } }) =>
      type && { type, schema: responseJsonSchema },
    chat: (body) => body.response_format?.json_schema,
    responses: (body) => body.text?.format,
  }
  const bounded = { type: "number", description: "{minimum: 0}" }
  const closed = { ...strict, properties: { ...strict.properties, total: bounded } }

  it.effect.each([
    ["anthropic", "anthropic", schema, { type: "json_schema", schema: closed }],
    ["anthropic", "anthropic", record, undefined],
    ["google", "google", record, { type: "application/json", schema: record }],
    ["chat", "openai", schema, { name: "answer", strict: true, schema: strict }],
    ["chat", "openai", record, { name: "answer", strict: false, schema: record }],
    ["chat", "local", schema, { name: "answer", strict: false, schema }],
    ["responses", "openai", schema, { type: "json_schema", name: "answer", strict: true, schema: strict }],
  ] as const)("goes in the form that is taken: %j", ([name, provider, given, format]) =>
    Effect.gen(function* () {
      const { body } = yield* sentBy(name, { provider, request: { schema: given } })
      expect(formatIn[name](body)).toEqual(format)
    }),
  )

  it.effect.each([
    ["anthropic", refusing(400, error({ message: "Schema is too complex for compilation." }))],
    ["anthropic", refusing(400, error({ message: "The compiled grammar is too large." }))],
    ["google", refusing(400, error({ message: "Request contains an invalid argument.", status: "INVALID_ARGUMENT" }))],
    ["google", refusing(400, error({ message: "Constraint has too many states.", status: "INVALID_ARGUMENT" }))],
    ["chat", refusing(422, { detail: [{ msg: "Extra inputs are not permitted" }] })],
    ["chat", refusing(500, error({ message: "JSON schema conversion failed" }))],
    ["responses", refusing(400, error({ code: "invalid_json_schema" }))],
  ] as const)("is left out for a server that refuses it: %j", ([name, refuse]) =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { body }) =>
        (formatIn[name](body) ? refuse : streaming(wire[name]("{}")))(response),
      )
      expect((yield* askAt(server, name, { request: { schema }, ledger: newLedger() })).text).toBe("{}")
      expect(server.requests).toHaveLength(2)
    }),
  )

  it.effect("that Anthropic fails to hold to is left out, and both requests are counted", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { body }) =>
        streaming(counted("anthropic", "{}", body.output_config && "schema_enforcement_failed"))(response),
      )
      const ledger = newLedger()
      yield* askAt(server, "anthropic", { request: { schema }, ledger })
      expect(ledger.usage()).toMatchObject({ requests: 2, inputTokens: 2 * COUNTED.inputTokens })
      expect(ledger.failures).toMatchObject([{ error: expect.stringContaining("schema_enforcement_failed") }])
    }),
  )

  it.effect.each([401, 413, 429, 503])("is not blamed for a %i", (status) =>
    Effect.gen(function* () {
      const { outcome } = yield* exchange("chat", refusing(status, ""), { request: { schema } })
      expect(outcome.detail).toBe(`HTTP ${status}`)
    }),
  )
})

describe("caching", () => {
  const fieldsIn = (body) => JSON.stringify(body).match(/\w*cache\w*/g) ?? []
  const contentOf = (body) => (body.messages ?? body.input)[0].content

  it.effect("marks Anthropic's last document, not the question", () =>
    Effect.gen(function* () {
      const { body } = yield* sentBy("anthropic", { request: { cache: true } })
      expect(contentOf(body).map((part) => part.cache_control)).toEqual([undefined, { type: "ephemeral" }, undefined])
    }),
  )

  it.effect.each(["chat", "responses"])("has OpenAI write the documents alone, or nothing, through %s", (name) =>
    Effect.gen(function* () {
      const { body } = yield* sentBy(name, { model: "gpt-6-astra", request: { cache: true } })
      expect(contentOf(body).at(-2).prompt_cache_breakpoint).toEqual({ mode: "explicit" })
      expect(fieldsIn(body)).toEqual(["prompt_cache_breakpoint", "prompt_cache_options"])
      const once = (yield* sentBy(name, { model: "gpt-5.6-luna" })).body
      expect([fieldsIn(once), once.prompt_cache_options]).toEqual([["prompt_cache_options"], { mode: "explicit" }])
    }),
  )

  it.effect.each([
    ["anthropic", {}],
    ["google", { request: { cache: true } }],
    ["chat", { model: "gpt-5.4-mini", request: { cache: true } }],
    ["chat", { model: "gpt-35-turbo", request: { cache: true } }],
    ["chat", { model: "gpt-6-astra", provider: "local", request: { cache: true } }],
  ] as const)("adds no field in %j", ([name, options]) =>
    Effect.map(sentBy(name, options), ({ body }) => expect(fieldsIn(body)).toEqual([])),
  )

  it.effect.each(["anthropic", "chat"])("is given up where a gateway to %s refuses its fields", (name) =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { body }) => {
        const [field] = fieldsIn(body)
        return (field ? refusing(400, error({ param: field })) : streaming(wire[name]("Yes.")))(response)
      })
      const options = { model: "gpt-6-astra", request: { cache: true } }
      expect((yield* Effect.flip(askAt(server, name, options))).reason).toMatchObject({ option: "cache" })
      expect(server.requests).toHaveLength(1)
      expect((yield* askAt(server, name, { ...options, ledger: newLedger() })).text).toBe("Yes.")
    }),
  )
})

it.effect("Anthropic's citations come back as quotes of the file that they name", () =>
  Effect.gen(function* () {
    const citing = (citation) => ({ type: "content_block_delta", delta: { type: "citations_delta", citation } })
    const place = { type: "page_location", start_page_number: 3, end_page_number: 4, cited_text: "Due in May.\r\n" }
    const cited = [citing({ ...place, document_index: 1 }), citing({ ...place, document_index: 7 })]
    const request = { cite: true, documents: [pdf, image, { ...pdf, name: "b.pdf" }] }
    const events = wire.anthropic("May.").toSpliced(2, 0, ...cited)
    const { outcome, sent } = yield* exchange("anthropic", streaming(events), { request })
    expect(outcome.quotes).toEqual([{ name: "b.pdf", page: 3, quote: "Due in May." }])
    expect(sent.body.messages[0].content.map((part) => part.citations?.enabled)).toEqual([
      true,
      undefined,
      true,
      undefined,
    ])
  }),
)
