import { describe, expect, it } from "@effect/vitest"
import * as Schema from "effect/Schema"
import { seeded } from "../support/stages.ts"
import { choice, choose, documentOf, FILLER, SCAN, tableOf } from "./pages.ts"

describe("matching", () => {
  it("finds one rare fact among pages that share the question's other words", () => {
    const document = documentOf(
      600,
      { 412: `${FILLER} Quillon holds 9. ${FILLER}` },
      {
        filler: (page) =>
          page % 10 === 0 ? `## Total grain stock\n\n${tableOf(Array(20).fill("Total grain stock"))}` : FILLER,
      },
    )
    expect(choose(document, "What was the total grain stock at Quillon in 2021?")).toContain(412)
  })

  it("prefers a phrase to its scattered words, and a heading to the text", () => {
    const scattered = `Water ran. ${FILLER} A meter broke.`
    const document = documentOf(60, {
      10: scattered,
      20: `${FILLER} A water meter broke.`,
      30: `## Water meters\n\n${FILLER}`,
    })
    expect(choose(document, "Who reads the water meter?", 7).filter((page) => page % 10 === 0)).toEqual([30, 20, 10])
  })

  it("gives each part of a question a page", () => {
    const filler = (page) =>
      page % 8 === 0 ? "## Harbour dredging permits\n\nHarbour dredging permits lapse." : FILLER
    const document = documentOf(200, { 77: `${FILLER} The ferry is blue.` }, { filler })
    expect(choose(document, "When do harbour dredging permits lapse, and is there a ferry?", 6)).toContain(77)
  })

  it("prefers a row with the prompt as its label to text that repeats the word", () => {
    const document = documentOf(100, {
      30: "Goodwill is tested. Goodwill is not amortised. Goodwill fell.",
      60: tableOf(["Cash", "Goodwill"]),
    })
    expect(choose(document, "goodwill", 1)).toEqual([60])
  })

  it.each(["employees", "How many employees are there?", "headcount. Number of full-time employees"])(
    "prefers, for %j, the page that counts them",
    (prompt) => {
      const special = {
        30: "## Employee plans\n\nIn 2021 employees joined the employee plan.",
        60: `${FILLER} It has 1,200 seasonal employees.`,
      }
      expect(choose(documentOf(100, special), prompt, 1)).toEqual([60])
    },
  )

  it.each(["employee count", "total employees", "num employees"])("takes the key %j to ask for a count", (key) => {
    const special = {
      30: "## Employee plans\n\nEmployee plans cost $310.",
      60: `${FILLER} It has 1,200 employees.`,
    }
    expect(choose(documentOf(100, special), "Analyze this.", 1, [`how much ${key}`])).toEqual([60])
  })

  it.each([
    ["branch count", "branches"],
    ["subsidiary count", "subsidiaries"],
    ["Give the count of ships", "ships"],
  ])("takes %j to ask for a count of %s", (prompt, plural) => {
    const special = {
      30: `## Our ${plural}\n\nThe ${plural} cost $310.`,
      60: `${FILLER} It has 1,200 ${plural}.`,
    }
    expect(choose(documentOf(100, special), prompt, 1)).toEqual([60])
  })

  it("tells one year from another as well as any other word", () => {
    const special = {
      30: "Tolls rose in 2018, and tolls paid for the quay.",
      60: `${FILLER} In 2019 they fell, as did tolls.`,
    }
    expect(choose(documentOf(100, special), "tolls 2019", 1)).toEqual([60])
  })

  it("does not let a run of years outvote the subject", () => {
    const special = {
      30: "| | 2019 | 2020 | 2021 |\n| --- | --- | --- | --- |\n| Fares | 4 | 5 | 6 |",
      60: `${FILLER} A storm shut the quay.`,
    }
    expect(choose(documentOf(100, special), "Was the quay shut in 2021, 2019 or 2020?", 1)).toEqual([60])
  })

  it("does not take the page numbers of an index for the amount that is asked for", () => {
    const special = {
      30: "The yard bought rope for the fleet, at a cost of $400.",
      90: "rope, 112–115",
    }
    expect(choose(documentOf(100, special), "How much was the rope?", 1)).toEqual([30])
  })

  it("takes the pages on either side of a match", () => {
    expect(choose(documentOf(100, { 50: "Steps to bleed a radiator:" }), "How do I bleed a radiator?", 3)).toEqual([
      50, 51, 49,
    ])
  })

  it("follows an abbreviation that the document defines, both ways", () => {
    const special = { 10: "We track mean time to repair (MTTR).", 40: "MTTR fell.", 70: "Mean time to repair rose." }
    for (const prompt of ["What is the MTTR?", "What is the mean time to repair?"]) {
      expect(choose(documentOf(100, special), prompt, 5)).toEqual(expect.arrayContaining([10, 40, 70]))
    }
  })

  it("finds what initials stand for, and takes the slides under a title slide up to the next", () => {
    const document = documentOf(60, { 20: "Frequently Asked Questions", 25: "Next steps", 40: `${FILLER} Second.` })
    expect(choose(document, "What is the second FAQ?", 6)).toEqual(expect.arrayContaining([20, 21, 22, 23, 24]))
  })

  it("matches words that are joined or parted differently", () => {
    const document = documentOf(100, { 30: "The rain fall was low.", 60: "The snowmelt was late." })
    expect(choose(document, "Describe the rainfall")[0]).toBe(30)
    expect(choose(document, "Describe the snow melt")[0]).toBe(60)
  })

  it("matches an irregular form of a verb, after the word itself", () => {
    const document = documentOf(100, { 30: "We built the mill.", 60: "We build the mill." })
    expect(choose(document, "What do they build?", 2)).toEqual([60, 30])
  })

  it("prefers words in one sentence to the same words in several", () => {
    const special = {
      30: "The ferry sails. Night falls. Its blue toll rose.",
      60: "Night falls. The ferry sails, its blue toll rose.",
    }
    expect(choose(documentOf(100, special), "ferry toll", 1)).toEqual([60])
  })

  it.each([
    ["How much is the ferry?", "$4 each"],
    ["What percentage take the ferry?", "some 4%"],
    ["When did the ferry start?", "May 4"],
    ["Who runs the ferry?", "Ms. Q"],
    ["How long is the ferry?", "40 m"],
    ["ferry website", "http://q"],
    ["ferry version", "2.4"],
  ])("prefers, for %j, the sentence that holds such a value", (prompt, value) => {
    const special = {
      30: `The ferry: blue. ${FILLER} It is ${value}`,
      60: `The ferry: ${value} ${FILLER.slice(0, 20)}. ${FILLER}`,
    }
    expect(choose(documentOf(100, special), prompt, 1)).toEqual([60])
  })

  it("prefers the subject to a word for the form of the answer", () => {
    const document = documentOf(100, { 30: "An amount was agreed.", 60: "A ferry was agreed." })
    expect(choose(document, "amount by ferry", 2)).toEqual([60, 30])
  })

  it.each([
    ["What industry is Quill in?", 20],
    ["How does Quill make its money?", 20],
    ["Has Quill been taken to court?", 40],
    ["Any legal disputes?", 40],
    ["legal entity", 50],
    ["Does Quill pay a dividend?", 60],
  ])("finds, for %j, the standard heading of a company's report", (prompt, page) => {
    const special = {
      10: "Quill thanks its staff.",
      20: "## Item 1. Business\n\nWe bake bread.",
      40: "## Item 3. Legal Proceedings\n\nNone.",
      50: `${FILLER} The entity has a legal form.`,
      60: "## Item 5. Market for Registrant's Common Equity\n\nWe keep what we earn.",
    }
    expect(choose(documentOf(100, special), prompt, 1)).toEqual([page])
  })

  it("finds a word that OCR ran into its neighbour", () => {
    const filler = (page) => ({ markdown: page === 41 ? "It is in theharbour of the town." : FILLER, ocr: true })
    expect(choose(documentOf(60, {}, { filler }), "Where is the harbour?", 1)).toEqual([41])
  })

  it("prefers a heading that the prompt has whole to one that only shares a word", () => {
    const document = documentOf(100, {
      30: "## Tolls and moorings\n\nFerries pay.",
      60: "## Tolls\n\nFerries pay for moorings.",
    })
    expect(choose(document, "What are the tolls?", 1)).toEqual([60])
  })

  it("matches a synonym, after the word itself", () => {
    const document = documentOf(100, { 30: "The litigation was settled.", 60: "The lawsuit was settled." })
    expect(choose(document, "Is there a lawsuit?", 2)).toEqual([60, 30])
    expect(choose(documentOf(100, { 40: "Our accounting firm is Quill." }), "auditor", 1)).toEqual([40])
  })

  it("counts a word once, though it is in several groups of synonyms", () => {
    const document = documentOf(100, { 30: "A permit was lost.", 60: "A cable and a cable." })
    expect(choose(document, "Which permit or cable?", 1)).toEqual([60])
  })

  it("does not let a verb with irregular forms outweigh a name", () => {
    const filler = (page) => (page % 25 === 5 ? "We drive there." : FILLER)
    const document = documentOf(100, { 60: "Quillon is small." }, { filler })
    expect(choose(document, "Who will drive to Quillon?", 1)).toEqual([60])
  })

  it("looks up a phrase's synonyms, and not those of its words", () => {
    const special = { 30: "Revenue and turnover rose.", 60: `${FILLER} ${FILLER} COGS rose.` }
    const pages = choose(documentOf(100, special), "cost of sales", 3)
    expect(pages).toContain(60)
    expect(pages).not.toContain(30)
  })

  it("does not take the verb 'count' for a number of things", () => {
    const document = documentOf(100, { 30: "See the 12 notes.", 60: "The ferry was late." })
    expect(choose(document, "Why can we not count on the ferry?", 2)).toEqual([60, 61])
  })

  it.each([
    ["in the US", "U.S. tolls rose.", "Our tolls rose for us."],
    ["in the U.S.", "US tolls rose.", "Our tolls rose for us."],
    ["for IT", "IT tolls rose.", "It and tolls rose."],
  ])("reads the capitals of %j as a name", (words, fact, other) => {
    const document = documentOf(100, { 30: other, 60: `${fact} The mill stood.` })
    expect(choose(document, `What were the tolls ${words}?`, 1)).toEqual([60])
  })

  it.each(["Enumerate the ferries", "Which ferries are only blue?"])(
    "prefers the subject of %j to the words that frame it",
    (prompt) => {
      const document = documentOf(100, { 30: "Enumerate only.", 60: "Old ferries sail.", 80: "Ferries sail." })
      expect(choose(document, prompt, 1)).toEqual([80])
    },
  )

  it.each(["Our workforce was about 1,200.", "We employed nearly 1,200 of them.", "It has 90 workers."])(
    "finds the count of employees in %j, and not in a clause's number",
    (count) => {
      const special = { 30: "2.8 Eligible Employee means an employee of 2021.", 60: `${FILLER} ${count}` }
      expect(choose(documentOf(100, special), "How many employees?", 1)).toEqual([60])
    },
  )

  it.each([
    ["Q3", "Tolls rose in the third quarter."],
    ["FY21", "Tolls rose in 2021."],
    ["FY2021", "Tolls rose in 2021."],
  ])("reads %s as a document writes it out", (date, fact) => {
    const document = documentOf(100, { 30: "Tolls rose.", 60: fact })
    expect(choose(document, `What were the tolls in ${date}?`, 1)).toEqual([60])
  })

  it("takes the whole of a table that runs on, and not the next one", () => {
    const rows = tableOf(["Anna", "Berta"])
    const special = { 50: `## Ferries\n\n${rows}`, 51: rows, 52: rows, 53: rows, 54: "| Road |\n| --- |\n| Hill |" }
    expect(choose(documentOf(100, special), "List the ferries", 5)).toEqual([50, 51, 52, 53, 49])
  })

  it("finds the question at the end of a very long prompt", () => {
    const prompt = `${`${FILLER}\n`.repeat(2000)}Where is the ferry?`
    expect(choose(documentOf(100, { 77: "The ferry is here." }), prompt)[0]).toBe(77)
  })

  it.each([
    ["Chinese", "委员会照常开会。", "渡轮每天早上七点出发。", "渡轮几点出发？"],
    ["Japanese", "委員会は通常どおり開かれた。", "フェリーは毎朝七時に出ます。", "フェリーはいつですか"],
    ["Korean", "위원회가 평소대로 열렸다.", "여객선은 아침에 떠난다.", "여객선이 언제 가나요?"],
    ["Thai", "คณะกรรมการประชุมตามปกติ", "เรือข้ามฟากออกทุกเช้า", "เรือออกกี่โมง"],
    ["Arabic", "اجتمعت اللجنة كالعادة.", "تغادر السَّفينة صباحا.", "هل توجد سفينة؟"],
    ["Hebrew", "הוועדה נפגשה כרגיל.", "המעבורת יוצאת בבוקר.", "מתי נוסעים במעבורת?"],
    ["Russian", "Комитет собрался как обычно.", "Расписание паромов изменилось.", "Где найти паром?"],
    [
      "German, in a compound",
      "Der Ausschuss tagte wie üblich.",
      "Die Kündigungsfrist ist kurz.",
      "Welche Fristen gelten?",
    ],
    [
      "German, for a compound",
      "Der Ausschuss tagte wie üblich.",
      "Eine Kündigung braucht Zeit.",
      "Welche Kündigungsfrist gilt?",
    ],
    ["Finnish", "Valiokunta kokoontui taas.", "Satamassa odottaa lautta.", "Missä satama sijaitsee?"],
  ])("reads %s", (_language, filler, fact, prompt) => {
    expect(choose(documentOf(60, { 41: fact }, { filler: () => filler }), prompt)[0]).toBe(41)
  })
})

