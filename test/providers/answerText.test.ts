import { expect, it } from "@effect/vitest"
import * as Schema from "effect/Schema"
import { makeAnswerText } from "../../src/providers/answerText.ts"
import { seeded } from "../support/stages.ts"

const written = (pieces) => {
  const answer = makeAnswerText()
  return { passedOn: pieces.map(answer.add).join(""), whole: answer.whole() }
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
