import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Tracer from "effect/Tracer"
import { inspect } from "node:util"
import { scrub } from "../../src/providers/secrets.ts"
import { refusing, streaming, wire } from "../support/servers.ts"
import { counted, error, KEY, outcomeOf, WAYS } from "./support.ts"

const [HEADER, QUERY] = ["team-7Hq2Vn5Bc9Kd", "Zp4/Wm8+Jx3Ys6=="]
const endpoint = {
  apiKey: Redacted.make(KEY),
  headers: {
    "x-team": Redacted.make(`Bearer ${HEADER}`),
    "x-proxy": Redacted.make(`Basic ${btoa("ann:pass-3Fg7Tk")}`),
  },
  query: Redacted.make(`code=${encodeURIComponent(QUERY)}&pin=4821`),
}

const ECHOES = {
  whole: (secret) => secret,
  "cut short": (secret) => secret.slice(0, 12),
  "by its end": (secret) => secret.slice(-9),
  "URL-encoded": encodeURIComponent,
  "URL-encoded in lower case": (secret) => encodeURIComponent(secret).replace(/%../g, (code) => code.toLowerCase()),
  "with escaped slashes": (secret) => secret.replaceAll("/", "\\/"),
  "in base64": btoa,
}

describe("what a server says", () => {
  it.each(Object.keys(ECHOES))("loses a secret that it quotes %s", (how) => {
    for (const secret of [KEY, HEADER, QUERY]) {
      expect(scrub(endpoint, `Got ${ECHOES[how](secret)} here`)).toBe("Got <redacted> here")
    }
  })

  it.each(["", "k:", "key:"])("loses a secret in base64 after %j", (before) => {
    const [kept, ...rest] = scrub(endpoint, btoa(`${before}${KEY}!`)).split("<redacted>")
    expect(Math.max(kept.length - 2 * before.length, rest.join("").length)).toBeLessThanOrEqual(4)
  })

  it("loses a short secret and a password, but keeps a placeholder that is a word", () => {
    expect(scrub(endpoint, "pin 4821, pass-3Fg7Tk")).toBe("pin <redacted>, <redacted>")
    expect(scrub({ apiKey: Redacted.make("ollama"), headers: {} }, "Run ollama pull")).toBe("Run ollama pull")
  })
})

describe.each(WAYS)("through $name, hosted: $hosted", ({ name, hosted }) => {
  const secrets = hosted ? [KEY] : [KEY, HEADER, QUERY]
  const echo = secrets.flatMap((secret) => [secret, encodeURIComponent(secret), btoa(secret)]).join(" ")

  it.effect.each([
    ["an error", refusing(401, error({ message: echo }))],
    ["plain text, where the message is cut", refusing(500, `${"x ".repeat(188)}${echo}`)],
    ["an event", streaming([{ ...(name !== "google" && { type: "error" }), ...error({ code: 500, message: echo }) }])],
    ["an ending", streaming(wire[name]("Yes.", echo))],
    ["the model's name", streaming(counted(name, "", undefined, echo))],
  ] as const)("a secret quoted in %s reaches no error or span", ([, respond]) =>
    Effect.gen(function* () {
      const spans = []
      const tracer = Tracer.make({ span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] })
      const outcome = yield* Effect.withTracer(outcomeOf(name, respond, hosted ? { hosted } : { endpoint }), tracer)
      const told = inspect([outcome.message, outcome, spans.map(({ attributes, status }) => [attributes, status])], {
        depth: 12,
      })
      expect(told).toContain("<redac")
      for (const spelling of echo.split(" ")) expect(told).not.toContain(spelling.slice(0, 9))
    }),
  )
})
