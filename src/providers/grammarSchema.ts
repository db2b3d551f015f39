/** Narrows a JSON Schema to what llama.cpp, and Ollama with it, can compile into a grammar. */
import type { JsonSchema } from "effect/JsonSchema"

const COUNTS = new Set(["minLength", "maxLength", "minItems", "maxItems"])

/**
 * Their compiler fails on much of a regular expression's syntax, and unrolls a count into that many rules. What is left
 * out is still in the prompt, and is checked on the reply. A property that has a rule's name holds an object, so it stays.
 */
export const grammarSchema = (schema: JsonSchema): JsonSchema =>
  JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    (key === "pattern" && typeof value === "string") || (COUNTS.has(key) && typeof value === "number" && value > 1)
      ? undefined
      : value,
  ) as JsonSchema
