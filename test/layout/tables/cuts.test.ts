import { describe, expect, it } from "@effect/vitest"
import { tablesIn, typed, x, y } from "./support.ts"

const ports = ["Port     Boats", "Leith       12", "Wick         7", "Troon        3"]
const fish = ["Fish    Tonnes", "Cod         40", "Hake        19", "Ling         5"]
const cells = (lines) => lines.map((line) => line.replace(/ +/, "|"))

describe("tables side by side with no rules", () => {
  it.each([
    ["repeat a header", ports, [ports[0], "Oban         4", "Ayr          9", "Perth        5"], 100],
    ["differ in length", [...ports, "Oban         4", "Ayr          9"], fish, 100],
    ["keep to different lines", ports, fish, y(0) + 7],
  ])("are two when they %s", (_, left, right, top) => {
    expect(tablesIn([...typed(left), ...typed(right, x(26), top)])).toEqual([cells(left), cells(right)])
  })

  it("are one when the labels in mid-row have nothing else to part them", () => {
    expect(tablesIn([...typed(ports), ...typed(fish, x(26))])).toHaveLength(1)
  })
})
