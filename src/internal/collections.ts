/** Small operations on lists. */

export type Group<T> = [T, ...Array<T>]

export const ascending = (a: number, b: number): number => a - b

/** Most lists here are in order already, and then come back as they are. */
export function sorted<A>(items: ReadonlyArray<A>, compare: (a: A, b: A) => number): ReadonlyArray<A> {
  for (let index = 1; index < items.length; index++)
    if (compare(items[index - 1] as A, items[index] as A) > 0) return items.toSorted(compare)
  return items
}

/** The lower middle value, or 0 when there is none. */
export const median = (values: ReadonlyArray<number>): number =>
  sorted(values, ascending)[(values.length - 1) >> 1] ?? 0

export const count = <A>(items: ReadonlyArray<A>, test: (item: A) => boolean): number => {
  let total = 0
  for (let index = 0; index < items.length; index++) if (test(items[index] as A)) total++
  return total
}

export const most = <A>(items: ReadonlyArray<A>, test: (item: A) => boolean): boolean =>
  count(items, test) * 2 > items.length

/** The total weight under each key, heaviest first. */
export const tally = <A>(
  items: ReadonlyArray<A>,
  keyOf: (item: A) => number,
  weightOf: (item: A) => number,
): Array<[key: number, weight: number]> => {
  const weights = new Map<number, number>()
  for (const item of items) {
    const key = keyOf(item)
    weights.set(key, (weights.get(key) ?? 0) + weightOf(item))
  }
  return Array.from(weights).sort((a, b) => b[1] - a[1])
}

/** Splits a list before each item that `startsGroup`, given the group so far. */
export const groupsOf = <A>(
  items: ReadonlyArray<A>,
  startsGroup: (item: A, previous: A, group: Readonly<Group<A>>, index: number) => boolean,
): Array<Group<A>> => {
  const groups: Array<Group<A>> = []
  let group: Group<A> | undefined
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as A
    if (!group || startsGroup(item, items[index - 1] as A, group, index)) groups.push((group = [item]))
    else group.push(item)
  }
  return groups
}

/** The part of the items that pass, from 0 to 1. */
export const share = <T>(items: ReadonlyArray<T>, test: (item: T) => boolean): number =>
  count(items, test) / (items.length || 1)

/** Maps each item together with the one after it. */
export function mapPairs<T, U>(items: ReadonlyArray<T>, map: (item: T, next: T) => U): Array<U> {
  const results: Array<U> = []
  for (let index = 1; index < items.length; index++) results.push(map(items[index - 1] as T, items[index] as T))
  return results
}

/** How many items pass together with the one after them. */
export const countPairs = <T>(items: ReadonlyArray<T>, test: (item: T, next: T) => boolean): number =>
  count(mapPairs(items, test), Boolean)

export const shareOfPairs = <T>(items: ReadonlyArray<T>, test: (item: T, next: T) => boolean): number =>
  countPairs(items, test) / Math.max(1, items.length - 1)

export const lastOf = <T>(group: Readonly<Group<T>>): T => group[group.length - 1] as T

export const distinct = <T>(items: ReadonlyArray<T>, keyOf: (item: T) => number): number =>
  new Set(items.map(keyOf)).size

/** As `flatMap`, which is several times slower. */
export function gather<T, U>(items: ReadonlyArray<T>, listOf: (item: T, index: number) => ReadonlyArray<U>): Array<U> {
  const all: Array<U> = []
  for (let index = 0; index < items.length; index++) {
    const list = listOf(items[index] as T, index)
    for (let at = 0; at < list.length; at++) all.push(list[at] as U)
  }
  return all
}

export const concatenated = <T>(lists: ReadonlyArray<ReadonlyArray<T>>): Array<T> => gather(lists, (list) => list)

/** Adds a value to the list under a key. */
export const addTo = <Key, Value>(lists: Map<Key, Array<Value>>, key: Key, value: Value): void => {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}
