import { expect, it } from "@effect/vitest"
import { describeFields } from "../../src/request/fields.ts"

it("describes each field by the keys and descriptions that lead to it", () => {
  const person = { type: "object", properties: { full_name: { type: "string" }, boss: { $ref: "#/$defs/Person" } } }
  const schema = {
    description: "A filing",
    properties: {
      netIncome2023: { anyOf: [{ type: "number", description: "In millions" }, { type: "null" }] },
      officers: { type: "array", description: "Executives", items: { $ref: "#/$defs/Person" } },
    },
    $defs: { Person: person },
  }
  expect(describeFields(schema).slice(0, 2)).toEqual([
    "how much net Income 2023. In millions",
    "officers. Executives. full name",
  ])
})

it("opens a field's question by its type, once for a number that may also be written as text", () => {
  const properties = {
    toll: { anyOf: [{ type: "number" }, { type: "string", enum: ["NaN"] }] },
    ferries: { type: "integer" },
    opened: { type: "string", format: "date" },
  }
  expect(describeFields({ properties })).toEqual(["how much toll", "how many ferries", "when opened"])
})

it("adds the examples of a field, and its allowed values unless they are many", () => {
  const properties = {
    fuel: { type: "string", enum: ["diesel", "natural_gas"] },
    hull: { anyOf: [{ type: "string" }, { type: "null" }], examples: ["catamaran", null] },
    port: { type: "string", enum: Array.from({ length: 40 }, (_, index) => `Pier ${index}`) },
  }
  expect(describeFields({ properties })).toEqual(["fuel. diesel. natural gas", "hull. catamaran", "port"])
})
