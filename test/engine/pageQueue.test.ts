import { expect, test } from "vitest"
import { allPages } from "../../src/domain/pageRanges.ts"
import { hasPages, makeQueues, takePage } from "../../src/engine/pageQueue.ts"

/** The pages that each worker gets, if in each round it takes as many as its pace. */
const share = (count, paces) => {
  const queues = makeQueues(allPages(count), paces.length)
  const taken = paces.map(() => [])
  while (hasPages(queues[0]))
    paces.forEach((pace, worker) => {
      for (let step = 0; step < pace; step++) taken[worker].push(takePage(queues[worker]))
    })
  return taken.map((pages) => pages.filter((page) => page !== undefined))
}

const jumps = (pages) => pages.filter((page, index) => index > 0 && page !== pages[index - 1] + 1).length

test.each([[[1]], [[1, 1]], [[5, 1]], [[1, 5]], [[1, 0]], [[0, 1]], [[3, 1, 2, 7]]])(
  "at paces %j each page is taken once, and nearly always after the one before it",
  (paces) => {
    for (const count of [1, 2, 7, 300]) {
      const shares = share(count, paces)
      expect(shares.flat().toSorted((a, b) => a - b)).toEqual(allPages(count))
      for (const pages of shares) expect(jumps(pages)).toBeLessThanOrEqual(12)
    }
  },
)
