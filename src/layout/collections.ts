/** Small operations on lists. */

export type Group<T> = [T, ...Array<T>]

const ascending = (a: number, b: number): number => a - b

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
  for (const item of items) if (test(item)) total++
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
  startsGroup: (item: A, previous: A, group: ReadonlyArray<A>) => boolean,
): Array<Group<A>> => {
  const groups: Array<Group<A>> = []
  let group: Group<A> | undefined
  let previous: A | undefined
  for (const item of items) {
    if (group === undefined || previous === undefined || startsGroup(item, previous, group))
      groups.push((group = [item]))
    else group.push(item)
    previous = item
  }
  return groups
}

/** The part of the items that pass, from 0 to 1. */
export const share = <T>(items: ReadonlyArray<T>, test: (item: T) => boolean): number =>
  count(items, test) / (items.length || 1)

/** Each item with the one after it. */
export const pairs = <T>(items: ReadonlyArray<T>): Array<[T, T]> =>
  items.slice(1).map((item, index) => [items[index] as T, item])

export const lastOf = <T>(group: Readonly<Group<T>>): T => group[group.length - 1] as T

export const distinct = <T>(items: ReadonlyArray<T>, keyOf: (item: T) => number): number =>
  new Set(items.map(keyOf)).size

/** As `flat()`, which is several times slower. */
export function concatenated<T>(lists: ReadonlyArray<ReadonlyArray<T>>): Array<T> {
  const all: Array<T> = []
  for (const list of lists) for (const item of list) all.push(item)
  return all
}

/** Adds a value to the list under a key. */
export const addTo = <Key, Value>(lists: Map<Key, Array<Value>>, key: Key, value: Value): void => {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}
