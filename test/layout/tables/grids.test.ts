import { describe, expect, it } from "@effect/vitest"
import { layOut } from "../../../src/layout/page.ts"
import { box, grid, page } from "../support.ts"
import { floor, tablesIn, typed, wall, x, y } from "./support.ts"

const ruled = (characters: number[], lines: number[]) => grid(characters.map(x), lines.map(y))

const birds = typed([" Bird      Spring  Autumn", " Heron     12", " Plover            30"])
const birdRows = ["Bird|Spring|Autumn", "Heron|12|", "Plover||30"]

describe("a table in a grid", () => {
  it("keeps empty cells in place", () => {
    expect(tablesIn(birds, { rules: ruled([0, 10, 18, 26], [0, 1, 2, 3]) })).toEqual([birdRows])
  })

  it("reads rules that are drawn in pieces, and doubled", () => {
    const pieces = [0, 1, 2].flatMap((line) =>
      [0, 10, 18].flatMap((from, index) => ruled([from, [10, 18, 26][index] ?? 0], [line, line + 1])),
    )
    const doubled = grid([x(0) - 2, x(26) + 2], [y(0) - 2, y(3) + 2])
    expect(tablesIn(birds, { rules: [...pieces, ...doubled] })).toEqual([birdRows])
  })

  it("is in doubt where a narrow cell breaks a figure over two lines", () => {
    const doubtsOf = (end) => {
      const words = typed([
        " Measure   Winter    Summer",
        " Planned   99.99999  99.99999",
        ` uptime    ${end}       ${end}`,
        " Delays    1.5       2.5",
      ])
      return layOut(page({ words, rules: ruled([0, 10, 20, 30], [0, 1, 3, 4]) })).doubts
    }
    expect([doubtsOf("99%"), doubtsOf("1.5")]).toEqual([["a figure on two lines"], []])
  })

  it.each([
    ["Closed to all", "Open to all", ["Closed to all", "Open to all"]],
    ["23", "n", ["23", "n"]],
    ["Closed", "in winter", ["Closed in winter", ""]],
  ])("reads %j over %j in a scan, which may have lost the rule between them", (upper, lower, [first, second]) => {
    const lines = [" Path      Access", " Dune      None", ` Marsh     ${upper}`, ` Ridge     ${lower}`]
    const rules = [...ruled([0, 10, 26], [0, 1, 2, 4]), floor(3, 0, 10)]
    expect(tablesIn(typed(lines, 100, 100, { ocr: true }), { rules })).toEqual([
      ["Path|Access", "Dune|None", `Marsh|${first}`, `Ridge|${second}`],
    ])
  })

  it("needs no rules at its sides", () => {
    const rules = [wall(10, 0, 3), wall(18, 0, 3), ...[0, 1, 2, 3].map((line) => floor(line, 0, 26))]
    expect(tablesIn(birds, { rules })).toEqual([birdRows])
  })

  it("takes its lines from shaded cells", () => {
    const cell = (from: number, to: number, top: number, bottom: number) => ({
      ...box(x(from) + 0.5, y(top) + 0.5, x(to) - 0.5, y(bottom) - 0.5),
      colour: 0xddeeff,
    })
    const fills = [cell(0, 9, 0, 2), cell(9, 20, 0, 2), cell(0, 9, 2, 4), cell(9, 20, 2, 4)]
    const all = typed([" North    Gravel", " Bank     Reeds", " South    Mud", " Bank     Willow"])
    expect(tablesIn(all, { fills })).toEqual([["North Bank|Gravel Reeds", "South Bank|Mud Willow"]])
  })

  it("joins the lines of a cell", () => {
    const all = typed([" Tool    Use", " Auger   Bores holes in", "         Timber", " Plane   Smooths"])
    expect(tablesIn(all, { rules: ruled([0, 8, 26], [0, 1, 3, 4]) })).toEqual([
      ["Tool|Use", "Auger|Bores holes in Timber", "Plane|Smooths"],
    ])
  })

  it("puts a spanning cell's text in its first position", () => {
    const all = typed(["            Catch", " Lake    Pike   Perch", " Upper   4      9"])
    const rules = [...ruled([0, 8, 22], [0, 2, 3]), floor(1, 8, 22), wall(15, 1, 3)]
    expect(tablesIn(all, { rules })).toEqual([["Lake|Catch|", "|Pike|Perch", "Upper|4|9"]])
  })

  it("leaves out a caption and notes within its frame", () => {
    const all = [...typed([" Table 2. Birds seen"], 100, 88), ...birds, ...typed([" Source: the warden"], 100, 136)]
    const rules = [...ruled([0, 26], [-1, 0, 1, 2, 3, 4]), wall(10, 0, 3), wall(18, 0, 3)]
    expect(tablesIn(all, { rules })).toEqual([birdRows])
  })

  it("stays apart from a grid beside it", () => {
    const all = typed([" Oak   4     Fir   7", " Ash   5     Yew   8"])
    const rules = [...ruled([0, 6, 10], [0, 1, 2]), ...ruled([12, 18, 22], [0, 1, 2])]
    expect(tablesIn(all, { rules })).toEqual([
      ["Oak|4", "Ash|5"],
      ["Fir|7", "Yew|8"],
    ])
  })
})

