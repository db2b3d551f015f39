import { describe, expect, it } from "@effect/vitest"
import { box, grid } from "../support.ts"
import { floor, tablesIn, typed, x, y } from "./support.ts"

const prose = [
  "The ferry left the quay at dawn and",
  "crossed the sound against a running",
  "tide, while the crew sorted letters",
  "for the islands and the cook made a",
  "pot of tea for all those on board.",
]

describe("what is not a table", () => {
  it.each([
    ["prose in two columns", [...typed(prose), ...typed(prose, x(38))]],
    [
      "justified prose",
      typed([
        "The  ferry   left  the  quay",
        "at  dawn  and   crossed   to",
        "the   far  side  of   a  bay",
        "before    the   tide  turned",
      ]),
    ],
    ["prose beside a pull quote", [...typed(["TEA", "FOR ALL", "ON", "BOARD"]), ...typed(prose, x(12))]],
    [
      "constants with their comments",
      typed(
        ["let WIDTH   = 640   // pixels", "let DEPTH   = 24    // bits", "let RATE    = 60    // hertz"],
        100,
        100,
        {
          monospace: true,
        },
      ),
    ],
    [
      "a command and its output",
      typed(["$ berths   -a", "Name:      Petrel", "Quay:      North", "Master:    Aboard"], 100, 100, {
        monospace: true,
      }),
    ],
    [
      "a program's directives",
      typed(["#define WIDTH    640", "#define DEPTH     24", "#define RATE      60"], 100, 100, { monospace: true }),
    ],
    [
      "an index with its pages after commas",
      typed([
        "anchors, 12, 45     hulls, 7",
        "ballast, 3          keels, 21, 24",
        "berths, 61          masts, 33",
        "cleats, 52          oars, 14",
      ]),
    ],
    [
      "an index with its pages in columns",
      typed([
        "anchors    12, 45     hulls    7",
        "ballast    3          keels    21, 24",
        "berths     61         masts    33",
      ]),
    ],
    [
      "questions with boxes to tick",
      typed([
        "Is the ship insured?     Yes  ☒   No  ☐",
        "Is the crew paid?        Yes  ☐   No  ☒",
        "Is the hold dry?         Yes  ☒   No  ☐",
        "Is the log kept?         Yes  ☒   No  ☐",
      ]),
    ],
    [
      "a cover, with numbers on either side of its title",
      [
        ...typed(["Register      000-1234"]),
        ...typed(["FERRIES"], 100, 112, { size: 20 }),
        ...typed(["Telephone     555-0100"], 100, 134),
        ...typed(["Licence       12-34567"], 100, 146),
      ],
    ],
    ["a bulleted list", typed(["•     Rope", "•     Tar", "•     Canvas", "•     Twine"])],
    [
      "a numbered list in two columns",
      typed(["1.   Cast off     4.   Anchor", "2.   Set sail     5.   Furl", "3.   Steer        6.   Row"]),
    ],
    ["numbered steps", typed(["1     Cast off", "2     Raise the sail", "3     Steer north", "4     Drop anchor"])],
    [
      "a contents page",
      typed(["Tides ........... 3", "Charts .......... 9", "Knots .......... 14", "Weather ........ 21"]),
    ],
    [
      "a contents page in two columns",
      typed(["Tides     3    Knots     14", "Charts    9    Weather   21", "Lights   11    Signals   25"]),
    ],
    [
      "an index in two columns",
      typed([
        "Anchor ....... 31    Keel ........ 4",
        "Bilge ......... 7    Mast ....... 52",
        "Cleat ........ 18    Oar ......... 9",
      ]),
    ],
    ["a typed drawing", typed(["Mast    |    12    |", "Boom    |     7    |", "Keel    |     9    |"])],
    [
      "the addresses on a cover",
      typed(["Aber          41-0907", "(Port)        (Registry)", "North Quay    55423", "              (Postcode)"]),
    ],
    ["a listing", typed([">>> a    [[1,   2],", ">>> b    [[3,   4],", ">>> c    [[5,   6],"])],
    ["numbered equations", typed(["a = b + c      (1)", "d = 2a         (2)", "e = d - b      (3)"])],
    [
      "names in page columns",
      typed([
        "Harbour master of Aber    Harbour master of Brea",
        "Keeper of the north pier  Keeper of the old lamp",
        "Pilot for the sound       Pilot for the river",
        "Clerk to the board        Clerk to the guild",
      ]),
    ],
  ])("%s", (_, all) => {
    expect(tablesIn(all)).toEqual([])
  })

  it("a directory between rules", () => {
    const all = [
      ...typed(["North pier    South pier", "", "Old lamp      New lamp"], 100, 100, { bold: true }),
      ...typed(["", "Keeper        Pilot", "", "Clerk         Warden"]),
    ]
    expect(tablesIn(all, { rules: [floor(0, 0, 26), floor(4, 0, 26)] })).toEqual([])
  })

  it("boxed text", () => {
    expect(tablesIn(typed(["Notice", ...prose]), { rules: grid([x(-1), x(36)], [y(0), y(1), y(6)]) })).toEqual([])
  })

  it("a page's columns within a border", () => {
    const column = ["Harbour news", ...Array.from({ length: 8 }, () => prose).flat()]
    const rules = grid([x(-1), x(37), x(74)], [y(0), y(1), y(41)])
    expect(tablesIn([...typed(column), ...typed(column, x(38))], { rules })).toEqual([])
  })

  const counts = typed(["Aber      14    3", "Brea       9    8", "Corr      22    5", "Dun       17    6"])

  it("the labels of a bar chart, though they are a table without the bars", () => {
    const fills = [14, 9, 22, 17].map((length, line) => ({
      ...box(x(6), y(line) + 2, x(6) + length * 3, y(line) + 10),
      colour: 0x336699,
    }))
    expect(tablesIn(counts)).toHaveLength(1)
    expect(tablesIn(counts, { fills })).toEqual([])
  })

  it("keeps a table whose stripes differ a little in length", () => {
    const fills = [0, 1, 2, 3].map((line) => ({ ...box(x(0), y(line), x(17) + line, y(line) + 10), colour: 0xcceeff }))
    expect(tablesIn(counts, { fills })).toHaveLength(1)
  })

  it("two axes and their gridlines", () => {
    const all = typed([
      "40                    8",
      "30                    6",
      "20                    4",
      "10                    2",
    ])
    expect(tablesIn(all, { rules: [0, 1, 2, 3].map((line) => floor(line + 0.5, 3, 21)) })).toEqual([])
  })

  it("labelled curves on a grid", () => {
    const all = typed([" High    Spring", "", "                 Neap", " Low             Slack"])
    const rules = grid([0, 8, 16, 24].map(x), [0, 1, 2, 3, 4].map(y))
    const drawings = [
      { ...box(x(1), y(0), x(23), y(3)), segments: 40 },
      { ...box(x(1), y(1), x(23), y(4)), segments: 40 },
    ]
    expect(tablesIn(all, { rules })).toHaveLength(1)
    expect(tablesIn(all, { rules, drawings })).toEqual([])
  })
})
