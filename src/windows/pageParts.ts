/** Splits a page that no window has room for, so that none of it is left out. */
import type { Page } from "../engine/model.ts"

export interface PagePart extends Page {
  /** Such as `2 of 3`. Absent for a whole page. */
  readonly part?: string
}

/** The longest start within `bytes`. It ends between lines, or else words: a figure cut in two would pass for another. */
const startOf = (text: string, bytes: number): string => {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes))
  if (read === text.length) return text
  const ends = [text.lastIndexOf("\n", read - 1), text.lastIndexOf(" ", read - 1)]
  return text.slice(0, (ends.find((end) => end > read / 2) ?? read - 1) + 1)
}

/** The header of the table that a text ends in. Rows mean nothing without it. */
const openTableHeader = (text: string): string =>
  /^\|.*\n\|[-| :]+\n/.exec(text.slice(text.lastIndexOf("\n\n") + 1).trimStart())?.[0] ?? ""

/** The picture, and the account of what the page lacks, go with the first part. */
export const splitPage = (page: Page, firstBytes: number, laterBytes: number): ReadonlyArray<PagePart> => {
  const texts = [startOf(page.markdown, firstBytes)]
  for (let rest = page.markdown.slice(texts[0]?.length); rest !== "";) {
    const open = rest.startsWith("|") ? openTableHeader(texts.at(-1) ?? "") : ""
    const header = Buffer.byteLength(open) < laterBytes / 2 ? open : ""
    const text = startOf(rest, laterBytes - Buffer.byteLength(header))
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
