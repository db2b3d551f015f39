/** Opens the store that `--db` names, and never a file that is something else. */
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { resolveFrom } from "../../internal/paths.ts"
import { oneLine } from "../../internal/text.ts"
import { sqlProblem, StoreRefused } from "../batch/database.ts"
import { FORMAT_TABLE } from "../batch/format.ts"
import { readFileStart } from "./batchOutput.ts"

type StoreLayer = Layer.Layer<SqlClient, StoreRefused, FileSystem>

const refused = (problem: string): StoreRefused =>
  new StoreRefused({
    problem: oneLine(problem, 400),
    remedy: "Give --db a new file, an earlier batch's store, or a URL such as postgres://user:password@host/database",
  })

/** The first statement finds a wrong address, password or file before anything else is done. */
const opened = (client: Layer.Layer<SqlClient, SqlError>, name: string, first: string): StoreLayer =>
  Layer.effectDiscard(Effect.flatMap(SqlClient, (sql) => sql.unsafe(first))).pipe(
    Layer.provideMerge(client),
    Layer.catch((error) => Layer.effect(SqlClient, Effect.fail(refused(`${name}: ${sqlProblem(error)}`)))),
  )

const postgres = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const PgClient = yield* Effect.tryPromise({
    try: () => import("@effect/sql-pg/PgClient"),
    catch: () =>
      new StoreRefused({
        problem: "the PostgreSQL driver is not installed",
        remedy: "Run: npm install @effect/sql-pg",
      }),
  })
  // With such a character in it, the start of a password is taken for the host and port, and quoted in errors.
  if (/^[^/]*\/\/[^/?#@]*:[^/?#@]*[/?#].*@/s.test(Redacted.value(url)) || !URL.canParse(Redacted.value(url))) {
    return yield* refused("its URL is malformed (write a password's / ? # as %2F %3F %23)")
  }
  return opened(
    PgClient.layer({ url, applicationName: "effect-pdf", connectTimeout: "10 seconds" }),
    "PostgreSQL",
    "SELECT 1",
  )
})

const sqlite = Effect.fnUntraced(function* (filename: string, mustExist: boolean) {
  const SqliteClient = yield* Effect.promise(() => import("@effect/sql-sqlite-node/SqliteClient"))
  const opening = yield* Effect.mapError(readFileStart(filename), (problem) => refused(`${filename}: ${problem}`))
  if (opening === "" && mustExist) {
    return yield* new StoreRefused({
      problem: `there is none at ${oneLine(filename)}`,
      remedy: "Give --stored the same --db as the batch",
    })
  }
  if (opening !== "") {
    if (!opening.startsWith("SQLite format 3\0")) return yield* refused(`${filename} is some other file`)
    // Without `disableWAL`, looking at another program's database would change it.
    const tables = yield* Effect.flatMap(
      SqlClient,
      (sql) => sql<{ name: string }>`SELECT name FROM sqlite_master`,
    ).pipe(
      Effect.provide(SqliteClient.layer({ filename, disableWAL: true })),
      Effect.mapError((error) => refused(`${filename}: ${sqlProblem(error)}`)),
    )
    if (tables.length > 0 && !tables.some(({ name }) => name === FORMAT_TABLE)) {
      return yield* refused(`${filename} is another program's database`)
    }
  }
  // This survives a killed process without a flush for each job. A power cut can cost the last few results.
  return opened(SqliteClient.layer({ filename }), filename, "PRAGMA synchronous = NORMAL")
})

export const layerDatabase = (db: Redacted.Redacted, mustExist: boolean): StoreLayer => {
  const given = Redacted.value(db).trim()
  if (/^postgres(ql)?:\/\//i.test(given)) return Layer.unwrap(postgres(Redacted.make(given)))
  // A connection string must not become a file name, which would show its password in a folder listing.
  if (/^\w[\w+]+:|:.*@|\b(host|dbname|password)=/i.test(given.replace(/^[a-z]:[\\/]/i, ""))) {
    return Layer.effect(SqlClient, Effect.fail(refused("it is neither a file's path nor a PostgreSQL URL")))
  }
  return Layer.unwrap(sqlite(resolveFrom(process.cwd(), given), mustExist))
}
