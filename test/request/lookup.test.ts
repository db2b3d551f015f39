import { describe, expect, it } from "@effect/vitest"
import { finderIn, partsOf } from "../../src/request/lookup.ts"
import { quotesIn } from "../../src/request/quotes.ts"

const holds = (text, quote) => finderIn(text)(partsOf(quote))

describe("looking up a quote", () => {
  it.each([
    ["The oﬃce is ﬁne.", "the office is fine"],
    ["a rule-based system", "a rule-\r\nbased system"],
    ["an example of it", "an exam-\nple of it"],
    ["an exam\u00adple", "an example"],
    ["It’s “done” — today", `It's "done" - today`],
    ["| Revenue | $ 5,000 | $ 4,000 |", "Revenue 5,000 4,000"],
    ["| Revenue | $ | 5,000 |", "Revenue $5,000"],
    ["| one<br>two |", "one two"],
    ["See [the site](https://example.org/a) now", "See the site now"],
    ["It rose 12.5³ points", "rose 12.5 points"],
    ["an area of 40 m²", "40 m2"],
    ["a loss of −4.2", "loss of -4.2"],
    ["in 2021–2022 alone", "2021-2022"],
    ["First this. Much else. Then that.", "First this ... Then that"],
    ["18 Counsel, on behalf\n\n19  of the town.", "on behalf of the town"],
    ["Tides … 5", "Tides … 5"],
    ["It ended.5 were left", "5 were left"],
    ["東京都の人口は増加した。", "人口は増加"],
    ["Cafe\u0301 au lait", "café"],
  ])("finds in %j the quote %j", (text, quote) => expect(holds(text, quote)).toBe(true))

  it.each([
    ["It cost 115 million", "15 million"],
    ["It cost 1.5 million", "cost 15 million"],
    ["It cost 4.25 million", "cost 4.2"],
    ["| 1 | 5 |", "15"],
    ["It rose 12.5³ points", "rose 12.53 points"],
    ["a change of -4", "change of 4"],
    ["It cost €5", "cost $5"],
    ["up 5 points", "up 5%"],
    ["It is unsafe to drink", "safe to drink"],
    ["It is not safe", "It is safe"],
    ["First this. Then that.", "Then that … First this"],
    ["Anything", "…"],
    ["with p < 0.05", "p > 0.05"],
    ["a dose of .5 mg", "dose of 5 mg"],
    ["It is not safe", "is … safe"],
    [`The first claim. ${"Other words. ".repeat(60)}The second claim.`, "The first claim … The second claim"],
  ])("does not find in %j the quote %j", (text, quote) => expect(holds(text, quote)).toBe(false))
})

describe("citations in prose", () => {
  const one = (name, page, quote) => ({ name, page, quote })
  it.each([
    ['Yes [a.pdf, page 3: "it is so"].', [one("a.pdf", 3, "it is so")]],
    ["Yes (a.pdf p. 3: “it is so”).", [one("a.pdf", 3, "it is so")]],
    ['[pages 3-4: "over\nthe break"]', [one("", 3, "over\nthe break")]],
    ['[my [1] page 2.pdf, page 3: "he said "no" twice"]', [one("my [1] page 2.pdf", 3, 'he said "no" twice')]],
    ['[a.pdf, page 1: "x"; b.pdf, page 2: "y"]', [one("a.pdf", 1, "x"), one("b.pdf", 2, "y")]],
    ['[a.pdf, page 1: "x", "y"]', [one("a.pdf", 1, "x"), one("a.pdf", 1, "y")]],
    ['[a.pdf, page 1: "x"; "y"]', [one("a.pdf", 1, "x"), one("a.pdf", 1, "y")]],
    ['[a.pdf, page 1: "the plan (the "Plan") ends"]', [one("a.pdf", 1, 'the plan (the "Plan") ends')]],
    ['It is so [page 2]. He said "yes" [a.pdf, page 3: "yes"]', [one("a.pdf", 3, "yes")]],
    ['So (unlike in b.pdf) [a.pdf, page 2: "x"]', [one("a.pdf", 2, "x")]],
    ["[a.pdf, page 1: 'it's so']", [one("a.pdf", 1, "it's so")]],
    ['[a.pdf, page 1, Table 2: *"x"*]', [one("a.pdf", 1, "x")]],
    ['[a.pdf, page iv: "x"]', [one("a.pdf", 0, "x")]],
    ['[a.pdf: "x"]', [one("a.pdf", 0, "x")]],
    ['[a.pdf, sivu 4: "x"] [a.pdf, 第1页：“y”]', [one("a.pdf", 4, "x"), one("a.pdf", 1, "y")]],
    ["[a.pdf, page 1 : « x »]", [one("a.pdf", 1, "x")]],
    ["[a.pdf, page 1: no marks] at all", [one("a.pdf", 1, "no marks")]],
    ['No quote (page 3), (page 4: a summary) or [note: "aside"].', []],
  ])("are read from %j", (text, quotes) => expect(quotesIn(text)).toEqual(quotes))
})
