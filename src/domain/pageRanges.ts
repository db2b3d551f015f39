/** The `pages` grammar, such as `1,3,7-9`, in both directions. */
import * as Result from "effect/Result"

/** Inclusive and counted from 1. An open end is `Infinity`. */
export interface PageRange {
  readonly first: number
  readonly last: number
}

/** Room to name every other page of 30,000. */
const MAX_LENGTH = 100_000

const parseItem = (item: string): Result.Result<PageRange, string> => {
  const [, from, dash, to] = /^(\d+)(?:(-)(\d*))?$/.exec(item) ?? []
  if (from === undefined) return Result.fail(`"${item}" is not a page number or a range of them`)
  const first = Number(from)
  const last = dash === undefined ? first : to === "" ? Infinity : Number(to)
  if (first < 1) return Result.fail(`"${item}" names page 0, but pages count from 1`)
  if (last < first) return Result.fail(`"${item}" runs backwards`)
  return Result.succeed({ first, last })
}

/** Fails with a phrase that says what is wrong. */
export const parse = (text: string): Result.Result<ReadonlyArray<PageRange>, string> => {
  if (text.length > MAX_LENGTH) return Result.fail(`it is longer than ${MAX_LENGTH} characters`)
  const items = text
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:pages?|pp?\.) ?/i, "")
    .replace(/ ?(?:[\p{Pd}−]+|\.\.|\bto\b) ?/giu, "-")
    .split(/[ ,;、&]|\band\b/i)
    .filter((item) => item !== "")
  return items.length === 0 ? Result.fail("it names no page") : Result.all(items.map(parseItem))
}

export const allPages = (pageCount: number): Array<number> => Array.from({ length: pageCount }, (_, index) => index + 1)

export const covers = (ranges: ReadonlyArray<PageRange>, page: number): boolean =>
  ranges.some(({ first, last }) => first <= page && page <= last)

/** The pages of a document that the ranges cover, ascending and each once. */
export const expand = (ranges: ReadonlyArray<PageRange>, pageCount: number): Array<number> => {
  const covered = new Uint8Array(pageCount + 1)
  for (const { first, last } of ranges) covered.fill(1, first, last + 1)
  return allPages(pageCount).filter((page) => covered[page] === 1)
}

/** True when the ranges name a page that the document does not have. An open end names none. */
export const overshoots = (ranges: ReadonlyArray<PageRange>, pageCount: number): boolean =>
  ranges.some(({ first, last }) => (last === Infinity ? first : last) > pageCount)

/** The shortest text in the grammar for these pages; `""` for none. */
export const format = (pages: Iterable<number>): string => {
  const runs: Array<[first: number, last: number]> = []
  for (const page of [...new Set(pages)].sort((a, b) => a - b)) {
    const run = runs.at(-1)
    if (run?.[1] === page - 1) run[1] = page
    else runs.push([page, page])
  }
  return runs.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)).join(",")
}

/** `page 3` or `pages 1-4,9`, for a sentence. */
export const phrase = (pages: ReadonlyArray<number>): string =>
  `${pages.length === 1 ? "page" : "pages"} ${format(pages)}`
