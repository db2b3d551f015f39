/** Keeps values between runs, in a SQLite file, which makes it safe for several processes. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { DatabaseSync } from "node:sqlite"
import { crc32 } from "node:zlib"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { causeChain } from "../../internal/problems.ts"

interface DiskLimits {
  readonly maxBytes: number
  /** Since the last use. */
  readonly maxAgeMillis: number
}

/** A change to the tables takes a new name. */
const DATABASE_FILE = "pages-1.db"
/** The wait for another process blocks the event loop, and to give up costs only a miss. */
const BUSY_MILLIS = 250
/** A use is recorded no more often than this, so that a hit writes nothing. */
const TOUCH_MILLIS = 3_600_000

const SET_UP = `
  PRAGMA auto_vacuum = FULL;
  PRAGMA journal_mode = WAL;
  PRAGMA journal_size_limit = 4000000;
  PRAGMA synchronous = OFF;
  PRAGMA secure_delete = FAST;
  CREATE TABLE IF NOT EXISTS keys (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used INTEGER NOT NULL);
  CREATE INDEX IF NOT EXISTS keys_by_use ON keys (used);
  CREATE TABLE IF NOT EXISTS entries (
    key INTEGER NOT NULL REFERENCES keys ON DELETE CASCADE,
    number INTEGER NOT NULL,
    value TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (key, number)
  )`

/** SQLite notices damage to its own structure, but not to a value. */
const checksumOf = (key: string, number: number, value: string): number => crc32(value, crc32(`${key} ${number}`))

/** SQLite gives its side files the mode of this one. */
const privateFile = (folder: string): string => {
  const path = join(folder, DATABASE_FILE)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // Closing a file drops the process's locks on it, so one that exists is not opened here.
  if (!lstatSync(path, { throwIfNoEntry: false })) writeFileSync(path, "", { flag: "a", mode: 0o600 })
  const stats = lstatSync(path)
  if (!stats.isFile() || (process.getuid && (stats.uid !== process.getuid() || (stats.mode & 0o077) !== 0)))
    throw new Error(`${path} is not a file that is private to this user`)
  return path
}

const prepareStatements = (db: DatabaseSync, { maxBytes, maxAgeMillis }: DiskLimits, now: number) => {
  db.exec(SET_UP)
  const find = db.prepare("SELECT id, used FROM keys WHERE key = ?")
  const use = db.prepare(
    "INSERT INTO keys (key, used) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET used = ?2 RETURNING id",
  )
  const select = db.prepare("SELECT number, value, checksum FROM entries WHERE key = ? AND number BETWEEN ? AND ?")
  const insert = db.prepare("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)")
  const oldest = db.prepare("SELECT id, used FROM keys ORDER BY used, id LIMIT 1")
  const remove = db.prepare("DELETE FROM keys WHERE id = ?")
  const size = db.prepare(
    "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
  )
  type Key = { id: number; used: number } | undefined

  const evict = (now: number): void => {
    for (let key = oldest.get() as Key; key; key = oldest.get() as Key) {
      if (key.used >= now - maxAgeMillis && Number(size.get()?.["bytes"]) <= maxBytes) return
      remove.run(key.id)
    }
  }
  evict(now)

  return {
    read: (key: string, first: number, last: number, now: number): Map<number, string> => {
      const found = find.get(key) as Key
      if (found === undefined || found.used < now - maxAgeMillis) return new Map()
      if (found.used < now - TOUCH_MILLIS) use.get(key, now)
      const rows = select.all(found.id, first, last) as Array<{ number: number; value: string; checksum: number }>
      const whole = rows.filter(({ number, value, checksum }) => checksum === checksumOf(key, number, String(value)))
      return new Map(whole.map(({ number, value }) => [number, value]))
    },
    write: (key: string, values: ReadonlyMap<number, string>, now: number): void => {
      db.exec("BEGIN IMMEDIATE")
      try {
        const { id } = use.get(key, now) as { id: number }
        for (const [number, value] of values) insert.run(id, number, value, checksumOf(key, number, value))
        evict(now)
        db.exec("COMMIT")
      } finally {
        if (db.isTransaction) db.exec("ROLLBACK")
      }
    },
    close: () => db.close(),
  }
}

type Database = ReturnType<typeof prepareStatements>

/** It may throw, as may each of its methods. */
const openDatabase = (folder: string, limits: DiskLimits, now: number): Database => {
  const db = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(privateFile(folder), { timeout: BUSY_MILLIS })
  try {
    return prepareStatements(db, limits, now)
  } catch (error) {
    db.close()
    throw error
  }
}

/** Gives the bytes that were freed. The folder may hold files of the user's, so only ours go. */
export const removeDatabase = (folder: string): number =>
  ["-wal", "-shm", ""].reduce((freed, suffix) => {
    const path = join(folder, DATABASE_FILE + suffix)
    const bytes = lstatSync(path, { throwIfNoEntry: false })?.size ?? 0
    rmSync(path, { force: true })
    return freed + bytes
  }, 0)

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
