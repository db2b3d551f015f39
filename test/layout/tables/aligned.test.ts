import { describe, expect, it } from "@effect/vitest"
import { floor, LINE, tablesIn, typed, x } from "./support.ts"

const prose = [
  "The ferry left the quay at dawn and",
  "crossed the sound against a running",
  "tide, while the crew sorted letters",
  "for the islands and the cook made a",
  "pot of tea for all those on board a",
  "little before the first landing was",
]

describe("a table without a grid", () => {
  it("keeps right-aligned figures and empty cells in their columns", () => {
    const all = typed([
      "Entry      Debit    Credit",
      "Rent    1,200.00",
      "Wages             3,400.50",
      "Stamps      4.25",
    ])
    expect(tablesIn(all)).toEqual([["Entry|Debit|Credit", "Rent|1,200.00|", "Wages||3,400.50", "Stamps|4.25|"]])
  })

  it("starts a row at a label in small letters, if the label above ended a line earlier", () => {
    const all = typed([
      "Signal    Flag     Meaning",
      "Alpha     Blue     A diver is down",
      "                   beside the hull.",
      "Bravo     Red      The cargo is of",
      "                   a dangerous kind.",
      "none      White    The boat asks for",
      "                   a berth at once.",
    ])
    expect(tablesIn(all)[0].slice(2)).toEqual([
      "Bravo|Red|The cargo is of a dangerous kind.",
      "none|White|The boat asks for a berth at once.",
    ])
  })

  it("reads figures that line up on the decimal point", () => {
    const all = typed(["Ore        Grade", "Tin        0.125", "Lead     110.5", "Zinc      12"])
    expect(tablesIn(all)).toEqual([["Ore|Grade", "Tin|0.125", "Lead|110.5", "Zinc|12"]])
  })

  it("leaves out the headings between two paragraphs beside it", () => {
    const heading = typed(["Tea   aboard"], 100, 100 + 8 * LINE, { size: 12 })
    const column = [
      ...typed(prose),
      ...heading,
      ...typed(["It is free."], 100, 100 + 10 * LINE),
      ...typed(prose, 100, 100 + 15 * LINE),
    ]
    const table = typed(["Tea      Price", "Black       12", "Green       14", "Mint         9"], x(42), 100 + 8 * LINE)
    expect(tablesIn([...column, ...table])).toEqual([["Tea|Price", "Black|12", "Green|14", "Mint|9"]])
  })

  it("joins detached signs to their figures", () => {
    const all = typed(["Sales    $    900    12  %", "Costs        (400 )    7  %", "Net      $    500     5  %"])
    expect(tablesIn(all)).toEqual([["Sales|$ 900|12 %", "Costs|(400 )|7 %", "Net|$ 500|5 %"]])
  })

  it("reads across dot leaders", () => {
    const all = typed(["Barley ............ 41   7", "Winter wheat ...... 18   9", "Rye ............... 30   2"])
    expect(tablesIn(all)).toEqual([["Barley|41|7", "Winter wheat|18|9", "Rye|30|2"]])
  })

  it("parts figures that are only a space apart, and reads typed rules", () => {
    const all = typed(
      ["Size     A     B", "----------------", "Low     80    96", "Mid     70    64", "Top  1,040 1,120"],
      100,
      100,
      { monospace: true },
    )
    expect(tablesIn(all)).toEqual([["Size|A|B", "Low|80|96", "Mid|70|64", "Top|1,040|1,120"]])
  })

  it("keeps section rows and indented labels", () => {
    const all = typed([
      "Stock on the farm     Head",
      "Cattle",
      "  Cows                  31",
      "  Calves                12",
      "Sheep",
      "  Ewes                 240",
      "            Total      283",
    ])
    expect(tablesIn(all)).toEqual([
      ["Stock on the farm|Head", "Cattle|", "Cows|31", "Calves|12", "Sheep|", "Ewes|240", "Total|283"],
    ])
  })

  const wrapped = [["Work|Days", "Repairs to the harbour wall|40", "Dredging|15", "Lamps|3"]]
  const others = typed(["Work             Days", "", "", "Dredging           15", "Lamps               3"])
  const label = typed(["", "Repairs to the", "harbour wall"])

  it.each([
    ["top", 1],
    ["middle", 1.5],
    ["bottom", 2],
  ])("joins a wrapped label to a figure at its %s", (_, line) => {
    expect(tablesIn([...others, ...label, ...typed(["40"], x(19), 100 + line * LINE)])).toEqual(wrapped)
  })

  it("joins a wrapped value to the figures at its foot", () => {
    const all = typed([
      "Boat    Rig         Crew",
      "        Oars and",
      "Wren    sail           4",
      "        Steam or",
      "Lark    tow            9",
      "Tern    Sail           2",
    ])
    expect(tablesIn(all)).toEqual([["Boat|Rig|Crew", "Wren|Oars and sail|4", "Lark|Steam or tow|9", "Tern|Sail|2"]])
  })

  it("stacks a header in tiers, each heading over the first of its columns", () => {
    const all = typed([
      "            Inland         Coastal",
      "         Wet     Dry     Wet     Dry",
      "Month   days    days    days    days",
      "March     11      20      14      17",
      "April      9      21      12      18",
    ])
    expect(tablesIn(all)).toEqual([
      ["Month|Inland||Coastal|", "|Wet days|Dry days|Wet days|Dry days", "March|11|20|14|17", "April|9|21|12|18"],
    ])
  })

  it("spans a heading as far as its underline", () => {
    const all = typed([
      "                  Boats",
      "Bay    Nets   Oar  Sail  Steam",
      "East     14     3     8      1",
      "West     22     5     6      2",
    ])
    expect(tablesIn(all, { rules: [floor(1, 13, 30), floor(2, 0, 30)] })).toEqual([
      ["Bay|Nets|Boats||", "||Oar|Sail|Steam", "East|14|3|8|1", "West|22|5|6|2"],
    ])
  })

  it("reads two columns of text under a bold header", () => {
    const all = [
      ...typed(["Term      Meaning"], 100, 100, { bold: true }),
      ...typed([
        "",
        "Ebb       The tide as it goes",
        "          out to sea",
        "Neap      A small tide",
        "Race      A fast current",
      ]),
    ]
    expect(tablesIn(all)).toEqual([
      ["Term|Meaning", "Ebb|The tide as it goes out to sea", "Neap|A small tide", "Race|A fast current"],
    ])
  })

  const tolls = ["Bridge   Carts   Foot", "Old         14     90", "New         31     75"]
  const tollRows = ["Bridge|Carts|Foot", "Old|14|90", "New|31|75"]

  it("leaves out its caption, footnote and source", () => {
    const all = typed([
      "Table 4.   Tolls paid in",
      "           one week",
      ...tolls,
      "(a)      Market day",
      "Source:  The keeper",
    ])
    expect(tablesIn(all)).toEqual([tollRows])
  })

  it("ends where another table's header starts", () => {
    expect(tablesIn(typed([...tolls, "", ...tolls]))).toEqual([tollRows, tollRows])
  })

  it("ends where its rules do, beside another table", () => {
    const rules = [0, 1, 3].flatMap((line) => [floor(line, 0, 21), floor(line, 26, 47)])
    expect(tablesIn([...typed(tolls), ...typed(tolls, x(26))], { rules })).toEqual([tollRows, tollRows])
  })

  it.each([
    ["left", 0, 40],
    ["right", 26, 0],
  ])("is found in the %s column of a page", (_, tableAt, proseAt) => {
    const all = [...typed(tolls, x(proseAt === 0 ? tableAt + 14 : tableAt), 100 + LINE), ...typed(prose, x(proseAt))]
    expect(tablesIn(all)).toEqual([tollRows])
  })

  it("parts long cells by the room between rows, with labels set at their middle", () => {
    const all = [
      ...typed(["Boat      Duty"], 100, 100, { bold: true }),
      ...typed(prose.slice(0, 3), x(10), 116),
      ...typed(["Wren"], 100, 116 + LINE),
      ...typed(
        ["Tows the barges down to the lock at", "Aber, and brings back empty ones on", "the evening tide"],
        x(10),
        156,
      ),
      ...typed(["Lark"], 100, 156 + LINE),
    ]
    expect(tablesIn(all, { rules: [floor(0, 0, 46), floor(1, 0, 46), floor(8, 0, 46)] })).toEqual([
      [
        "Boat|Duty",
        `Wren|${prose.slice(0, 3).join(" ")}`,
        "Lark|Tows the barges down to the lock at Aber, and brings back empty ones on the evening tide",
      ],
    ])
  })

  it("keeps a last row whose cells are staggered", () => {
    const all = [
      ...typed([
        "Knot      Use",
        "Hitch     To a post",
        "Bend      Two ropes",
        "          A fixed loop",
        "          that holds",
      ]),
      ...typed(["Bowline"], 100, 100 + 3.5 * LINE),
    ]
    expect(tablesIn(all, { rules: [0, 1, 2, 3, 5].map((line) => floor(line, 0, 26)) })).toEqual([
      ["Knot|Use", "Hitch|To a post", "Bend|Two ropes", "Bowline|A fixed loop that holds"],
    ])
  })

  it("keeps paragraphs that stand under a row of headings", () => {
    const row = (label: string, top: number) => [
      ...typed([label], 100, top),
      ...typed(prose.slice(0, 3), x(10), top),
      ...typed(prose.slice(0, 4), x(48), top),
    ]
    const header = typed([`Boat      Summer${" ".repeat(32)}Winter`], 100, 100, { bold: true })
    const cells = `${prose.slice(0, 3).join(" ")}|${prose.slice(0, 4).join(" ")}`
    expect(tablesIn([...header, ...row("Wren", 116), ...row("Lark", 168), ...row("Tern", 220)])).toEqual([
      ["Boat|Summer|Winter", `Wren|${cells}`, `Lark|${cells}`, `Tern|${cells}`],
    ])
  })

  it("leaves out a printout's title, and keeps long labels with their figures", () => {
    const all = typed([
      "HARBOUR DUES REPORT                  PAGE ONE",
      "",
      "",
      "ALL BERTHS IN THE BASIN    IN   OUT  LAID UP",
      "BOATS ON THE ROLL - ALL    58    12        4",
      "BOATS AT A BERTH - ALL     36    10        2",
      "BOATS ON A BUOY - ALL      22     2        2",
    ])
    expect(tablesIn(all)).toEqual([
      [
        "ALL BERTHS IN THE BASIN|IN|OUT|LAID UP",
        "BOATS ON THE ROLL - ALL|58|12|4",
        "BOATS AT A BERTH - ALL|36|10|2",
        "BOATS ON A BUOY - ALL|22|2|2",
      ],
    ])
  })

  it("keeps the gutter that spanning headings cover", () => {
    const all = typed([
      "Bay      Fish landed",
      "Name     by the boat",
      "Quay     in each year",
      "East     14      31",
      "West     22      56",
    ])
    expect(tablesIn(all)[0]?.slice(-2)).toEqual(["East|14|31", "West|22|56"])
  })
})
