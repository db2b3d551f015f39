/** Keeps what was worked out from a file, by its content: in memory, and on disk where `pdf.cacheDir` is set. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { createHash, createHmac, randomBytes } from "node:crypto"
import type { CacheKind, FileCache } from "../domain/cache.ts"
import { BYTES_PER_MB } from "../internal/bytes.ts"
import { causeChain } from "../internal/problems.ts"
import { Settings } from "../settings/Settings.ts"
import { removeDatabase } from "./cache/database.ts"
import { uncached } from "./cache/kinds.ts"
import { makeMemory } from "./cache/memory.ts"
import { diskStore, type Store } from "./cache/store.ts"
import { buildId } from "./cache/version.ts"
import { inSlices } from "./inSlices.ts"
import { entrySetting } from "./workerPool.ts"

export type { CacheKind, FileCache, Store }

export class CacheNotCleared extends Schema.TaggedError<CacheNotCleared>()("CacheNotCleared", {
  folder: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `The cache in ${this.folder} could not be cleared: ${this.problem}. Check that you may write to that folder.`
  }
}

export class PageCache extends Context.Service<
  PageCache,
  { readonly forFile: (bytes: Uint8Array, password: Redacted.Redacted | undefined) => Effect.Effect<FileCache> }
>()("effect-pdf/engine/PageCache") {}

/** False for a file that is read once among many. What is worked out from it then stays in memory only while it is open. */
export const KeepInMemory: Context.Reference<boolean> = Context.Reference<boolean>("effect-pdf/engine/KeepInMemory", {
  defaultValue: () => true,
})

const stored = (store: Store, file: string): FileCache => ({
  through: Effect.fnUntraced(function* (kind, numbers, produce) {
    const { name, sizeOf, revive } = kind
    if (revive === undefined) return yield* produce(numbers)
    const key = `${file} ${name}`
    const texts = yield* store.read(key, numbers)
    const missing = numbers.filter((number) => !texts.has(number))
    const made = new Map(
      (missing.length === 0 ? [] : yield* produce(missing)).map((value, at) => [missing[at]!, value]),
    )
    const worthKeeping = [...made].filter(([, value]) => sizeOf(value) !== undefined)
    if (worthKeeping.length > 0)
      yield* store.write(key, new Map(worthKeeping.map(([number, value]) => [number, JSON.stringify(value)])))
    return numbers.map((number) => made.get(number) ?? revive(JSON.parse(texts.get(number)!)))
  }),
})

/** `pdf.cacheMb` of memory, in front of the store if there is one. */
export const make = Effect.fnUntraced(function* (
  store?: Store,
): Effect.fn.Return<PageCache["Service"], never, Settings> {
  const { cacheMb } = yield* Settings
  if (cacheMb === 0 && store === undefined) return { forFile: () => Effect.succeed(uncached) }
  const maxBytes = Math.floor(cacheMb * BYTES_PER_MB)
  const shared = makeMemory(maxBytes)
  const secret = randomBytes(32)
  const build = store && buildId(yield* entrySetting)

  const forFile = Effect.fnUntraced(function* (bytes: Uint8Array, password: Redacted.Redacted | undefined) {
    // The password is part of the key, so only a call that has it gets the pages. The HMAC keeps it from being guessed.
    const hash = password
      ? createHmac("sha256", secret).update(JSON.stringify(Redacted.value(password)))
      : createHash("sha256")
    yield* inSlices(bytes, (slice) => hash.update(slice))
    const file = hash.digest("base64url")
    const inMemory = (yield* KeepInMemory) ? shared : makeMemory(maxBytes)
    const [near, far] = [inMemory(file), store && !password ? stored(store, `${build} ${file}`) : uncached]
    return {
      through: (kind, numbers, produce) => near.through(kind, numbers, (rest) => far.through(kind, rest, produce)),
    } satisfies FileCache
  })

  return { forFile }
})

export const layer: Layer.Layer<PageCache, never, Settings> = Layer.effect(
  PageCache,
  Effect.gen(function* () {
    const { cacheDir } = yield* Settings
    return yield* make(cacheDir === undefined ? undefined : yield* diskStore(cacheDir))
  }),
)

/** Keeps pages in a store of your own, such as Redis. It is never given those of a file that has a password. */
export const layerStore = (store: Store): Layer.Layer<PageCache, never, Settings> =>
  Layer.effect(PageCache, make(store))

/** Deletes the cache in a folder, and nothing else there. Gives the bytes that were freed. */
export const clear = (folder: string): Effect.Effect<number, CacheNotCleared> =>
  Effect.try({
    try: () => removeDatabase(folder),
    catch: (error) => new CacheNotCleared({ folder, problem: causeChain(error) }),
  })