describe("a partly ruled table", () => {
  it("finds the rows between ruled columns", () => {
    const all = typed([" Port     Ships", " Aber     14", " Brea and", " its bay  7", " Corr     22"])
    expect(tablesIn(all, { rules: ruled([0, 9.5, 16], [0, 1, 5]) })).toEqual([
      ["Port|Ships", "Aber|14", "Brea and its bay|7", "Corr|22"],
    ])
  })

  it("finds rows of text between ruled columns", () => {
    const all = typed([" Port   Cargo", " Aber   Slate", " Brea   Wool", " Corr   Tin", " Dun    Salt"])
    expect(tablesIn(all, { rules: ruled([0, 7, 16], [0, 1, 5]) })).toEqual([
      ["Port|Cargo", "Aber|Slate", "Brea|Wool", "Corr|Tin", "Dun|Salt"],
    ])
  })

  it("keeps a bracketed error in its figure's cell", () => {
    const all = typed([" Plot    Yield", " Upper   4.1", " Field   (0.2)", " Lower   3.8", " Field   (0.3)"])
    expect(tablesIn(all, { rules: ruled([0, 8, 16], [0, 1, 3, 5]) })).toEqual([
      ["Plot|Yield", "Upper Field|4.1 (0.2)", "Lower Field|3.8 (0.3)"],
    ])
  })

  it("finds the columns between two walls", () => {
    const all = typed([" Mill    In   Out", " Ford    10    11", " Weir    20    21", " Leat    30    31"])
    expect(tablesIn(all, { rules: ruled([0, 7, 19], [0, 1, 4]) })).toEqual([
      ["Mill|In|Out", "Ford|10|11", "Weir|20|21", "Leat|30|31"],
    ])
  })

  it("takes in labels that stand outside the grid", () => {
    const all = typed(["        May   June", "Ford    10    14", "Weir    27    21"])
    expect(tablesIn(all, { rules: ruled([7, 13, 19], [0, 1, 2, 3]) })).toEqual([
      ["|May|June", "Ford|10|14", "Weir|27|21"],
    ])
  })

  it("is more than its one shaded column", () => {
    const all = typed(["Mill    May   June   July", "Ford    10    14     3", "Weir    27    21     8"])
    const art = {
      rules: [floor(1, 0, 26), floor(2, 0, 26), floor(3, 0, 26)],
      fills: [{ ...box(x(7), y(1), x(12), y(3)), colour: 0xffeedd }],
    }
    expect(tablesIn(all, art)).toEqual([["Mill|May|June|July", "Ford|10|14|3", "Weir|27|21|8"]])
  })

  it("takes its rows from horizontal rules", () => {
    const all = typed([
      "Knot      Use",
      "Bowline   A fixed loop.",
      "          Holds well.",
      "Hitch     To a post.",
      "Bend      Two ropes.",
    ])
    expect(tablesIn(all, { rules: [0, 1, 3, 4, 5].map((line) => floor(line, 0, 26)) })).toEqual([
      ["Knot|Use", "Bowline|A fixed loop. Holds well.", "Hitch|To a post.", "Bend|Two ropes."],
    ])
  })

  it("parts the rows that blank lines set apart between two rules", () => {
    const all = typed([
      " Craft    Use",
      " Punt     Poled on the",
      "          river",
      "",
      " Skiff    Rowed in the",
      "          bay",
      " Yawl     Sailed",
      " Tug      Towing",
    ])
    expect(tablesIn(all, { rules: ruled([0, 9, 24], [0, 1, 6, 7, 8]) })).toEqual([
      ["Craft|Use", "Punt|Poled on the river", "Skiff|Rowed in the bay", "Yawl|Sailed", "Tug|Towing"],
    ])
  })

  it("makes no column of the padding around shaded text", () => {
    const fills = [box(x(1), y(0), x(9), y(1)), box(x(11), y(0), x(17), y(1)), box(x(19), y(0), x(25), y(1))].map(
      (fill) => ({ ...fill, colour: 0xcccccc }),
    )
    expect(tablesIn(birds, { rules: ruled([0, 10, 18, 26], [0, 1, 2, 3]), fills })).toEqual([birdRows])
  })

  it("makes no column of leaders alone", () => {
    const all = typed([" Oak   ......   4", " Ash   ......   5"])
    expect(tablesIn(all, { rules: ruled([0, 6, 15, 19], [0, 1, 2]) })).toEqual([["Oak|4", "Ash|5"]])
  })
})
