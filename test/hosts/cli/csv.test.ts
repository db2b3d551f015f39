import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { csv } from "../../../src/hosts/cli/batchFormats.ts"
import { toCsv } from "../../../src/hosts/cli/csv.ts"

it.each([
  ["-1,234", '"-1,234"'],
  ["−5.2%", "-5.2%"],
  ["-$12", "-$12"],
  ["-1 234", "-1 234"],
  ["-", "-"],
  ["(1,234)", '"(1,234)"'],
  ["=1+1", `"'=1+1"`],
  ["-1+A1", `"'-1+A1"`],
  ["+44 20 7946", `"'+44 20 7946"`],
  [" @SUM(A1)", `"' @SUM(A1)"`],
  ["\u0000=A1", `"'=A1"`],
  ["a;=A1", '"a;=A1"'],
  ["a\n=A1", '"a\n=A1"'],
  ['5" nail', '"5"" nail"'],
  [-3, "-3"],
  [false, "false"],
])("writes the cell %j as %s", (cell, expected) => expect(toCsv([[cell]])).toBe(`${expected}\r\n`))

it.effect("gives a batch a column for each field, in the schema's order, and knows its own output", () =>
  Effect.gen(function* () {
    const text = { type: "string" }
    const format = csv({
      properties: { never: text, seller: { properties: { name: text } }, error: text, more: { $ref: "#/x" } },
    })
    const lines = [
      {
        pdf: "a.pdf",
        sha256: "1",
        model: "m",
        closingLine: "Note: cut.",
        value: { more: { ids: [1] }, seller: { name: "Åsa" }, error: "none" },
      },
      { pdf: "b.pdf", sha256: "2", model: "m", value: { seller: null } },
      { pdf: "c.pdf", sha256: null, error: { message: "Gone." } },
    ]
    const written = yield* Stream.mkString(format.encode(Stream.fromIterable(lines as never[])))
    expect(written.split("\r\n")).toEqual([
      "\ufeffpdf,never,seller.name,answer.error,more.ids,note,error,quotes,model,sha256",
      "a.pdf,,Åsa,none,[1],Note: cut.,,,m,1",
      "b.pdf,,,,,,,,m,2",
      "c.pdf,,,,,,Gone.,,,",
      "",
    ])
    expect([written.slice(1), "pdf,total\r\n"].map((start) => format.opening.test(start))).toEqual([true, false])
  }),
)

it.effect("a batch's error names the flag to give", () =>
  Effect.gen(function* () {
    const error = { _tag: "PasswordRequired", message: "Give it in the password argument." }
    const text = yield* Stream.mkString(csv(undefined).encode(Stream.make({ pdf: "a.pdf", sha256: null, error })))
    expect(text).toContain("Give it in --password")
  }),
)