describe("the kind of question", () => {
  const goods = "oats rye barley wheat maize rice millet beans peas lentils flax hemp".split(" ")
  const filler = (page) =>
    page % 3 === 0
      ? `${FILLER}\n\n${tableOf([`Lot ${page}`, `Bin ${page}`])}`
      : `${FILLER} It spoke of ${goods[page % 12]}.`

  it("brings the main table for a quantity that the document never names", () => {
    const document = documentOf(120, { 83: `## Harvest\n\n${tableOf(goods)}` }, { filler })
    expect(choose(document, "What is the cereal to pulse ratio?", 3)).toContain(83)
    expect(choose(document, "Who chairs the meetings?", 3)[0]).toBe(1)
  })

  it("brings no table for a year alone, and no index for a quantity", () => {
    const index = goods.map((good, row) => `${good}, ${101 + 3 * row}, ${202 + 7 * row}`).join("\n")
    const document = documentOf(120, { 50: `${FILLER} Quill was chair.`, 83: tableOf(goods), 119: index })
    expect(choose(document, "Who was chair in FY2021?", 4)).not.toContain(83)
    expect(choose(document, "How much did the chair earn?", 4).filter((page) => page > 60)).toEqual([83])
  })

  it("knows a main table that was extracted as plain lines", () => {
    const lines = goods.map((label, row) => `${label}  $ ${3101 + row}  (${4202 + row})`).join("\n")
    const document = documentOf(120, { 40: tableOf(goods.slice(0, 4)), 83: `## Harvest\n\n${lines}` }, { filler })
    expect(choose(document, "What is the cereal to pulse ratio?", 1)).toEqual([83])
  })

  it.each([
    ["What is the DPO?", "Accounts payable"],
    ["What is the days payable outstanding?", "Cost of goods sold"],
    ["Work out the return on equity", "Net income"],
  ])("brings, for %j, the row with the line item %j", (prompt, item) => {
    const special = { 20: tableOf(goods), 40: `We watch ${item} closely.`, 70: tableOf([item]) }
    expect(choose(documentOf(100, special), prompt, 1)).toEqual([70])
  })

  it("prefers the financial statements to other long tables", () => {
    const titled = (title) => `Quill Ltd\n\n${title}\n\n${tableOf(goods)}`
    const special = { 20: titled("Harvest"), 80: titled("Statements of Operations"), 82: titled("BALANCE SHEET") }
    expect(choose(documentOf(120, special, { filler }), "What is the quick ratio?", 2)).toEqual([80, 82])
  })

  it("looks again for the main table when some of the pages are new", () => {
    const before = documentOf(120, { 83: tableOf(goods) })
    const after = { outline: [], pages: documentOf(120, { 44: tableOf(goods) }).pages.with(0, before.pages[0]) }
    expect([before, after].flatMap((document) => choose(document, "What is the ratio?", 1))).toEqual([83, 44])
  })

  it("brings pages with figures when the prompt speaks of a picture", () => {
    const document = documentOf(100, { 37: { picture: "figure" }, 64: { picture: "figure" } })
    expect(choose(document, "Which photo has a dog in it?", 2)).toEqual([37, 64])
  })

  it.each(["Is Quill profitable?", "Is Quill too leveraged?", "What is the ROE?"])(
    "brings the statements for %j, which asks for no number",
    (prompt) => {
      const document = documentOf(120, { 83: `## Balance sheet\n\n${tableOf(goods)}` }, { filler })
      expect(choose(document, prompt, 1)).toEqual([83])
    },
  )

  it("takes the slide with numbers on its axes for a chart, before a table", () => {
    const slide = (markdown) => ({ markdown, picture: "required", ocr: true })
    const special = { 12: slide(tableOf(goods)), 31: slide(`${FILLER}\n\n0 10 20 30 40 50`) }
    expect(choose(documentOf(40, special, { filler: () => slide(FILLER) }), "How many charts are there?", 1)).toEqual([
      31,
    ])
  })

  it("brings the pages that quote someone when the prompt asks for a quote", () => {
    expect(choose(documentOf(100, { 64: "“Mind the tide.”\n\nAnna Quill" }), "Who is quoted?", 1)).toEqual([64])
  })

  it("brings the first page when the prompt asks who made the document", () => {
    const document = documentOf(200, {}, { filler: (page) => (page % 10 === 0 ? `${FILLER} Ask an author.` : FILLER) })
    expect(choose(document, "Who is the author?", 22)).toContain(1)
  })

  it("keeps half the places for an overview when a summary is asked for", () => {
    const document = documentOf(200, {}, { filler: (page) => (page > 60 && page < 90 ? "Plain flour." : FILLER) })
    expect(choose(document, "Summarise this in plain words")).toEqual(expect.arrayContaining([1, 2, 200]))
  })

  it("gives an overview when the prompt's words are on every page, or on none", () => {
    for (const prompt of ["What did the committee do?", "Any zeppelins?"]) {
      expect(choose(documentOf(200), prompt)).toEqual(expect.arrayContaining([1, 2, 200]))
    }
  })
})

