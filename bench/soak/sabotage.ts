/** Faults to plant in the tool, to show that each check of the soak can fail. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { openSync } from "node:fs"
import { PdfNotFound, Source } from "../../src/index.ts"
import { bytesOf } from "./documents.ts"

const hoard: Array<unknown> = []

export const SABOTAGE = {
  hang: () => Effect.uninterruptible(Effect.never),
  defect: () => Effect.die("planted"),
  error: () => Effect.fail(new PdfNotFound({ pdf: "planted" })),
  mixup: () => Effect.succeed(bytesOf({ id: 9_999_999, damage: undefined })),
  memory: (bytes: Uint8Array) =>
    Effect.as(
      Effect.sync(() => hoard.push(Buffer.alloc(20_000_000, 1), Array.from({ length: 500_000 }))),
      bytes,
    ),
  handles: (bytes: Uint8Array) =>
    Effect.as(
      Effect.sync(() => [openSync(import.meta.filename, "r"), setInterval(() => {}, 60_000)]),
      bytes,
    ),
}

/** Spoils one read in twenty. */
export const layerSabotage = (
  name: keyof typeof SABOTAGE | undefined,
): Layer.Layer<Source.Source, never, Source.Source> =>
  Layer.effect(
    Source.Source,
    Source.Source.useSync((source) => {
      let reads = 0
      return Source.Source.of({
        read: (location, maxBytes) =>
          Effect.flatMap(source.read(location, maxBytes), (bytes) =>
            name !== undefined && ++reads % 20 === 0 ? SABOTAGE[name](bytes) : Effect.succeed(bytes),
          ),
      })
    }),
  )
