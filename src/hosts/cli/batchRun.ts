/** Runs the batch command. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { StoreRefused } from "../batch/errors.ts"
import * as Batch from "../batch/index.ts"
import { OutputRefused, prepareOutput } from "./batchOutput.ts"
import { batchProgress, tallyText } from "./batchProgress.ts"
import { layerStore } from "./batchStore.ts"
import { readSchemaFile } from "./flags.ts"
import { tell } from "./output.ts"
import { layerTool, type ToolFlags } from "./tool.ts"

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

/** The bar is gone by the time it ends. */
const withProgress = <A, E, R>(
  use: (onProgress: Batch.WorkOptions["onProgress"]) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> =>
  Effect.scopedWith((scope) =>
    Effect.flatMap(Scope.provide(batchProgress, scope), ({ show, logger }) => Effect.provide(use(show), logger)),
  )

export const runBatch = Effect.fnUntraced(function* ({
  db,
  config,
  noCache = false,
  noOcr = false,
  work,
  concurrency,
  password,
  ...asked
}: Flags) {
  const layer = Layer.provide(Batch.layer, [
    layerTool({ config, noCache, noOcr }),
    layerStore(db, asked.stored === true),
  ])
  const { inputs, out, schema: schemaFile, ...question } = asked

  if (work) {
    if (inputs.length > 0 || [out, schemaFile, ...Object.values(question)].some(Boolean)) {
      return yield* new InvalidArgument({
        problem:
          "--work takes its files and question from the store, and only --db, --concurrency, --password, --config, --no-cache and --no-ocr",
      })
    }
    yield* withProgress((onProgress) => Effect.provide(Batch.work({ concurrency, password, onProgress }), layer))
    return yield* tell("The store has no unfinished batch.")
  }

  if (out !== undefined && resolveFrom(".", out) === resolveFrom(".", Redacted.value(db))) {
    return yield* new OutputRefused({ out, problem: "--out and --db both name it" })
  }
  const schema = schemaFile === undefined ? undefined : yield* readSchemaFile(schemaFile)
  const write = yield* prepareOutput(out, schema)
  const finished = yield* withProgress((onProgress) =>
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
