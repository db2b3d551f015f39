/** The tool as the command line builds it: from `--config`, with the disk cache on. */
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { join } from "node:path"
import * as PdfTool from "../../PdfTool.ts"
import { layerServices } from "../../pipeline/layers.ts"
import { type InvalidSettings, Settings } from "../../settings/Settings.ts"

export interface ToolFlags {
  readonly config: string | undefined
  readonly noCache?: boolean
  readonly noOcr?: boolean
}

const under = (variable: string, ...folders: Array<string>): Config.Config<string> =>
  Config.map(Config.String(variable), (base) => join(base, ...folders, "effect-pdf"))

/** None for a process with no home, such as a service. */
const userCacheFolder: Effect.Effect<string | undefined> = under("XDG_CACHE_HOME").pipe(
  Config.orElse(() =>
    process.platform === "win32"
      ? under("LOCALAPPDATA")
      : under("HOME", process.platform === "darwin" ? "Library/Caches" : ".cache"),
  ),
  Effect.orElseSucceed(() => undefined),
)

export const cacheFolder = Effect.fnUntraced(function* ({ cacheDir }: Settings["Service"]) {
  return cacheDir ?? (yield* userCacheFolder)
})

export const layerSettings = ({ config, noCache, noOcr }: ToolFlags): Layer.Layer<Settings, InvalidSettings> =>
  Layer.effect(
    Settings,
    Effect.gen(function* () {
      const settings = yield* Settings
      const isOff = noCache || (settings.cacheMb === 0 && settings.cacheDir === undefined)
      return { ...settings, cacheDir: isOff ? undefined : yield* cacheFolder(settings), ocr: !noOcr && settings.ocr }
    }),
  ).pipe(Layer.provide(PdfTool.layerSettings(config ?? {})))

export const layerToolOn = <E, R>(
  settings: Layer.Layer<Settings, E, R>,
): Layer.Layer<PdfTool.PdfTool | Settings, E | InvalidSettings, R> =>
  PdfTool.layerNoDeps.pipe(Layer.provide(layerServices({})), Layer.provideMerge(settings))

export const layerTool = (flags: ToolFlags): Layer.Layer<PdfTool.PdfTool | Settings, InvalidSettings> =>
  layerToolOn(layerSettings(flags))
