/** The numbers printed on a document's pages. */
import type { PageText } from "./analysis.ts"

const MARGIN_LENGTH = 120

/** The words at the ends of a page's first and last lines, where its number is printed. */
export const marginWords = ({ markdown }: PageText): Array<string> =>
  [markdown.slice(0, MARGIN_LENGTH).split("\n")[0], markdown.slice(-MARGIN_LENGTH).split("\n").at(-1)].flatMap(
    (line = "") => {
      const words = line.replace(/\bpage | ?(?:of|\/) ?\d+$/gi, "").match(/[\p{L}\d]\S*(?<!-)/gu) ?? []
      return [words[0] ?? "", words.at(-1) ?? ""]
    },
  )

/**
 * The number printed on each page: its label, or else one in its margin that a page nearby continues. A page that
 * shows none is counted from those that do.
 */
export const printedNumbers = (pages: ReadonlyArray<PageText>): Array<number> => {
  const candidates = pages.map((page) =>
    marginWords(page).flatMap((word) => (/^\d+$/.test(word) ? page.page - Number(word) : [])),
  )
  const offsets = candidates.map((own, index) =>
    own.find((offset) => [-2, -1, 1, 2].some((step) => candidates[index + step]?.includes(offset))),
  )
  let offset = offsets.find((known) => known !== undefined) ?? 0
  return pages.map(({ page, label = String(page) }, index) => {
    offset = offsets[index] ?? offset
    return label === String(page) ? page - offset : Number(label)
  })
}
