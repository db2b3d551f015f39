import { LLMock } from "@copilotkit/aimock"
import { afterAll, describe, expect, it } from "@effect/vitest"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { askAt, NAMES } from "./support.ts"

const ANSWER = "The lens is cleaned on Tuesdays, before the lamp is lit."

/** A server that others wrote, so that our idea of each API is not checked against itself alone. */
const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 8 })
  .onMessage("When?", { content: ANSWER })
  .onMessage("As JSON", { content: '{"day":"Tuesday"}' })
  .onMessage("Break off", { content: ANSWER }, { truncateAfterChunks: 3, latency: 1 })
  .onMessage("Too soon", { error: { message: "Slow down.", type: "rate_limit_error" }, status: 429, retryAfter: 7 })
const server = { url: await mock.start() }
afterAll(() => mock.stop())

describe.each(NAMES)("aimock, through %s", (name) => {
  const ask = (request, onText?) => askAt(server, name, { request, onText })

  it.effect("streams an answer about a PDF and a picture", () =>
    Effect.gen(function* () {
      const pieces = []
      const reply = yield* ask({ prompt: "When?", cache: true }, (text) => Effect.sync(() => pieces.push(text)))
      expect([reply.text, reply.truncated, pieces.join("")]).toEqual([ANSWER, false, ANSWER])
      expect(pieces.length).toBeGreaterThan(3)
    }),
  )

  it.effect("answers to a schema", () =>
    Effect.gen(function* () {
      const schema = { type: "object", properties: { day: { type: "string" } } }
      expect(JSON.parse((yield* ask({ prompt: "As JSON", schema })).text)).toEqual({ day: "Tuesday" })
    }),
  )

  it.effect("fails on a dropped stream and on a rate limit", () =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(ask({ prompt: "Break off" }))).reason._tag).toBe("Unavailable")
      const limited = yield* Effect.flip(ask({ prompt: "Too soon" }))
      expect([limited.reason._tag, Duration.toSeconds(limited.retryAfter)]).toEqual(["RateLimited", 7])
    }),
  )
})
