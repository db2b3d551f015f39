import { expect, it } from "@effect/vitest"
import { phrasesOf } from "../../../src/layout/phrases.ts"
import { tableMarkdown } from "../../../src/layout/tables/table.ts"
import { box, words } from "../support.ts"
import { textOf } from "./support.ts"

const tableOf = (rows: string[][]) => ({
  ...box(0, 0, 1, 1),
  rows: rows.map((row) => row.map((cell) => phrasesOf(words(cell, 0, 0)))),
})

it("writes the first row as the header, and keeps empty cells", () => {
  const table = tableOf([
    ["", "May"],
    ["Ford", ""],
  ])
  expect(tableMarkdown(table, textOf)).toBe("|  | May |\n| --- | --- |\n| Ford |  |")
})

it("does not let a backslash undo a pipe's escape", () => {
  expect(tableMarkdown(tableOf([["x"]]), () => String.raw`a\|b`)).toContain(String.raw`a\\\|b`)
})

it("keeps a pipe or a line break within its cell", () => {
  expect(tableMarkdown(tableOf([["x"]]), () => "a|b\nc")).toBe("| a\\|b c |\n| --- |")
})
