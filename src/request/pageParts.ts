/** Splits a page that no window has room for, so that none of it is left out. */
import type { Page } from "../domain/page.ts"
import { tokensOfText } from "./framing.ts"

export interface PagePart extends Page {
  /** Such as `2 of 3`. Absent for a whole page. */
  readonly part?: string
}

/** The longest start within `tokens`. It ends between lines, or else words: a figure cut in two would pass for another. */
const startOf = (text: string, tokens: number): string => {
  let [fits, over] = [1, text.length + 1]
  while (over - fits > 1) {
    // Doubling first, so that each part costs no more than its own length.
    const length = Math.min(2 * fits, (fits + over) >> 1)
    if (tokensOfText(text.slice(0, length)) <= tokens) fits = length
    else over = length
  }
  if (fits >= text.length) return text
  const start = text.slice(0, fits).replace(/[\ud800-\udbff]$/u, "")
  const end = [start.lastIndexOf("\n"), start.lastIndexOf(" ")].find((at) => at > fits / 2)
  return end === undefined ? start : start.slice(0, end + 1)
}

/** The header of the table that a text ends in. Rows mean nothing without it. */
const openTableHeader = (text: string): string =>
  /^\|.*\n\|[-| :]+\n/.exec(text.slice(text.lastIndexOf("\n\n") + 1).trimStart())?.[0] ?? ""

/** The picture, and the account of what the page lacks, go with the first part. */
export const splitPage = (page: Page, firstTokens: number, laterTokens: number): ReadonlyArray<PagePart> => {
  const texts = [startOf(page.markdown, firstTokens)]
  for (let rest = page.markdown.slice(texts[0]?.length); rest !== "";) {
    const open = rest.startsWith("|") ? openTableHeader(texts.at(-1) ?? "") : ""
    const header = tokensOfText(open) < laterTokens / 2 ? open : ""
    const text = startOf(rest, laterTokens - tokensOfText(header))
    texts.push(header + text)
    rest = rest.slice(text.length)
  }
  return texts.map((markdown, index) => ({
    ...page,
    ...(index > 0 && { picture: "none", hiddenCharacters: 0, omissions: [] }),
    markdown,
    part: `${index + 1} of ${texts.length}`,
  }))
}
