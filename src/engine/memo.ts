/** Values of several kinds under one bound in bytes. Callers who want the same value at once share the work. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { LRUCache } from "lru-cache"

/** Gives a value for each of the numbers, in their order. */
type Produce<A, E> = (numbers: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<A>, E>

export interface Shelf<A> {
  readonly get: (key: string) => A | undefined
  readonly set: (key: string, value: A) => void
  /** Produces only the values that are neither kept nor on their way. No failure is kept or shared. */
  readonly all: <E>(key: string, numbers: ReadonlyArray<number>, produce: Produce<A, E>) => ReturnType<Produce<A, E>>
}

export interface Memo {
  /** A value with no size is not kept. */
  readonly shelf: <A extends {}>(sizeOf: (value: A) => number | undefined) => Shelf<A>
}

export const makeMemo = (maxBytes: number): Memo => {
  const kept = new LRUCache<string, {}>({ maxSize: maxBytes })
  let shelves = 0

  const shelf: Memo["shelf"] = <A extends {}>(sizeOf: (value: A) => number | undefined): Shelf<A> => {
    const prefix = `${++shelves} `
    const underWay = new Map<string, Deferred.Deferred<void>>()
    const get = (key: string): A | undefined => kept.get(prefix + key) as A | undefined
    const set = (key: string, value: A): void => {
      const size = sizeOf(value)
      if (size !== undefined) kept.set(prefix + key, value, { size })
    }

    const all: Shelf<A>["all"] = Effect.fnUntraced(function* (key, numbers, produce) {
      const keyOf = (number: number): string => `${key} ${number}`
      const found = new Map<number, A>()

      /** Looks up and claims in one step, so that no other caller comes between. */
      const claim = Effect.sync(() => {
        const own = { numbers: [] as Array<number>, done: Deferred.makeUnsafe<void>() }
        const others = new Set<Deferred.Deferred<void>>()
        for (const number of new Set(numbers)) {
          const value = found.get(number) ?? get(keyOf(number))
          const other = underWay.get(keyOf(number))
          if (value !== undefined) found.set(number, value)
          else if (other) others.add(other)
          else own.numbers.push(number)
        }
        for (const number of own.numbers) underWay.set(keyOf(number), own.done)
        return { ...own, others }
      })

      const fill = Effect.fnUntraced(function* (own: ReadonlyArray<number>) {
        const values = own.length === 0 ? [] : yield* produce(own)
        values.forEach((value, index) => {
          found.set(own[index]!, value)
          set(keyOf(own[index]!), value)
        })
      })

      for (;;) {
        const others = yield* Effect.acquireUseRelease(
          claim,
          ({ numbers, others }) => Effect.as(fill(numbers), others),
          ({ numbers, done }) => {
            for (const number of numbers) underWay.delete(keyOf(number))
            return Deferred.succeed(done, undefined)
          },
        )
        if (others.size === 0) return numbers.flatMap((number) => found.get(number) ?? [])
        yield* Effect.forEach(others, Deferred.await)
      }
    })

    return { get, set, all }
  }

  return { shelf }
}
