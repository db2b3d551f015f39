/** Shares one request's pixels among the pages that need a picture. */
import { LEGIBLE_PIXELS, type Page, PIXEL_BUDGET } from "../domain/page.ts"

/** Below this even large print is lost, so the budget goes to fewer pages instead. */
const LEAST_PIXELS = 200_000

/** With more in a request, some providers refuse any large one. */
export const MAX_PICTURES = 20

type Sized = Pick<Page, "width" | "height" | "picture">

const pixelsAt = ({ width, height }: Sized, dpi: number): number => width * height * (dpi / 72) ** 2
const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((total, number) => total + number, 0)

/** What a page needs in order to be read: a poster more than a letter, a ticket less. */
export const pixelsNeeded = (page: Sized): number =>
  Math.round(Math.min(Math.max(LEGIBLE_PIXELS, pixelsAt(page, 96)), Math.max(1, pixelsAt(page, 300)), PIXEL_BUDGET))

/** Each page that the budget has room for gets the least, and what remains goes in proportion to further need. */
const share = <P extends Sized>(pages: ReadonlyArray<P>, budget: number): Array<readonly [P, number]> => {
  let spare = budget
  const admitted = pages.flatMap((page) => {
    const least = Math.min(LEAST_PIXELS, pixelsNeeded(page))
    if (least > spare) return []
    spare -= least
    return [{ page, least, more: pixelsNeeded(page) - least }]
  })
  const met = Math.min(1, spare / Math.max(1, sum(admitted.map(({ more }) => more))))
  return admitted.map(({ page, least, more }) => [page, least + Math.floor(more * met)])
}

/** Pages come best fit first. Those that have no usable text get their pixels before those that only hold a figure. */
export const allotPixels = <P extends Sized>(pages: ReadonlyArray<P>): ReadonlyMap<P, number> => {
  const required = share(
    pages.filter(({ picture }) => picture === "required"),
    PIXEL_BUDGET,
  )
  const left = PIXEL_BUDGET - sum(required.map(([, pixels]) => pixels))
  return new Map(
    [
      ...required,
      ...share(
        pages.filter(({ picture }) => picture === "figure"),
        left,
      ),
    ].slice(0, MAX_PICTURES),
  )
}
