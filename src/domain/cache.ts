/** The part of the cache that belongs to one file. */
import type * as Effect from "effect/Effect"

/** A kind of value that is worked out from a file, such as its pages by one extractor. */
export interface CacheKind<A> {
  /** It must differ wherever the values could, so it names their maker, its version and its options. */
  readonly name: string
  /** The memory that a value takes. Undefined for a value that must not be kept, such as a page that failed this time. */
  readonly sizeOf: (value: A) => number | undefined
  /** Set for values that are JSON and worth keeping between runs. Each value that is read back goes through it. */
  readonly revive?: (json: A) => A
}

export interface FileCache {
  /**
   * A value for each of the numbers, in their order. `produce` must give the same, and is asked only for those that are
   * neither kept nor being produced by another caller. A failure is not kept or shared.
   */
  readonly through: <A extends {}, E>(
    kind: CacheKind<A>,
    numbers: ReadonlyArray<number>,
    produce: (missing: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<A>, E>,
  ) => Effect.Effect<ReadonlyArray<A>, E>
}
