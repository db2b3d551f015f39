/**
 * Pages that several workers share out among themselves, in shared memory. Each worker keeps to consecutive pages,
 * because a page's layout may look back at the one before, which the worker must otherwise read a second time.
 */

export interface PageQueue {
  /** A page that has been taken is 0. */
  readonly pages: Int32Array
  /** One cell: the index of the page that this worker would take next. */
  readonly next: Int32Array
  /** One cell: the page that this worker is reading, or 0. If the worker dies, it tells which page was the cause. */
  readonly current: Int32Array
}

const sharedCells = (length: number): Int32Array =>
  new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT))

/** One for each worker. They start evenly spaced. */
export const makeQueues = (wanted: ReadonlyArray<number>, workers: number): Array<PageQueue> => {
  const pages = sharedCells(wanted.length)
  pages.set(wanted)
  return Array.from({ length: workers }, (_, worker) => ({
    pages,
    next: sharedCells(1).fill(Math.floor((worker * wanted.length) / workers)),
    current: sharedCells(1),
  }))
}

export const hasPages = ({ pages }: PageQueue): boolean => pages.some((page) => page !== 0)

/** The middle of the longest stretch of pages that no worker has taken, or -1. */
const furthestFree = (pages: Int32Array): number => {
  let [best, longest, length] = [-1, 0, 0]
  for (let index = 0; index < pages.length; index++) {
    length = Atomics.load(pages, index) === 0 ? 0 : length + 1
    if (length > longest) [best, longest] = [index - ((length - 1) >> 1), length]
  }
  return best
}

/** Undefined when all are taken. */
export const takePage = ({ pages, next, current }: PageQueue): number | undefined => {
  for (let index = next[0]!; index >= 0; index = furthestFree(pages)) {
    const page = index < pages.length ? Atomics.exchange(pages, index, 0) : 0
    if (page === 0) continue
    next[0] = index + 1
    return Atomics.store(current, 0, page)
  }
  return undefined
}
