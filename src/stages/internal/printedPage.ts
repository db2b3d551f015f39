/** Finds the page on which a number is printed, for a caller who gave that number in place of its position. */
import * as Effect from "effect/Effect"
import * as PageRanges from "../../domain/pageRanges.ts"
import type { PdfDocument } from "../../domain/pdf.ts"
import { printedNumbers } from "../../retrieval/pageNumbers.ts"

/** Enough pages in a row to tell their printed numbers from other numbers in the margins. */
const NUMBERED_RUN = 5

/** Counts from the numbers printed at each end of the file, and looks at the page where that leads. */
export const positionOfPrinted = Effect.fnUntraced(
  function* (document: PdfDocument, printed: number) {
    const numbersAround = Effect.fnUntraced(function* (middle: number) {
      const first = Math.max(1, middle - (NUMBERED_RUN >> 1))
      const pages = yield* document.read(
        PageRanges.expand([{ first, last: first + NUMBERED_RUN - 1 }], document.pageCount),
      )
      return printedNumbers(pages).map((number, at) => ({ number, page: first + at }))
    })
    for (const end of [document.pageCount - (NUMBERED_RUN >> 1), 1]) {
      const guesses = (yield* numbersAround(end)).map(({ number, page }) => page + printed - number)
      for (const guess of new Set(guesses.filter((page) => page >= 1 && page <= document.pageCount))) {
        const found = (yield* numbersAround(guess)).find(({ number }) => number === printed)
        if (found) return found.page
      }
    }
    return undefined
  },
  Effect.orElseSucceed(() => undefined),
)
