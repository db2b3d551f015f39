import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { loopback, refusing, streaming, wire } from "../support/servers.ts"
import { askAt, NAMES, outcomeOf, WAYS } from "./support.ts"

const large = (name, length) => ({ type: "pdf", name, bytes: Buffer.alloc(length, `${name} and more`) })
const documents = [large("é.pdf", 1_200_001), large("b.pdf", 1_000_002)]

describe("a large PDF", () => {
  it.live.each(WAYS)("arrives whole, in its place, with the request's length (%j)", ({ name, hosted }) =>
    Effect.gen(function* () {
      const server = yield* loopback(streaming(wire[name]("Yes.")))
      yield* askAt(server, name, { hosted, request: { documents } })
      const [{ headers, body }] = server.requests
      const json = JSON.stringify(body)
      const places = documents.map(({ bytes }) => json.indexOf(`${bytes.toString("base64")}"`))
      expect(places[0]).toBeGreaterThan(0)
      expect(places[1]).toBeGreaterThan(places[0])
      expect(Number(headers["content-length"])).toBe(Buffer.byteLength(json))
    }),
  )

  it.live.each(NAMES)("still gets the server's refusal (%j)", (name) =>
    Effect.gen(function* () {
      const reasonFor = (status) =>
        Effect.map(outcomeOf(name, refusing(status, {}), { request: { documents } }), ({ reason }) => reason._tag)
      expect(yield* Effect.forEach([401, 413, 429, 307], reasonFor)).toEqual([
        "BadCredentials",
        "InputRefused",
        "RateLimited",
        "InvalidRequest",
      ])
    }),
  )
})
