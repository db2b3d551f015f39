import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { quotePassages } from "../../src/providers/passages.ts"

const filler =
  "The committee met on the usual day and went through the usual business without reaching any new decision."
const reply = (prompt, texts, cite = false) =>
  Effect.runSync(
    quotePassages({
      cite,
      instructions: "",
      documents: [],
      prompt,
      pages: texts.map((markdown, index) => ({ name: "a.pdf", page: index + 1, markdown })),
    }),
  )
const answer = (prompt, ...texts) => reply(prompt, texts).text

describe("local/passages", () => {
  it("quotes what fits, with its page, and says that it is a quotation", () => {
    expect(
      answer("When are boilers inspected?", filler, `${filler}\n\n## Heating\n\nThe boiler is inspected in May.`),
    ).toBe(
      "Passages that best fit the prompt, quoted as they are (no model wrote an answer):\n\na.pdf, page 2:\n> ## Heating\n>\n> The boiler is inspected in May.",
    )
  })

  it("keeps a long table's header with the rows it quotes", () => {
    const rows = Array.from({ length: 200 }, (_, index) => `| ${index === 150 ? "Walnut" : "Pine"} | ${index} |`)
    const text = answer("walnut", ["| Timber | Price |", "| --- | --- |", ...rows].join("\n"))
    expect(text).toMatch(/> \| Timber \| Price \|[^]*\| Walnut \| 150 \|/)
    expect(text).not.toContain("| Pine | 0 |")
  })

  it("matches across accents, and in scripts without spaces", () => {
    expect(answer("resume", filler, "Son résumé.")).toContain("page 2")
    expect(answer("会議はいつですか", filler, "次の会議は五月に開かれます。")).toContain("page 2")
  })

  it("quotes a page that the prompt names", () => {
    expect(answer("What is on page 2?", "Two and 2.", filler)).toMatch(/\):\n\na.pdf, page 2:/)
  })

  it("gives citations when asked, each an unbroken stretch of its page", () => {
    const rows = Array.from({ length: 200 }, (_, index) => `| ${index % 150 === 0 ? "Walnut" : "Pine"} | ${index} |`)
    const page = ["## Stock\n", "| Timber | Price |", "| --- | --- |", ...rows].join("\n")
    const { quotes } = reply("walnut", [filler, page], true)
    expect(quotes).toMatchObject(Array(2).fill({ name: "a.pdf", page: 2, quote: expect.stringContaining("Walnut") }))
    for (const { quote } of quotes) expect(page).toContain(quote)
    expect(reply("walnut", [page]).quotes).toBeUndefined()
  })

  it("does not pass off the opening as a match", () => {
    expect(answer("zeppelins", filler)).toMatch(/^No passage shares a word with the prompt.*opening/)
    expect(answer("Analyze this PDF document.", filler)).toMatch(/^The prompt names no subject.*opening/)
  })
})
