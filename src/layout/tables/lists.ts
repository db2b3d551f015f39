/** Small helpers for lists. */

export const count = <T>(items: ReadonlyArray<T>, test: (item: T, index: number) => boolean): number =>
  items.reduce((total, item, index) => (test(item, index) ? total + 1 : total), 0)

/** The part of the items that pass, from 0 to 1. */
export const share = <T>(items: ReadonlyArray<T>, test: (item: T, index: number) => boolean): number =>
  count(items, test) / (items.length || 1)

export const median = (values: ReadonlyArray<number>): number | undefined =>
  values.toSorted((a, b) => a - b)[values.length >> 1]

/** Each item with the one after it. */
export const pairs = <T>(items: ReadonlyArray<T>): Array<[T, T]> =>
  items.slice(1).map((item, index) => [items[index] as T, item])

export type Group<T> = [T, ...Array<T>]

/** Cuts a list into groups of neighbours. */
export function splitWhere<T>(
  items: ReadonlyArray<T>,
  startsGroup: (item: T, previous: T, group: Group<T>, index: number) => boolean,
): Array<Group<T>> {
  const groups: Array<Group<T>> = []
  for (const [index, item] of items.entries()) {
    const group = groups.at(-1)
    if (group === undefined || startsGroup(item, group.at(-1) as T, group, index)) groups.push([item])
    else group.push(item)
  }
  return groups
}

/** How many of the ascending `values` are below `limit`. */
export function countBelow(values: ReadonlyArray<number>, limit: number): number {
  let low = 0
  let high = values.length
  while (low < high) {
    const middle = (low + high) >> 1
    if ((values[middle] as number) < limit) low = middle + 1
    else high = middle
  }
  return low
}
