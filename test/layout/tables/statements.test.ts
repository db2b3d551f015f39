import { describe, expect, it } from "@effect/vitest"
import { floor, tablesIn, typed, wall, x, y } from "./support.ts"

describe("a financial statement", () => {
  it("keeps a far currency sign with its figure, under a centred heading", () => {
    const all = typed([
      "               2021          2022",
      "Gains     $           2  $          3",
      "Losses                7             9",
      "Fees                  4             6",
    ])
    expect(tablesIn(all)).toEqual([["|2021|2022", "Gains|$ 2|$ 3", "Losses|7|9", "Fees|4|6"]])
  })

  it("ends at the sentence that announces the next", () => {
    const all = typed([
      "Vessel                                             2021      2022",
      "Ferry                                                12        14",
      "",
      "The dues we owe are as follows:",
      "",
      "Year                                                       Amount",
      "Next                                                           61",
      "Later                                                          21",
    ])
    expect(tablesIn(all)).toEqual([
      ["Vessel|2021|2022", "Ferry|12|14"],
      ["Year|Amount", "Next|61", "Later|21"],
    ])
  })

  it("does not end at a section's long label", () => {
    const all = typed([
      "Item                                           2021      2022",
      "Fares                                            12        14",
      "",
      "Cash paid for the use of berths:",
      "North pier                                       61        58",
    ])
    expect(tablesIn(all)).toEqual([
      ["Item|2021|2022", "Fares|12|14", "Cash paid for the use of berths:||", "North pier|61|58"],
    ])
  })

  it.each(["(8)", "  —"])("gives a labelled %s its own row between two rules", (tax) => {
    const all = typed([
      "Item          2022",
      "Fares           50",
      "Dues             5",
      "Before tax      45",
      `Tax            ${tax}`,
      "Net             37",
      "Kept            30",
    ])
    const rules = [0, 1, 2, 3, 5, 6, 7].map((line) => floor(line, 0, 18))
    expect(tablesIn(all, { rules })[0]?.slice(3, 5)).toEqual(["Before tax|45", `Tax|${tax.trim()}`])
  })

  it("parts totals that fill their columns, in a row without walls", () => {
    const all = [
      ...typed([" Port   In      Out", " Aber   400     300", " Brea   700     900", " Total"]),
      ...typed(["1,100.5"], x(7) + 4, 136),
      ...typed(["1,200.5"], x(15) + 1, 136),
    ]
    const rules = [...[0, 1, 2, 3, 4].map((line) => floor(line, 0, 23)), wall(0, 0, 4), wall(7, 0, 3), wall(15, 0, 3)]
    expect(tablesIn(all, { rules })[0]?.at(-1)).toBe("Total|1,100.5|1,200.5")
  })

  it("parts headings that are a space apart", () => {
    const all = typed([
      "Port    FISCAL 2021 FISCAL 2020",
      "Aber         17,179      14,484",
      "Brea         11,456       9,347",
    ])
    expect(tablesIn(all)[0]?.[0]).toBe("Port|FISCAL 2021|FISCAL 2020")
  })

  it("keeps a range in the first row out of the header", () => {
    const all = typed([
      "Basis       2021",
      "Rate        0.1%   -   0.9%",
      "Yield                  2.9%",
      "Life                    6.3",
    ])
    const rules = [0, 1, 2].map((line) => floor(line, 0, 27))
    expect(tablesIn(all, { rules })[0]?.slice(0, 2)).toEqual(["Basis|2021||", "Rate|0.1%|-|0.9%"])
  })

  it("takes in the ruled-off heading of its only column of figures", () => {
    const all = typed(["          Leases", "Next         316", "Then         259", "Later        224"])
    expect(tablesIn(all, { rules: [floor(1, 0, 16)] })[0]?.[0]).toBe("|Leases")
  })

  it("leaves out a larger title that is centred over it", () => {
    const title = typed(["Harbour accounts"], x(13), y(-2) + 3, { size: 11 })
    const all = typed([
      "Port     Fares    Dues    Total",
      "Aber        12       3       15",
      "Brea         9       8       17",
    ])
    expect(tablesIn([...title, ...all])[0]?.[0]).toBe("Port|Fares|Dues|Total")
  })

  it("does not take many lines of figures for a header", () => {
    const all = typed([
      "No.   Statement    Page",
      "      Income         57",
      "      Balance        12",
      "      Cash flow      61",
      "2.    Schedule        9",
      "3.    Exhibits       40",
    ])
    expect(tablesIn(all, { rules: [floor(4, 0, 23)] })[0]).toContain("|Balance|12")
  })
})
