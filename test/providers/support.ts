import Anthropic from "@anthropic-ai/sdk"
import { expect } from "@effect/vitest"
import { GoogleGenAI } from "@google/genai"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import OpenAI from "openai"
import { Provider, Settings } from "../../src/index.ts"
import { makeLedger } from "../../src/pipeline/attempts.ts"
import { loopback, streaming, wire } from "../support/servers.ts"
import { candidate } from "../support/stages.ts"

export const KEY = "sk-Own/key+4f9Qz7Lm2Xw8Rt"
export const pdf = { type: "pdf", name: "a.pdf", bytes: Buffer.from("%PDF") }
export const image = { type: "image", mimeType: "image/png", bytes: Buffer.from("PNG") }
export const REQUEST = { instructions: "Be exact.", documents: [pdf, image], prompt: "Why?", pages: [] }

const quiet = { apiKey: KEY, logLevel: "off" } as const
const openAi = { provider: "openai", path: "/v1", client: (baseURL) => new OpenAI({ ...quiet, baseURL }) }

/** Each `client` is as a host might make it, with the SDK's retries on. */
export const APIS = {
  anthropic: {
    provider: "anthropic",
    api: "anthropic-messages",
    path: "",
    client: (baseURL) => new Anthropic({ ...quiet, baseURL }),
  },
  google: {
    provider: "google",
    api: "google-generative-ai",
    path: "",
    client: (baseUrl) => new GoogleGenAI({ apiKey: KEY, httpOptions: { baseUrl, retryOptions: { attempts: 3 } } }),
  },
  chat: { ...openAi, api: "openai-completions" },
  responses: { ...openAi, api: "openai-responses" },
}
export const NAMES = Object.keys(APIS)

/** Every API, through a client of ours and through a host's. */
export const WAYS = NAMES.flatMap((name) => [false, true].map((hosted) => ({ name, hosted })))

/** Give it to `askAt` for the resends that the pipeline would make. */
export const newLedger = () => makeLedger(Schedule.recurs(0))

export const askAt = (server, name, options = {}) => {
  const { path = APIS[name].path, hosted, endpoint, request, onText, settings, ledger, ...model } = options
  const baseUrl = server.url + path
  const access = hosted ? { client: Redacted.make(APIS[name].client(baseUrl)) } : { apiKey: Redacted.make(KEY) }
  const asked = candidate({
    provider: APIS[name].provider,
    model: "m",
    endpoint: { api: APIS[name].api, baseUrl, headers: {}, ...access, ...endpoint },
    ...model,
  })
  const ask = (to) => Provider.Provider.use((service) => service.ask(to, { ...REQUEST, ...request }, onText))
  const resent = () => ledger.sendTo(asked)((to) => Effect.map(ask(to), (reply) => ({ reply })))
  return (ledger ? Effect.map(resent(), ({ reply }) => reply) : ask(asked)).pipe(
    Effect.provide(Layer.provide(Provider.layer, Settings.layer({ pdf: settings }))),
  )
}

/** One request against a server that responds so. Gives the reply or the error, and what the server got. */
export const exchange = Effect.fnUntraced(function* (name, respond, options = {}) {
  const server = yield* loopback(respond)
  const outcome = yield* Effect.catch(askAt(server, name, options), Effect.succeed)
  expect(server.requests).toHaveLength(1)
  return { outcome, sent: server.requests[0] }
})

export const outcomeOf = (name, respond, options = {}) =>
  Effect.map(exchange(name, respond, options), ({ outcome }) => outcome)

export const sentBy = (name, options = {}) =>
  Effect.map(exchange(name, streaming(wire[name]("Yes.")), options), ({ sent }) => sent)

export const error = (fields) => ({ error: { message: "No.", ...fields } })

/** Each API's stream for an answer of 1,000 tokens in, 600 of them read from the cache, and 50 out. */
export const counted = (name, text, stop?, model = "m") => {
  const events = wire[name](text, stop)
  const details = { cached_tokens: 600 }
  if (name === "anthropic") {
    Object.assign(events[0].message, { model, usage: { input_tokens: 400, cache_read_input_tokens: 600 } })
    events.at(-2).usage = { input_tokens: null, output_tokens: 50 }
  } else if (name === "google") {
    const output = { candidatesTokenCount: 20, thoughtsTokenCount: 30 }
    const usageMetadata = { promptTokenCount: 1000, cachedContentTokenCount: 600, ...output }
    Object.assign(events.at(-1), { modelVersion: model, usageMetadata })
  } else if (name === "chat") {
    const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: details }
    events.push({ model, choices: [], usage })
  } else {
    const usage = { input_tokens: 1000, output_tokens: 50, input_tokens_details: details }
    Object.assign(events.at(-1).response, { model, usage })
  }
  return events
}
export const COUNTED = { inputTokens: 1000, outputTokens: 50, cacheReadTokens: 600, cacheWriteTokens: 0 }
