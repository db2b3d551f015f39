import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import * as TestClock from "effect/testing/TestClock"
import { once } from "node:events"
import { Readable } from "node:stream"
import { setTimeout } from "node:timers/promises"
import { AnswerText } from "../../src/providers/exchange.ts"
import { loopback, refusing, streaming, wire, writeEvents } from "../support/servers.ts"
import { seeded } from "../support/stages.ts"
import { askAt, outcomeOf, WAYS } from "./support.ts"

const SSE = { "content-type": "text/event-stream" }
const pause = Effect.promise(() => setTimeout(10))

const endless = (status, headers, chunk) => (response) => {
  const chunks = new Readable({ read: () => chunks.push(chunk) })
  chunks.pipe(response.writeHead(status, headers))
}

describe.each(WAYS)("through $name, hosted: $hosted", ({ name, hosted }) => {
  const reasonFor = (respond) => Effect.map(outcomeOf(name, respond, { hosted }), ({ reason }) => reason?._tag)
  /** The events up to and with the text, and those after it. */
  const opening = (text) => wire[name](text).slice(0, name === "anthropic" ? -2 : -1)
  const closing = wire[name]("").slice(opening("").length)

  /** A call whose server has the request, and leaves the response to the test. */
  const inFlight = Effect.fnUntraced(function* (options = {}) {
    const asked = yield* Deferred.make()
    const server = yield* loopback((response) => Deferred.doneUnsafe(asked, Effect.succeed(response)))
    const fiber = yield* Effect.forkChild(askAt(server, name, { hosted, ...options }))
    const response = yield* Deferred.await(asked)
    const closed = once(response, "close")
    return { fiber, response, closed: Effect.promise(() => closed.then(() => true)) }
  })

  it.effect.each([
    ["closes early", streaming(wire[name]("Half").slice(0, -1)), "Unavailable"],
    ["is empty", streaming([]), "Unavailable"],
    [
      "is not JSON",
      (response) => response.writeHead(200, SSE).end("event: message_stop\ndata: {oh\n\n"),
      "Unavailable",
    ],
    ["dies before its headers", (response) => response.destroy(), "Unavailable"],
    [
      "dies midway",
      (response) => response.writeHead(200, SSE).write("data: {", () => response.destroy()),
      "Unavailable",
    ],
    ["is an HTML page", refusing(200, "<html>Sign in</html>", { "content-type": "text/html" }), "InvalidRequest"],
    ["is an unlabelled page", (response) => response.end("<html>Sign in</html>"), "Unavailable"],
    ["is one JSON value", refusing(200, { ok: true }), "InvalidRequest"],
    ["has no body", (response) => response.writeHead(204).end(), "InvalidRequest"],
    ["is one endless line", endless(200, SSE, "x".repeat(65_536)), "BadReply"],
    ["is an endless page", endless(200, { "content-type": "text/html" }, "<p>".repeat(9999)), "InvalidRequest"],
    [
      "is endless text",
      streaming(
        Array(50)
          .fill(opening("x".repeat(100_000)))
          .flat(),
      ),
      "BadReply",
    ],
  ] as const)("a response that %s fails", ([, respond, reason]) =>
    Effect.map(reasonFor(respond), (found) => expect(found).toBe(reason)),
  )

  it.effect("an endless error is cut short", () =>
    Effect.gen(function* () {
      const outcome = yield* outcomeOf(name, endless(503, {}, "Busy. ".repeat(9999)), { hosted })
      expect([outcome.reason._tag, outcome.message.length < 600]).toEqual(["Unavailable", true])
    }),
  )

  it.effect("an event with no data: prefix fails the answer, which would lack its text", () =>
    Effect.gen(function* () {
      const respond = (response) => {
        writeEvents(response, opening("It is "))
        response.write(`${JSON.stringify(opening("not ").at(-1))}\n\n`)
        streaming([...opening("due."), ...closing])(response)
      }
      expect(yield* reasonFor(respond)).toBe("Unavailable")
    }),
  )

  it.effect.each([
    ["no name", (event) => `data: ${JSON.stringify(event)}\n\n`],
    [
      "a stray line before it",
      (event) => `keepalive\n${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    ],
  ])("an event with %s is read, or fails the answer", ([, written]) =>
    Effect.gen(function* () {
      const respond = (response) => {
        writeEvents(response, opening("It is "))
        response.write(written(opening("not ").at(-1)))
        streaming([...opening("due."), ...closing])(response)
      }
      const outcome = yield* outcomeOf(name, respond, { hosted })
      expect(["It is not due.", "Unavailable"]).toContain(outcome.text ?? outcome.reason._tag)
    }),
  )

  it.effect("an event is read after a comment or an id, with any line ending, and in any pieces", () =>
    Effect.gen(function* () {
      const body = wire[name]("Sí.")
        .map(
          (event) =>
            `: ping\r\nid: 1\r\n${event.type ? `event: ${event.type}\r\n` : ""}data: ${JSON.stringify(event)}\r\n\r\n`,
        )
        .join("")
      const respond = (response) =>
        Readable.from([...Buffer.from(body)].map((byte) => Buffer.of(byte))).pipe(response.writeHead(200, SSE))
      expect((yield* outcomeOf(name, respond, { hosted })).text).toBe("Sí.")
    }),
  )

  it.effect("a redirect is not followed", () =>
    Effect.gen(function* () {
      const elsewhere = yield* loopback(streaming(wire[name]("Yes.")))
      expect(yield* reasonFor(refusing(307, "", { location: elsewhere.url }))).toBe("InvalidRequest")
      expect(elsewhere.requests).toEqual([])
    }),
  )

  it.effect("text is passed on as it comes, and a slow reader is no silence", () =>
    Effect.gen(function* () {
      const [pieces, first] = [[], yield* Deferred.make()]
      const onText = (text) =>
        pieces.push(text) > 1 ? Effect.void : Effect.andThen(Deferred.succeed(first, 0), Effect.sleep("11 minutes"))
      const { fiber, response } = yield* inFlight({ onText })
      writeEvents(response, opening("\nDue "))
      yield* Deferred.await(first)
      expect(pieces).toEqual(["Due"])
      streaming([...opening("in May. "), ...closing])(response)
      yield* TestClock.adjust("11 minutes")
      expect([(yield* Fiber.join(fiber)).text, pieces]).toEqual(["Due in May.", ["Due", " in May."]])
    }),
  )

  describe.each(["before its headers", "midway"])("the socket is closed %s", (when) => {
    const stalled = Effect.tap(inFlight(), ({ response }) => {
      if (when === "midway") writeEvents(response, opening("Half"))
      return pause
    })

    it.effect("by an interrupt", () =>
      Effect.gen(function* () {
        const { fiber, closed } = yield* stalled
        yield* Fiber.interrupt(fiber)
        expect(yield* closed).toBe(true)
      }),
    )

    it.effect("by silence", () =>
      Effect.gen(function* () {
        const { fiber, closed } = yield* stalled
        yield* TestClock.adjust("10 minutes")
        expect((yield* Effect.flip(Fiber.join(fiber))).message).toMatch(/sent nothing for 5m \(pdf.idleTimeoutSeconds/)
        expect(yield* closed).toBe(true)
      }),
    )
  })

  it.effect("pings are signs of life, until the attempt's time is up", () =>
    Effect.gen(function* () {
      const settings = { idleTimeoutSeconds: 300, attemptTimeoutSeconds: 600 }
      const { fiber, response, closed } = yield* inFlight({ settings })
      response.writeHead(200, SSE)
      for (let seconds = 0; seconds < 600; seconds += 30) {
        response.write(name === "anthropic" ? 'event: ping\ndata: {"type":"ping"}\n\n' : ": working\n\n")
        yield* Effect.andThen(pause, TestClock.adjust("30 seconds"))
      }
      const { reason, message } = yield* Effect.flip(Fiber.join(fiber))
      expect([reason._tag, message]).toEqual(["TimedOut", expect.stringContaining("10m (pdf.attemptTimeoutSeconds)")])
      expect(yield* closed).toBe(true)
    }),
  )
})

it.effect("endless thinking is cut off", () =>
  Effect.gen(function* () {
    const thought = `data: ${JSON.stringify({ choices: [{ delta: { reasoning: "x".repeat(500_000) } }] })}\n\n`
    expect((yield* outcomeOf("chat", endless(200, SSE, thought))).reason._tag).toBe("BadReply")
  }),
)

const written = (pieces) => {
  const answer = new AnswerText()
  return { passedOn: pieces.map((piece) => answer.add(piece)).join(""), whole: answer.whole }
}

it.each([
  [" <think>Hmm.</think>\n\nYes. ", "Yes."],
  ["<think>Never done", ""],
  ["<thing> is a tag", "<thing> is a tag"],
  ["Write <think> first", "Write <think> first"],
])("%j, a character at a time, gives %j", (text, whole) => {
  expect(written(text.split(""))).toEqual({ passedOn: whole, whole })
})

it.prop(
  "what is passed on starts the answer, however the text is cut into pieces",
  [Schema.Array(Schema.Literals(["<think>", "</think>", "<th", "</th", "ink>", "<", " ", "\n", "a", "b c ", ""]))],
  ([pieces]) => {
    const { passedOn, whole } = written(pieces)
    expect(whole).toBe(
      pieces
        .join("")
        .replace(/^(\s*<think>.*?(<\/think>|$))*/s, "")
        .trim(),
    )
    expect(whole.startsWith(passedOn)).toBe(true)
  },
  seeded,
)
