/** Small operations on lists that only tables need. */
import { count } from "../collections.ts"

export type Group<T> = [T, ...Array<T>]

/** The part of the items that pass, from 0 to 1. */
export const share = <T>(items: ReadonlyArray<T>, test: (item: T) => boolean): number =>
  count(items, test) / (items.length || 1)

/** Each item with the one after it. */
export const pairs = <T>(items: ReadonlyArray<T>): Array<[T, T]> =>
  items.slice(1).map((item, index) => [items[index] as T, item])

export const lastOf = <T>(group: Readonly<Group<T>>): T => group.at(-1) ?? group[0]

export const distinct = <T>(items: ReadonlyArray<T>, keyOf: (item: T) => number): number =>
  new Set(items.map(keyOf)).size

/** As `flat()`, which is several times slower. */
export function concatenated<T>(lists: ReadonlyArray<ReadonlyArray<T>>): Array<T> {
  const all: Array<T> = []
  for (const list of lists) for (const item of list) all.push(item)
  return all
}