describe("several things at once", () => {
  const facts = { 31: "The ferry is blue.", 77: "Quill and Co are our auditor.", 120: "We have 40 employees." }
  const tolls = (page) => (page % 4 === 0 ? "## Harbour toll income\n\nHarbour toll income rose." : FILLER)
  const document = documentOf(200, facts, { filler: tolls })

  it("gives each field of a schema its best page, whatever the prompt says", () => {
    const fields = ["harbour toll income", "ferry colour", "auditor. The firm's name", "headcount. How many employees"]
    for (const prompt of ["Analyze this PDF document.", "Give the harbour toll income"]) {
      expect(choose(document, prompt, 6, fields).slice(0, 5)).toEqual(expect.arrayContaining([31, 77, 120]))
    }
  })

  it.each([
    "Give the harbour toll income, the ferry, the auditor and the employees.",
    "What is the harbour toll income? Who is the auditor? Is there a ferry? Are there employees?",
    "Find:\n- harbour toll income\n- ferry\n- auditor\n- employees",
  ])("gives each part of %j its best page", (prompt) => {
    expect(choose(document, prompt, 6)).toEqual(expect.arrayContaining([31, 77, 120]))
  })

  it("adds the first page and the main tables for many fields, whose words they may lack", () => {
    const rows = "oats rye barley wheat maize rice millet beans peas lentils flax hemp".split(" ")
    const table = `## Balance sheet\n\n${tableOf(rows)}`
    const withTables = documentOf(200, { ...facts, 150: table, 151: table, 153: table }, { filler: tolls })
    const chosen = choose(withTables, "Analyze this.", 9, ["toll", "ferry", "auditor", "employees", "cereal yield"])
    expect(chosen).toEqual(expect.arrayContaining([1, 150, 151, 153]))
  })

  it("gives the places that a clear field does not need to one in doubt", () => {
    const lamps = { 20: "A lamppost fell.", 25: "A lamppost rose.", 40: "A lamppost bent." }
    const withLamps = documentOf(200, {
      ...facts,
      ...lamps,
      150: `${FILLER} It met the ferry.`,
      31: "## Ferry colour\n\nBlue.",
    })
    expect(choose(withLamps, "Analyze this.", 4, ["ferry colour", "lamppost"])).toEqual([31, 20, 25, 40])
  })

  it("gives the opening and then an overview for fields that match nowhere, and an overview for a summary", () => {
    const beyond = (prompt, fields) => choose(document, prompt, 20, fields).filter((page) => page > 150)
    expect(beyond("Analyze this.", ["zeppelin", "walrus"]).length).toBeGreaterThan(2)
    expect(beyond("Summarise this.", ["harbour toll income"]).length).toBeGreaterThan(2)
  })

  it("serves every field before a summary", () => {
    const fields = ["harbour toll income", "ferry", "auditor", "employees"]
    expect(choose(document, "Summarise this.", 4, fields)).toEqual(expect.arrayContaining([31, 77, 120]))
  })

  it("lists the other pages, best first", () => {
    const { pages, unsent } = choice(document, "What is the harbour toll income?", 6)
    expect(pages.length + unsent.length).toBe(200)
    expect(unsent.slice(0, 40).every(({ page }) => page % 4 === 0)).toBe(true)
  })
})

