/** The `cache` command. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as PageCache from "../../engine/PageCache.ts"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { Settings } from "../../settings/Settings.ts"
import { config } from "./flags.ts"
import { tell } from "./output.ts"
import { layerSettings, userCacheFolder } from "./tool.ts"

const clear = Command.make(
  "clear",
  { config },
  Effect.fnUntraced(function* () {
    const folder = (yield* Settings).cacheDir ?? (yield* userCacheFolder)
    if (folder === undefined) return yield* tell("There is no cache folder.")
    const bytes = yield* PageCache.clear(folder)
    yield* tell(`Removed ${(bytes / BYTES_PER_MB).toFixed(1)} MB from ${folder}.`)
  }),
).pipe(
  Command.withDescription("Remove the pages that are kept on disk"),
  Command.provide((flags) => layerSettings(flags)),
)

export const cache = Command.make("cache").pipe(
  Command.withDescription("Manage the disk cache of pages"),
  Command.withSubcommands([clear]),
)
