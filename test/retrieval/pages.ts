import * as Effect from "effect/Effect"
import { choosePages } from "../../src/retrieval/choose.ts"

export const FILLER =
  "The committee met on the usual day and went through the usual business of the town, its roads, parks, schools, drains, lamps and bridges, without reaching a new decision."

/** A document of filler, except for the pages given by number, each as its text or its fields. */
export const documentOf = (
  length,
  special = {},
  { outline = [], filler = (_page): string | object => FILLER } = {},
) => ({
  outline,
  pages: Array.from({ length }, (_, index) => {
    const page = index + 1
    const given = special[page] ?? filler(page)
    const fields = typeof given === "string" ? { markdown: given } : given
    return { page, label: String(page), markdown: FILLER, picture: "none", ...fields }
  }),
})

export const SCAN = { markdown: "", picture: "required" }

export const tableOf = (labels) =>
  [
    "| | This year | Last year |",
    "| --- | --- | --- |",
    ...labels.map((label, row) => `| ${label} | ${3101 + row * 7} | ${4202 + row * 9} |`),
  ].join("\n")

export const choice = (document, prompt, count = 10, fields: Array<string> = []) =>
  Effect.runSync(choosePages(document, { prompt, fields }, count))

export const choose = (...given: Parameters<typeof choice>) => choice(...given).pages.map(({ page }) => page)
