import { describe, expect, it } from "@effect/vitest"
import { box, grid, seeded, words } from "../support.ts"
import { findIn, tablesIn, typed, x, y } from "./support.ts"

const SEEDS = Array.from({ length: 150 }, (_, seed) => seed)
const COLUMN = 11
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index))

/** A header, then labelled rows of figures. The first row is full, and later ones have gaps. */
function madeTable(seed: number): string[][] {
  const { between, next, pick } = seeded(seed)
  const name = () => pick(["Aber", "Brea", "Corrie", "Dun", "East Quay", "Ford"])
  const figure = () => pick([`${between(1, 9999)}.${between(0, 9)}`, `(${between(1, 99)})`, `${between(1, 99)}%`])
  const columns = between(2, 7)
  const row = (index: number) => [
    name(),
    ...times(columns - 1, (column) => (index > 0 && column > 0 && next() < 0.2 ? "" : figure())),
  ]
  return [times(columns, name), ...times(between(3, 12), row)]
}

describe("findTables", () => {
  it.each(["a full grid", "horizontal rules", "no rules"])("gives back a generated table with %s", (ruling) => {
    for (const seed of SEEDS) {
      const rows = madeTable(seed)
      const lines = rows.map((row) =>
        row.map((cell, index) => (index === 0 ? cell.padEnd(COLUMN) : cell.padStart(COLUMN))).join(""),
      )
      const all = grid(
        times((rows[0]?.length ?? 0) + 1, (index) => x(index * COLUMN + (index === 0 ? -1 : 0.5))),
        times(rows.length + 1, y),
      )
      const floors = all.filter((rule) => rule.bottom - rule.top < 1)
      const rules = { "a full grid": all, "horizontal rules": floors }[ruling] ?? []
      expect(tablesIn(typed(lines), { rules }), `seed ${seed}`).toEqual([rows.map((row) => row.join("|"))])
    }
  })

  it("puts no word in two cells, and makes rows of equal length, among scattered words and rules", () => {
    let found = 0
    for (const seed of SEEDS) {
      const { between, pick } = seeded(seed)
      const all = times(between(10, 90), () =>
        words(
          pick(["12", "4.5", "$", "Total", "and so on", "—", "2019"]),
          x(between(0, 5) * 10 + between(0, 1)),
          y(between(0, 28) / 2) + 1,
        ),
      ).flat()
      const rules = times(between(0, 3), () =>
        grid(
          times(3, () => x(between(0, 6) * 10 - 1)),
          times(4, () => y(between(0, 15))),
        ),
      ).flat()
      const { tables } = findIn(all, { rules })
      const placed = tables.flatMap((table) => table.rows.flat(2).flatMap((phrase) => phrase.words))
      expect(new Set(placed).size, `seed ${seed}`).toBe(placed.length)
      expect(new Set(placed).isSubsetOf(new Set(all))).toBe(true)
      for (const { rows } of tables) expect(new Set(rows.map((row) => row.length)).size).toBe(1)
      found += tables.length
    }
    expect(found).toBeGreaterThan(SEEDS.length / 3)
  })

  it.each([
    [true, "rows of figures", ["Oak   4", "Ash   9", "Elm   2"]],
    [false, "contents", ["Oak   2", "Ash   4", "Elm   9"]],
    [false, "two lines", ["Oak   4", "Ash   1"]],
    [true, "header or labels", ["Oak   Hard", "Ash   Pale", "Elm   Rare", "Fir   Soft"]],
    [false, "nothing marks a table", ["Oak   Hard", "Ash   Pale", "Elm   Rare"]],
  ])("names the rule that decided: %s by %s", (accepted, rule, lines) => {
    expect(findIn(typed(lines)).verdicts).toMatchObject([{ accepted, rule }])
  })

  it("finds a table among rules that are not numbers", () => {
    const all = typed(["Oak   4", "Ash   9", "Elm   2"])
    expect(tablesIn(all, { rules: [box(NaN, NaN, NaN, NaN), box(0, 0, Infinity, NaN)] })).toEqual([
      ["Oak|4", "Ash|9", "Elm|2"],
    ])
  })
})

it("keeps drawn ticks in their cells", () => {
  const ticks = { Y: "[x]", N: "[ ]" }
  const all = typed([
    "Check        Done   Due",
    "Bilge pump   Y      N",
    "Flares       N      Y",
    "Radio        Y      Y",
  ])
  expect(tablesIn(all.map((word) => ({ ...word, text: ticks[word.text] ?? word.text })))).toEqual([
    ["Check|Done|Due", "Bilge pump|[x]|[ ]", "Flares|[ ]|[x]", "Radio|[x]|[x]"],
  ])
})