describe("a prompt about a section", () => {
  const special = {
    10: "## Item 1A. Risk Factors",
    18: "## Item 2. Properties",
    60: "See the risk factors, as changed.",
  }
  const prompt = "What changed in the risk factors?"

  it("gets all of it", () => {
    const { pages, partial } = choice(documentOf(100, special), prompt, 9)
    expect(pages.map(({ page }) => page)).toEqual(expect.arrayContaining([10, 11, 12, 13, 14, 15, 16, 17]))
    expect(partial).toEqual([])
  })

  it("is told which pages of it are missing, and those come next", () => {
    const { unsent, partial } = choice(documentOf(100, special), prompt, 5)
    const [{ title, sent, missing }] = partial
    expect([title, sent.length + missing.length]).toEqual(["Item 1A. Risk Factors", 8])
    expect(unsent.slice(0, missing.length).map(({ page }) => page)).toEqual(missing)
  })

  it("is not one that only uses the title's words", () => {
    const other = "Which risk factors did the harbour master name for winter ferry crossings?"
    expect(choice(documentOf(100, special), other, 5).partial).toEqual([])
  })
})

describe("pages without text", () => {
  const halfScanned = (page) => (page > 50 ? SCAN : page % 2 === 0 ? "The ferry sails." : FILLER)

  it("get places by their share of the document", () => {
    const scans = choose(documentOf(100, {}, { filler: halfScanned }), "When is the ferry?", 20).filter(
      (page) => page > 50,
    )
    expect(scans).toHaveLength(10)
    expect(scans).toContain(100)
  })

  it("keep their places when OCR did not reach them, though a long footer is typed on each", () => {
    const stamped = { ...SCAN, markdown: FILLER, ocrArea: { left: 0, top: 0, right: 612, bottom: 792 } }
    const filler = (page) => (page > 50 ? stamped : halfScanned(page))
    expect(choose(documentOf(100, {}, { filler }), "When is the ferry?", 20).filter((page) => page > 50)).toHaveLength(
      10,
    )
  })

  it("are found through the outline", () => {
    const outline = [
      ["Roads", 1],
      ["Ferries", 61],
      ["Parks", 63],
    ].map(([title, page]) => ({ title, page, level: 1 }))
    expect(choose(documentOf(100, {}, { filler: () => SCAN, outline }), "When is the ferry?", 4)).toEqual(
      expect.arrayContaining([61, 62]),
    )
  })

  it("are found through a printed table of contents", () => {
    const contents = "Roads … 3\nSchools … 20\nFerries … 61\nParks … 63"
    expect(choose(documentOf(100, { 2: contents }, { filler: () => SCAN }), "When is the ferry?")).toEqual(
      expect.arrayContaining([61, 62]),
    )
  })
})

const PIECES = [
  "page 3",
  "Table 1.",
  "## 2 Ferry",
  "section 2",
  "\n",
  "| a | 100 |",
  "2020",
  "(",
  "\\",
  '"',
  "渡轮",
  "last page",
  "summary",
  "Oats … 4",
  "ferry",
]
const Text = Schema.Array(Schema.Literals(PIECES))

it.prop(
  "fills every place, with no page twice",
  [Schema.Array(Text), Text, Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 12 }))],
  ([texts, prompt, count]) => {
    const filler = (page) => (texts[page - 1].length === 0 ? SCAN : texts[page - 1].join(" "))
    const chosen = choose(documentOf(texts.length, {}, { filler }), prompt.join(" "), count)
    expect(chosen).toHaveLength(Math.min(count, texts.length))
    expect(new Set(chosen).size).toBe(chosen.length)
  },
  seeded,
)
