/** `effect-pdf batch`: its flags. The SQL behind it is loaded only when it runs. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { askFlags, fileFlags, optional, switchFlag, toolFlags } from "./flags.ts"

const DEFAULT_STORE = "effect-pdf-batch.db"

const flags = {
  inputs: Argument.String("input").pipe(Argument.withDescription("PDF files, folders or globs"), Argument.variadic()),
  ...askFlags,
  ...fileFlags,
  out: optional(
    Flag.String("out").pipe(Flag.withMetavar("FILE")),
    "Where to write the results: CSV for a .csv file, else JSON lines (default stdout)",
  ),
  db: Flag.Redacted("db").pipe(
    Flag.withDescription(`A SQLite file (default ${DEFAULT_STORE}) or a postgres:// URL; or set EFFECT_PDF_DB`),
    Flag.withFallbackConfig(Config.Redacted("EFFECT_PDF_DB")),
    Flag.withDefault(Redacted.make(DEFAULT_STORE)),
  ),
  concurrency: optional(Flag.Int("concurrency"), "Files that this process asks about at once (default 8)"),
  retryFailed: switchFlag("retry-failed", "Try the stored failures again"),
  stored: switchFlag("stored", "Ask nothing, and write the results so far"),
  work: switchFlag("work", "Help with the batches in --db, and exit when they are done"),
  ...toolFlags,
}

export const batch = Command.make("batch", flags, (given) =>
  Effect.flatMap(
    Effect.promise(() => import("./batchRun.ts")),
    ({ runBatch }) => runBatch(given),
  ),
).pipe(Command.withDescription("Ask one question of many PDFs; run it again to resume"))
