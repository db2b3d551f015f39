import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { PdfTool } from "../../src/index.ts"
import { schemaFromJson } from "../../src/request/jsonSchema.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { lastLine, ownModels, toolOver, vendorModels } from "../support/calls.ts"
import { SCAN, textPages } from "../support/stages.ts"

class Invoice extends Schema.Class<Invoice>("Invoice")({
  total: Schema.Finite.annotate({ description: "With tax" }),
  due: Schema.Date,
  payer: Schema.NullOr(Schema.String),
  note: Schema.optionalKey(Schema.String),
}) {}
const json = '{"total":12.5,"due":"2026-05-01","payer":null}'
const invoice = new Invoice({ total: 12.5, due: new Date("2026-05-01"), payer: null })

const pdfs = { "a.pdf": ["Total 12.50, due in May."], "long.pdf": textPages(30), "scan.pdf": Array(5).fill(SCAN) }
const extract = (schema, provider, input = {}, settings?) =>
  Effect.provide(PdfTool.extract(schema, { pdf: "/a.pdf", ...input }), toolOver(pdfs, provider, settings))

describe("extract", () => {
  it.effect.each([json, `Here it is:\n\`\`\`json\n${json}\n\`\`\``, json.replace("}", ',"note":null}')])(
    "decodes %j",
    (reply) =>
      Effect.gen(function* () {
        const provider = scriptedProvider(reply)
        const { value, details } = yield* extract(Invoice, provider)
        expect([value, details.text]).toStrictEqual([invoice, json])
        expect(provider.calls[0].schema).toMatchObject({ type: "object", required: ["total", "due", "payer"] })
        expect(provider.calls[0].prompt).toContain("With tax")
      }),
  )

  it.effect.each([
    'I cannot find a total, so I will not reply {"total": 0}.',
    'No total is stated. A placeholder would be:\n```json\n{"total": 0}\n```',
    '{"total": 0} would be a guess, so I decline.',
  ])("takes no value from within prose: %j", (refusal) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(
        extract(
          Schema.Struct({ total: Schema.Finite }),
          scriptedProvider(() => refusal),
        ),
      )
      expect(error._tag).toBe("InvalidReply")
    }),
  )

  it.effect("gives each citation the path of its field, and reports the fields that have none", () =>
    Effect.gen(function* () {
      const Line = Schema.Struct({ name: Schema.String, sum: Schema.Finite })
      const Order = Schema.Struct({
        "a/b": Schema.Finite,
        due: Schema.String,
        note: Schema.NullOr(Schema.String),
        lines: Schema.Array(Line),
      })
      const answer = {
        "a/b": 12.5,
        due: "May",
        note: null,
        lines: [
          { name: "x", sum: 1 },
          { name: "y", sum: 2 },
        ],
      }
      const citations = ["/answer/a~1b", "lines[0]", "/lines/1/sum", "/nowhere"].map((path) => ({
        path,
        file: "a.pdf",
        page: 1,
        quote: "Total 12.50",
      }))
      const { details } = yield* extract(Order, scriptedProvider(JSON.stringify({ answer, citations })), { cite: true })
      expect(details.citations.map(({ path }) => path)).toEqual(["/a~1b", "/lines/0", "/lines/1/sum", undefined])
      expect(details.unquoted).toEqual(["/due", "/lines/1/name"])
      expect(details.closingLine).toBe("Note: Fields with no quote: /due, /lines/1/name.")
    }),
  )

  it.effect("puts an answer that is no object inside one", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(`{"answer":[${json}]}`)
      expect((yield* extract(Schema.Array(Invoice), provider)).value).toStrictEqual([invoice])
      expect(provider.calls[0].schema).toMatchObject({ type: "object", $defs: expect.any(Object) })
    }),
  )

  it.effect("records a reply that does not decode, tells the model why, and counts its tokens", () =>
    Effect.gen(function* () {
      const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0.25 }
      const provider = scriptedProvider(
        { text: json.replace("12.5", '"much"'), truncated: false, usage },
        { text: json, truncated: false, usage },
      )
      const { value, details } = yield* extract(Invoice, provider)
      expect(value).toStrictEqual(invoice)
      expect(details.attempts).toEqual([
        { provider: "test", model: "vision", error: expect.stringMatching(/does not fit the schema \(total/) },
      ])
      expect(provider.calls[1].prompt).toMatch(/An earlier reply was refused \(total/)
      expect(details.usage).toMatchObject({ requests: 2, inputTokens: 20, costUsd: 0.5 })
    }),
  )

  it.effect("goes on to the next model, and fails with the cause when none is left", () =>
    Effect.gen(function* () {
      const provider = () => scriptedProvider(({ model }) => (model === "own/b" ? json : "No."))
      const { details } = yield* extract(Invoice, provider(), {}, ownModels({ id: "a" }, { id: "b" }))
      expect([details.model, details.attempts.length]).toEqual(["own/b", 3])
      expect((yield* Effect.flip(extract(Invoice, provider())))._tag).toBe("InvalidReply")
    }),
  )

  it.effect("takes no value from a reply that was cut short, and asks only once more, with a higher cap", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(
        extract(
          Schema.Struct({ items: Schema.optionalKey(Schema.Array(Schema.Unknown)) }),
          scriptedProvider(...Array(2).fill({ text: '{"items":[{"a":1},{"a', truncated: true })),
        ),
      )
      expect(error.message).toContain("cut short: ask for less, or raise pdf.maxOutputTokens")
    }),
  )

  it.effect("takes no empty value from a reply of another shape", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider('{"invoice":{"total":1}}', '{"total":1}')
      expect((yield* extract(Schema.Struct({ total: Schema.optionalKey(Schema.Finite) }), provider)).value).toEqual({
        total: 1,
      })
    }),
  )

  it.effect("says what the value is not based on", () =>
    Effect.gen(function* () {
      expect(lastLine(yield* extract(Invoice, scriptedProvider(json), { pdf: "/long.pdf" }))).toMatch(
        /^Note: .*not read/,
      )
    }),
  )

  it.effect("tells each window what the answer needs, and holds only the last request to the schema", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(({ schema }) => (schema ? json : "A note."))
      expect((yield* extract(Invoice, provider, { pdf: "/scan.pdf" })).value).toStrictEqual(invoice)
      expect(provider.calls.map(({ schema, prompt }) => [schema !== undefined, prompt.includes("With tax")])).toEqual([
        [false, true],
        [false, true],
        [true, true],
      ])
    }),
  )

  it.effect("carries citations in the JSON, also for Anthropic, which cannot cite beside a schema", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(
        `{"answer":${json},"citations":[{"path":"/total","file":"a.pdf","page":1,"quote":"Total 12.50"}]}`,
      )
      const { value, details } = yield* extract(Invoice, provider, { cite: true }, vendorModels("anthropic/m"))
      expect(provider.calls[0].cite).toBeUndefined()
      expect([value, details.citations[0].status]).toEqual([invoice, "found"])
      expect(details.text).toBe(`${json}\n\nNote: Fields with no quote: /due.`)
    }),
  )
})

