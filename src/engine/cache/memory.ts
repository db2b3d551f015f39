/**
 * Values in memory, under one bound in bytes. Callers who want the same value at once share the work. Effect's `Cache`
 * is bounded by count and looks up one key at a time, while pages differ in size and are read in batches.
 */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { LRUCache } from "lru-cache"
import type { CacheKind, FileCache } from "../../domain/cache.ts"

/** Gives the cache of the file with this key. */
export const makeMemory = (maxBytes: number): ((file: string) => FileCache) => {
  const kept = new LRUCache<string, {}>({ maxSize: Math.max(1, maxBytes) })
  const underWay = new Map<string, Deferred.Deferred<void>>()

  return (file) => ({
    through: Effect.fnUntraced(function* <A extends {}, E>(
      { name, sizeOf }: CacheKind<A>,
      numbers: ReadonlyArray<number>,
      produce: (missing: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<A>, E>,
    ) {
      const keyOf = (number: number): string => `${file} ${number} ${name}`
      const found = new Map<number, A>()

      /** Looks up and claims in one step, so that no other caller comes between. */
      const claim = Effect.sync(() => {
        const own = { numbers: [] as Array<number>, done: Deferred.makeUnsafe<void>() }
        const others = new Set<Deferred.Deferred<void>>()
        for (const number of new Set(numbers)) {
          const value = found.get(number) ?? (kept.get(keyOf(number)) as A | undefined)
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
          const size = sizeOf(value)
          if (size !== undefined) kept.set(keyOf(own[index]!), value, { size })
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
    }),
  })
}
