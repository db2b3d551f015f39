import { describe, expect, it } from "@effect/vitest"
import * as Schema from "effect/Schema"
import { finderIn, parseQuote } from "../../src/request/lookup.ts"
import { quotesIn } from "../../src/request/quotes.ts"

const holds = (text, quote) => finderIn(text)(parseQuote(quote))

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
    ["| Loss | (1,234) |", "Loss -1,234"],
    ["| Loss | $(241) |", "Loss -$241"],
    ["| Loss | $ | (241 | ) |", "Loss ($241)"],
    ["| Margin | (5)% |", "Margin (5%)"],
    ["Balance  820-", "Balance -820"],
    ["Change – 7.5", "Change -7.5"],
    ["| Fees | – | 7.5 |", "Fees – 7.5"],
    ["| Fees | $ — | $ 7.5 |", "Fees 7.5"],
    ["It takes 5–10 days", "5 - 10 days"],
    ["a 10-year bond", "a 10-\nyear bond"],
    ["a long-term loan", "a long term loan"],
    ["- 5 apples\n- 6 pears", "5 apples 6 pears"],
    ["about 10³ cells", "10^3 cells"],
    ["at 10⁻⁶ bar", "at 10^-6 bar"],
    ["| Debt⁽²⁾ | 5 |", "Debt(2) 5"],
    ["| Debt | 5⁽²⁾ | 6 |", "Debt 5 6"],
    ["## RISK FACTORS", "Risk factors"],
    ["| Toxic | No | Edible |", "Edible"],
    ["The tenant, who signed in May, pays the fee.", "The tenant … pays the fee"],
    ["The lamp is lit. It is not red. The lens is clean.", "The lamp is lit … The lens is clean"],
    ["| Net revenue | 5,000 | 4,000 | 3,000 |", "Net revenue … 4,000 3,000"],
    ["The fee is $~~2~~500 a year", "The fee is $500"],
    ["You may ~~not~~ keep pets", "may keep pets"],
    ["You may ~~not~~ keep pets", "may ~~not~~ keep pets"],
    ["~~The tenant pays for repairs.~~", "~~tenant pays~~"],
    ["여객선은 아침에 떠난다", "여객선"],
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
    ["| Loss | $(241) |", "241"],
    ["| Loss | $(241) |", "$241"],
    ["| Income | 9,100 |", "(9,100)"],
    ["| Income | (9,100) |", "Income 9,100"],
    ["The company will not pay the fee", "The company will … pay the fee"],
    ["The company won't pay the fee", "The company … pay the fee"],
    ["The company will not pay the fee", "pay the fee"],
    ["The company will not pay the fee", "The company will"],
    ["You can't leave", "You can"],
    ["| Net revenue | 5,000 | 4,000 |\n| Costs | 3,100 | 2,900 |", "Net revenue … 3,100 2,900"],
    ["Net revenue  5,000  4,000\nCosts  3,100  2,900", "Net revenue … 3,100 2,900"],
    ["The company will grow. Its rivals pay the fee.", "The company will … pay the fee"],
    ["Revenue rose 5% and costs fell by 4% this year", "Revenue rose … 4% this year"],
    ["Change – 7.5", "7.5"],
    ["Change – 7.5", "Change 7.5"],
    ["| Fees | – | 7.5 |", "Fees -7.5"],
    ["Balance  820-", "820"],
    ["within ±5 degrees", "5"],
    ["under <$5 each", "$5 each"],
    ["about 10³ cells", "10"],
    ["about 10³ cells", "about 10 cells"],
    ["an area of 40 m²", "40 m"],
    ["It is non-toxic", "toxic"],
    ["It is sugar-free", "It is sugar"],
    ["It is not able", "notable"],
    ["It is notable", "not able"],
    ["He will re-sign", "He will resign"],
    ["rated at 5 MW", "5 mW"],
    ["a link of 5 Mb", "5 MB"],
    ["It takes 5-10 days", "5, 10"],
    ["It takes 5-10 days", "takes 5"],
    ["It takes 5-10 days", "10 days"],
    ["Add 1/2 cup", "2 cup"],
    ["Add 1½ cups", "Add 11/2 cups"],
    ["It cost $5 million", "It cost $5"],
    ["Deaths:\n5 people", "Deaths: people"],
    ["The fee is $~~2~~500 a year", "The fee is $2500"],
    ["You may ~~not~~ keep pets", "may not keep pets"],
    ["~~The tenant pays for repairs.~~", "tenant pays"],
    ["The tenant pays for repairs.", "~~tenant pays~~"],
    [`The first claim. ${"Other words. ".repeat(60)}The second claim.`, "The first claim … The second claim"],
  ])("does not find in %j the quote %j", (text, quote) => expect(holds(text, quote)).toBe(false))
})

describe("an edit that changes the meaning", () => {
  /** Each is a stretch as one text has it, and as the other does. */
  const EDITS = [
    (n) => [`(${n})`, `${n}`],
    (n) => [`$(${n})`, `$${n}`],
    (n) => [`−${n}`, `${n}`],
    (n) => [`– ${n}`, `${n}`],
    (n) => [`${n}-`, `${n}`],
    (n) => [`±${n}`, `${n}`],
    (n) => [`<${n}`, `>${n}`],
    (n) => [`${n}%`, `${n}`],
    (n) => [`${n} million`, `${n}`],
    (n) => [`${n}`, `${n}0`],
    (n) => [`${n}.5`, `${n}5`],
    (n) => [`${n}-${n + 5}`, `${n}, ${n + 5}`],
    (n) => [`${n} MW`, `${n} mW`],
    (n) => [`€${n}`, `$${n}`],
    (n) => [`${(n % 90) + 2}³`, `${(n % 90) + 2}`],
    () => ["non-toxic", "toxic"],
    () => ["not able", "notable"],
    () => ["not payable", "payable"],
    () => ["~~waived~~", "waived"],
  ]
  const Words = Schema.Array(Schema.Literals(["the", "ferry", "long-term", "Tolls,", "café", "|", "“rose”", "fee."]))
  const between = (minimum, maximum) => Schema.Int.check(Schema.isBetween({ minimum, maximum }))

  it.prop(
    "is never found, wherever the quote starts and ends, and the true quote always is",
    [Words, Words, between(0, EDITS.length - 1), between(1, 99_999), between(0, 3), between(0, 3)],
    ([before, after, edit, number, lead, trail]) => {
      const [right, wrong] = EDITS[edit](number)
      const quoteOf = (stretch) =>
        [...before.slice(Math.max(0, before.length - lead)), stretch, ...after.slice(0, trail)].join(" ")
      const page = ["Start", ...before, right, ...after, "end"].join(" ")
      expect([holds(page, quoteOf(right)), holds(page, quoteOf(wrong))]).toEqual([true, false])
    },
    { arbitrary: { seed: 7, runs: 1000 } },
  )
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