describe("a JSON Schema", () => {
  const line = { properties: { sum: { type: "number", minimum: 0, description: "In euros" } }, required: ["sum"] }

  it.effect.each([
    { type: "object", properties: { lines: { type: "array", items: line } }, required: ["lines"] },
    { properties: { lines: { type: "array", items: { $ref: "#/definitions/line" } } }, definitions: { line } },
    { properties: { lines: { type: "array", items: { $ref: "#/$defs/line" } } }, $defs: { line } },
  ])("is held to (%#)", (given) =>
    Effect.gen(function* () {
      const provider = scriptedProvider('{"lines":[{"sum":-1}]}', '{"lines":[{"sum":1}]}')
      const { value, details } = yield* extract(yield* schemaFromJson(given), provider)
      expect([value, details.attempts.length]).toEqual([{ lines: [{ sum: 1 }] }, 1])
      expect(JSON.stringify(provider.calls[0].schema)).toContain("In euros")
    }),
  )

  it.effect.each([
    [{ properties: { parts: { type: "array", items: { $ref: "#" } } } }, { parts: [{ parts: [] }] }, { parts: [1] }],
    [{ properties: { a: line, b: { $ref: "#/properties/a" } } }, { b: { sum: 1 } }, { b: {} }],
    [
      { $schema: "http://json-schema.org/draft-07/schema#", $ref: "#/definitions/Größe", definitions: { Größe: line } },
      { sum: 1 },
      {},
    ],
    [{ properties: { id: { type: "string", pattern: "^\\d\\-\\d$" } } }, { id: "1-2" }, { id: "12" }],
    [{ properties: { sum: { type: "number", nullable: true } }, required: ["sum"] }, { sum: null }, { sum: "1" }],
  ])("may be written as generators write it (%#)", ([given, good, bad]) =>
    Effect.gen(function* () {
      const provider = scriptedProvider(JSON.stringify(bad), JSON.stringify(good))
      expect((yield* extract(yield* schemaFromJson(given), provider)).value).toEqual(good)
    }),
  )

  it.effect.each([
    [{ total: "number" }],
    [[]],
    ["text"],
    [{ type: "money" }],
    [{ properties: { total: "number" } }],
    [{ properties: { total: { type: "number", minimum: "0" } } }],
    [{ properties: { total: { type: "number", required: true } } }],
    [{ properties: { payer: { name: { type: "string" } } } }],
    [{ properties: { lines: { type: "array", items: "string" } } }],
    [{ properties: { total: { type: "number", Minimum: 0 } } }],
    [{ properties: { total: { type: "number", min: 0 } } }],
    [{ properties: { total: { type: "string", minimum: 0 } } }],
    [{ properties: { lines: { type: "array", item: { type: "string" } } } }],
    [{ properties: { lines: { type: "array", properties: { name: { type: "string" } } } } }],
    [{ properties: { kind: { enum: "a, b" } } }],
    [{ items: [{ name: "Lamp" }], total: 12 }],
    [{ type: "object", total: { type: "number" } }],
    [{ $ref: "https://example.org/s.json" }],
  ])("is not %j", ([given]) =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(schemaFromJson(given))).message).toMatch(/^Invalid argument: the schema/)
    }),
  )
})
