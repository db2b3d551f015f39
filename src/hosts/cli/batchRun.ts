/** Runs the batch command. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { resolveFrom } from "../../internal/paths.ts"
import * as PdfTool from "../../PdfTool.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import * as Batch from "../batch/index.ts"
import { OutputRefused, prepareOutput } from "./batchOutput.ts"
import { batchProgress, tallyText } from "./batchProgress.ts"
import { layerStore } from "./batchStore.ts"
import { readSchemaFile } from "./flags.ts"
import { tell } from "./output.ts"

export class SomeFailed extends Schema.TaggedError<SomeFailed>()("SomeFailed", {
  failed: Schema.Int,
  stored: Schema.Boolean,
}) {
  override get message(): string {
    const remedy = this.stored ? "To go on, leave out --stored" : "To try them all again, add --retry-failed"
    return `The lines with an "error" (${this.failed}) say why. ${remedy}.`
  }
}

interface Flags extends Omit<Batch.RunOptions, "schema"> {
  readonly schema: string | undefined
  readonly out: string | undefined
  readonly db: Redacted.Redacted
  readonly work: boolean
  readonly config: string | undefined
}

/** The bar is gone by the time it ends. */
const withProgress = <A, E, R>(
  use: (onProgress: Batch.WorkOptions["onProgress"]) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> =>
  Effect.scopedWith((scope) =>
    Effect.flatMap(Scope.provide(batchProgress, scope), ({ show, logger }) => Effect.provide(use(show), logger)),
  )

export const runBatch = Effect.fnUntraced(function* ({ db, config, work, concurrency, password, ...asked }: Flags) {
  const layer = Layer.provide(Batch.layer, [PdfTool.layerWith(config ?? {}), layerStore(db)])
  const { inputs, out, schema: schemaFile, ...question } = asked

  if (work) {
    if (inputs.length > 0 || [out, schemaFile, ...Object.values(question)].some(Boolean)) {
      return yield* new InvalidArgument({
        problem:
          "--work takes its files and question from the store, and only --db, --concurrency, --password and --config",
      })
    }
    yield* withProgress((onProgress) => Effect.provide(Batch.work({ concurrency, password, onProgress }), layer))
    return yield* tell("The store has no unfinished batch.")
  }

  if (out !== undefined && resolveFrom(".", out) === resolveFrom(".", Redacted.value(db))) {
    return yield* new OutputRefused({ out, problem: "--out and --db both name it" })
  }
  const write = yield* prepareOutput(out)
  const schema = schemaFile === undefined ? undefined : yield* readSchemaFile(schemaFile)
  const finished = yield* withProgress((onProgress) =>
    Batch.run({ ...question, inputs, schema, concurrency, password, onProgress }),
  ).pipe(
    Effect.tap(({ lines }) => write(lines)),
    Effect.scoped,
    Effect.provide(layer),
  )
  yield* tell(tallyText(finished))
  if (finished.failed > 0) yield* new SomeFailed({ failed: finished.failed, stored: question.stored === true })
})
