/** Small operations on lists. */

/** The lower middle value, or 0 when there is none. */
export const median = (values: ReadonlyArray<number>): number =>
  new Float64Array(values).sort()[(values.length - 1) >> 1] ?? 0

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
): Array<[A, ...Array<A>]> => {
  const groups: Array<[A, ...Array<A>]> = []
  let group: [A, ...Array<A>] | undefined
  let previous: A | undefined
  for (const item of items) {
    if (group === undefined || previous === undefined || startsGroup(item, previous, group))
      groups.push((group = [item]))
    else group.push(item)
    previous = item
  }
  return groups
}
