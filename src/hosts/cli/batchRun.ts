/** Runs the batch command, and says on stderr how it stands. */
import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { oneLine } from "../../internal/text.ts"
import { sqlProblem, StoreRefused } from "../batch/database.ts"
import * as Batch from "../batch/index.ts"
import type { Tally } from "../batch/runs.ts"
import { OutputRefused, prepareOutput } from "./batchOutput.ts"
import { layerDatabase } from "./batchStore.ts"
import { tell } from "./output.ts"
import { withBar } from "./progressBar.ts"
import { readSchemaFile } from "./schemaFile.ts"
import { layerTool, type ToolFlags } from "./tool.ts"

const SECONDS_BETWEEN_LINES = 30

const withCommas = (number: number): string => number.toLocaleString("en")

/** At the pace of `fresh` inputs in `workedMs`. */
const timeLeft = (left: number, fresh: number, workedMs: number): string =>
  Duration.format(Duration.seconds(Math.ceil((left * workedMs) / fresh / 1000)))
    .split(" ", 2)
    .join(" ")

export const tallyText = (
  { listing, total, done, failed, reused, costUsd }: Tally,
  pace?: { fresh: number; ms: number },
): string => {
  const left = total - done - failed
  return [
    `${withCommas(done)} done, ${withCommas(failed)} failed of ${withCommas(total)}${listing ? " so far" : ""}`,
    !listing && left > 0 && pace !== undefined && pace.fresh > 0 && `${timeLeft(left, pace.fresh, pace.ms)} left`,
    costUsd !== undefined && `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`,
    reused > 0 && `${withCommas(reused)} from the store`,
  ]
    .filter(Boolean)
    .join("; ")
}

/** Shows a batch's tally, and prints each warning as one line, clear of the bar. */
const withTally = <A, E, R>(use: (onProgress: (tally: Tally) => Effect.Effect<void>) => Effect.Effect<A, E, R>) =>
  withBar((bar) => {
    let first: { readonly at: number; readonly fresh: number } | undefined
    let lastWarning = ""
    const show = Effect.fnUntraced(function* (tally: Tally) {
      const now = yield* Clock.currentTimeMillis
      const finished = tally.done + tally.failed
      const fresh = finished - tally.reused
      first ??= { at: now, fresh }
      yield* bar.show(finished / tally.total, tallyText(tally, { fresh: fresh - first.fresh, ms: now - first.at }))
    })
    const logger = Logger.make(({ message, cause }) => {
      const warning = oneLine(
        [message, cause.reasons.length > 0 ? sqlProblem(Cause.squash(cause)) : []].flat().join(" "),
      )
      if (warning !== lastWarning) Effect.runSync(Effect.andThen(bar.clear, tell(warning)))
      lastWarning = warning
    })
    return Effect.provide(use(show), Logger.layer([logger]))
  }, SECONDS_BETWEEN_LINES)

export class SomeFailed extends Schema.TaggedError<SomeFailed>()("SomeFailed", {
  failed: Schema.Int,
  stored: Schema.Boolean,
}) {
  override get message(): string {
    const remedy = this.stored ? "To go on, leave out --stored" : "To try them all again, add --retry-failed"
    return `The lines with an "error" (${this.failed}) say why. ${remedy}.`
  }
}

interface Flags extends Omit<Batch.RunOptions, "schema">, ToolFlags {
  readonly schema: string | undefined
  readonly out: string | undefined
  readonly db: Redacted.Redacted
  readonly work: boolean
}

export const runBatch = Effect.fnUntraced(function* (flags: Flags) {
  const { db, config: _file, noCache: _cache, noOcr: _ocr, work, concurrency, password, ...asked } = flags
  const layer = Layer.provide(Batch.layer, [layerTool(flags), layerDatabase(db, asked.stored === true)])
  const { inputs, out, schema: schemaFile, ...question } = asked

  if (work) {
    if (inputs.length > 0 || [out, schemaFile, ...Object.values(question)].some(Boolean)) {
      return yield* new InvalidArgument({
        problem:
          "--work takes its files and question from the store, and only --db, --concurrency, --password, --config, --no-cache and --no-ocr",
      })
    }
    yield* withTally((onProgress) => Effect.provide(Batch.work({ concurrency, password, onProgress }), layer))
    return yield* tell("The store has no unfinished batch.")
  }

  if (out !== undefined && resolveFrom(".", out) === resolveFrom(".", Redacted.value(db))) {
    return yield* new OutputRefused({ out, problem: "--out and --db both name it" })
  }
  const schema = schemaFile === undefined ? undefined : yield* readSchemaFile(schemaFile)
  const write = yield* prepareOutput(out, schema)
  const finished = yield* withTally((onProgress) =>
    Batch.run({ ...question, inputs, schema, concurrency, password, onProgress }),
  ).pipe(
    // With a mistyped store or question, every line would be an error, in place of a finished run's results.
    Effect.filterOrFail(
      ({ reused }) => !question.stored || reused > 0,
      () =>
        new StoreRefused({
          problem: "it holds no result for these files and this question",
          remedy: "Give --stored the same --db, prompt and flags as the batch",
        }),
    ),
    Effect.tap(({ lines }) => write(lines)),
    Effect.scoped,
    Effect.provide(layer),
  )
  yield* tell(tallyText(finished))
  if (finished.failed > 0) yield* new SomeFailed({ failed: finished.failed, stored: question.stored === true })
})
