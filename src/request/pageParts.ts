/** Splits a page that no window has room for, so that none of it is left out. */
import { split } from "../domain/markdown.ts"
import type { Page, PagePart } from "../domain/page.ts"
import { tokensOfText } from "./framing.ts"

/** The picture, and the account of what the page lacks, go with the first part. */
export const splitPage = (page: Page, firstTokens: number, laterTokens: number): ReadonlyArray<PagePart> =>
  split(page.markdown, { size: laterTokens, firstSize: firstTokens, measure: tokensOfText }).map(
    ({ header, text }, index, parts) => ({
      ...page,
      ...(index > 0 && { picture: "none", hiddenCharacters: 0, omissions: [] }),
      markdown: header + text,
      part: `${index + 1} of ${parts.length}`,
    }),
  )
