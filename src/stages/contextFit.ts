/** Decides how much of the chosen pages a model's context has room for. */
import type { Page } from "../engine/model.ts"
import type { Picture } from "../engine/PdfEngine.ts"

/** Both err on the high side: English prose takes over four bytes a token, and tables of figures about three. */
const BYTES_PER_TOKEN = 3
const PIXELS_PER_TOKEN = 750
/** For a page's tags, and its number in the lists of pages given and missing. */
const TOKENS_AROUND_PAGE = 40
/** A shorter start of a page is not worth a request. */
const LEAST_TOKENS = 200

export const tokensOf = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN

const startOf = (markdown: string, tokens: number): string => {
  const { read } = new TextEncoder().encodeInto(markdown, new Uint8Array(Math.floor(tokens * BYTES_PER_TOKEN)))
  // A word or figure that is cut in two would pass for another.
  return markdown.slice(0, read).replace(/\s\S{0,40}$/, "")
}

/**
 * The text to send of each page that there is room for. Pages come best fit first. The best is cut short rather than
 * left out, so that the model never answers from the lesser ones alone.
 */
export const fitPages = (
  pages: ReadonlyArray<Page>,
  pictureOf: (page: Page) => Picture | undefined,
  tokens: number,
): ReadonlyMap<Page, string> => {
  const fitted = new Map<Page, string>()
  let room = tokens
  for (const page of pages) {
    const { width = 0, height = 0 } = pictureOf(page) ?? {}
    const forText = room - TOKENS_AROUND_PAGE - (width * height) / PIXELS_PER_TOKEN
    if (tokensOf(page.markdown) <= forText) {
      fitted.set(page, page.markdown)
      room = forText - tokensOf(page.markdown)
    } else if (fitted.size === 0) {
      return forText < LEAST_TOKENS ? fitted : fitted.set(page, startOf(page.markdown, forText))
    }
  }
  return fitted
}
