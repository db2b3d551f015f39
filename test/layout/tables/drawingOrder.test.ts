/** Browsers and word processors draw a table cell by cell, and cards one by one. */
import { describe, expect, it } from "@effect/vitest"
import { layOut } from "../../../src/layout/page.ts"
import { page } from "../support.ts"
import { LINE, tablesIn, typed, x } from "./support.ts"

const at = (lines, character, line, setting = {}) => typed(lines, x(character), 100 + line * LINE, setting)

describe("a label that wraps flush left", () => {
  const LABELS = [["Cash"], ["Harbour Works", "Held Under", "Lease"], ["Goodwill"], ["Pilot Boats", "And Tugs"]]
  const ROWS = [
    "Item|Cost",
    "Cash|1.5",
    "Harbour Works Held Under Lease|2.5",
    "Goodwill|3.5",
    "Pilot Boats And Tugs|4.5",
  ]

  /** `lineOf` gives the line of its row on which a figure stands. */
  const cells = (labels, lineOf, settingOf = (_row) => ({})) => {
    let line = 1
    const rows = labels.map((label, row) => {
      const top = (line += label.length) - label.length
      return [at(label, 0, top, settingOf(row)), at([`${row + 1}.5`], 21, top + lineOf(label))]
    })
    return [[at(["Item"], 0, 0), at(["Cost"], 20, 0)], ...rows]
  }

  it.each([
    ["top", () => 0],
    ["middle", (label) => (label.length - 1) / 2],
  ])("stays with the figure at its %s", (_, lineOf) => {
    expect(tablesIn(cells(LABELS, lineOf).flat(2))).toEqual([ROWS])
  })

  it("is told from a section's label by its tags", () => {
    const tagged = (block) => ({ tag: { role: "cell", block, level: 0 } })
    const all = cells(
      [["Cash"], ["Fixed Assets", "Goodwill"], ["Boats", "Afloat"]],
      (label) => label.length - 1,
      tagged,
    )
    all[2][0] = [...at(["Fixed Assets"], 0, 2, tagged(8)), ...at(["Goodwill"], 0, 3, tagged(9))]
    expect(tablesIn(all.flat(2))).toEqual([
      ["Item|Cost", "Cash|1.5", "Fixed Assets|", "Goodwill|2.5", "Boats Afloat|3.5"],
    ])
  })

  it("is not a section's label in a table whose bold text is drawn first", () => {
    const all = [
      ...at(["Item                Cost", "", "Boats"], 0, 0, { bold: true }),
      ...at(["Harbour dues         1.5", "", "Tugs                 2.5", "Ferries              3.5"], 0, 1),
    ]
    expect(tablesIn(all)).toEqual([["Item|Cost", "Harbour dues|1.5", "Boats|", "Tugs|2.5", "Ferries|3.5"]])
  })

  it("is not a section's label in a table that is drawn a column at a time", () => {
    const all = [
      ...at(["Item", "Harbour dues", "Boats", "Tugs", "Ferries"], 0, 0),
      ...at(["Cost", " 1.5", "", " 2.5", " 3.5"], 20, 0),
    ]
    expect(tablesIn(all)).toEqual([["Item|Cost", "Harbour dues|1.5", "Boats|", "Tugs|2.5", "Ferries|3.5"]])
  })
})

describe("a short heading over three columns", () => {
  const BODY = at(["North      120     340     560     780", "South      130     350     570     790"], 0, 3)
  const header = (words) => tablesIn([...words, ...BODY])[0].slice(0, -2)
  const PARTS = at(["Men     Boy     Cat"], 19, 1.55)

  it("heads all three, and not the column before them", () => {
    expect(header([...at(["Crew"], 26.5, 0), ...at(["Port       Net"], 0, 1.55), ...PARTS])).toEqual([
      "Port|Net|Crew||",
      "||Men|Boy|Cat",
    ])
  })

  it("does so beside headings that are centred on both tiers", () => {
    expect(header([...at(["Port       Net"], 0, 0.9), ...at(["Crew"], 26.5, 0.25), ...PARTS])).toEqual([
      "Port|Net|Crew||",
      "||Men|Boy|Cat",
    ])
  })

  it("is not the first line of the middle one", () => {
    expect(
      header([...at(["Port       Net     Men"], 0, 1.55), ...at(["Old"], 27, 0), ...at(["Boy     Cat"], 27, 1.55)]),
    ).toEqual(["Port|Net|Men|Old Boy|Cat"])
  })
})

describe("a heading in a row of five", () => {
  const BODY = ["North       120       340       560       780", "South       130       350       570       790"]
  const header = (...words) => tablesIn([...words.flat(), ...at(BODY, 0, 3)])[0].slice(0, -2)

  it("heads only the two columns that it stands between", () => {
    const names = at(["Region      Men      Home      Away       Net"], 0, 1.25)
    expect(header(at(["Sales"], 25.5, 0), names)).toEqual(["Region|Men|Sales||Net", "||Home|Away|"])
  })

  it.each([1, 1.25, 1.4])("is the first line of the heading that it is flush with, %d lines below", (line) => {
    const names = at(["Region      Men       Fee       Day       Net"], 0, line)
    expect(header(at(["Usual"], 22, 0), names)).toEqual(["Region|Men|Usual Fee|Day|Net"])
  })
})

describe("cards side by side", () => {
  const laidOut = (cards, across) => {
    const words = cards.flatMap(([heading, ...text], index) => {
      const [character, line] = [30 * (index % across), 3.2 * Math.floor(index / across)]
      return [...at([heading], character, line, { bold: true }), ...at(text, character, line + 1.2)]
    })
    return layOut(page({ words }))
  }
  const read = (cards, across) =>
    laidOut(cards, across)
      .markdown.replaceAll(/[#\s]+/g, " ")
      .trim()
  const FIGURES = [
    ["98%", "of boats return"],
    ["4,200", "berths in use"],
    ["35", "ports served"],
    ["12", "pilots on call"],
    ["7.5", "metres of water"],
    ["640", "calls a year"],
  ]
  const PLANS = [
    ["Visitor", "One night", "Showers", "Fresh water"],
    ["Season", "Six months", "Power"],
    ["Resident", "All year", "Post", "Parking"],
  ]

  it.each([
    ["figures, two across", FIGURES, 2],
    ["figures, three across", FIGURES, 3],
    ["lists", PLANS, 3],
  ])("are read one by one: %s", (_, cards, across) => {
    expect(read(cards, across)).toBe(cards.flat().join(" "))
  })

  it("stay a table where each line may be a row", () => {
    const columns = [
      ["Boat", "Petrel", "Skua", "Tern"],
      ["Berth", "North quay", "Inner basin", "Slipway"],
      ["Master", "On board", "ashore", "On leave"],
    ]
    expect(read(columns, 3)).toContain("| Skua | Inner basin | ashore |")
  })

  it("leave layout unsure when they may be a table with an empty cell", () => {
    expect([
      laidOut(PLANS, 3).unsure,
      laidOut(
        PLANS.map((plan) => plan.slice(0, 2)),
        3,
      ).unsure,
    ]).toEqual([true, false])
  })
})
