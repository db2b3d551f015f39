/** The cache's SQLite file: its tables, its limits and its privacy. Every call here may throw. */
import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { DatabaseSync } from "node:sqlite"
import { crc32 } from "node:zlib"

export interface DiskLimits {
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

export type Database = ReturnType<typeof prepareStatements>

export const openDatabase = (folder: string, limits: DiskLimits, now: number): Database => {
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
