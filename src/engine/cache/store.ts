/** Keeps values between runs, in a SQLite file, which makes it safe for several processes. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { causeChain } from "../../internal/problems.ts"
import { type Database, type DiskLimits, openDatabase, removeDatabase } from "./database.ts"

const SQLITE = { busy: 5, corrupt: 11, notADatabase: 26 }
const sqliteCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff

/** Numbered texts under a key. A store cannot fail: what it cannot give is a miss. */
export interface Store {
  readonly read: (key: string, numbers: ReadonlyArray<number>) => Effect.Effect<ReadonlyMap<number, string>>
  readonly write: (key: string, values: ReadonlyMap<number, string>) => Effect.Effect<void>
}

const LIMITS: DiskLimits = { maxBytes: 500 * BYTES_PER_MB, maxAgeMillis: Duration.toMillis(Duration.days(30)) }

/** It touches the disk only when it is first used. */
export const diskStore = Effect.fnUntraced(function* (
  folder: string,
  limits: DiskLimits = LIMITS,
): Effect.fn.Return<Store, never, Scope.Scope> {
  let database: Database | undefined
  let hasWarned = false
  const close = Effect.ignore(Effect.try(() => database?.close())).pipe(Effect.map(() => (database = undefined)))
  yield* Effect.addFinalizer(() => close)

  const recover = (error: unknown): Effect.Effect<unknown> => {
    const code = sqliteCode(error)
    if (code === SQLITE.corrupt || code === SQLITE.notADatabase)
      return Effect.andThen(close, Effect.ignore(Effect.try(() => removeDatabase(folder))))
    if (code === SQLITE.busy || hasWarned) return Effect.void
    hasWarned = true
    return Effect.logWarning(
      `Pages are not cached in ${folder}: ${causeChain(error)}. Set pdf.cacheDir to another folder.`,
    )
  }

  const attempt = <A>(use: (database: Database, now: number) => A, otherwise: A): Effect.Effect<A> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.try(() => use((database ??= openDatabase(folder, limits, now)), now)),
    ).pipe(Effect.catch(({ cause }) => Effect.as(recover(cause), otherwise)))

  return {
    read: (key, numbers) => {
      const sorted = Float64Array.from(numbers).sort()
      return attempt((database, now) => database.read(key, sorted[0] ?? 0, sorted.at(-1) ?? 0, now), new Map())
    },
    write: (key, values) => attempt((database, now) => database.write(key, values, now), undefined),
  }
})
