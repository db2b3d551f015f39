/** The tool as the command line builds it: from `--config`, with the disk cache on. */
import * as Command from "effect/cli/Command"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { createRequire } from "node:module"
import { join } from "node:path"
import * as PdfTool from "../../PdfTool.ts"
import { layerServices } from "../../pipeline/layers.ts"
import { type InvalidSettings, Settings } from "../../settings/Settings.ts"
import { fileFlags, json, toolFlags } from "./flags.ts"

/** The package is found by name, since the executable is a bundle. */
export const { version } = createRequire(import.meta.url)("effect-pdf/package.json") as { version: string }

export interface ToolFlags {
  readonly config: string | undefined
  readonly noCache?: boolean
  readonly noOcr?: boolean
}

const cacheFolderUnder = (variable: string, ...folders: Array<string>): Config.Config<string> =>
  Config.map(Config.String(variable), (base) => join(base, ...folders, "effect-pdf"))

/** None for a process with no home, such as a service. */
export const userCacheFolder: Effect.Effect<string | undefined> = cacheFolderUnder("XDG_CACHE_HOME").pipe(
  Config.orElse(() =>
    process.platform === "win32"
      ? cacheFolderUnder("LOCALAPPDATA")
      : cacheFolderUnder("HOME", process.platform === "darwin" ? "Library/Caches" : ".cache"),
  ),
  Effect.orElseSucceed(() => undefined),
)

export const layerSettings = ({ config, noCache, noOcr }: ToolFlags): Layer.Layer<Settings, InvalidSettings> =>
  Layer.effect(
    Settings,
    Effect.gen(function* () {
      const settings = yield* Settings
      const isOff = noCache || (settings.cacheMb === 0 && settings.cacheDir === undefined)
      return {
        ...settings,
        cacheDir: isOff ? undefined : (settings.cacheDir ?? (yield* userCacheFolder)),
        ocr: !noOcr && settings.ocr,
      }
    }),
  ).pipe(Layer.provide(PdfTool.layerSettings(config ?? {})))

export const layerToolOn = <E, R>(
  settings: Layer.Layer<Settings, E, R>,
): Layer.Layer<PdfTool.PdfTool | Settings, E | InvalidSettings, R> =>
  PdfTool.layerNoDeps.pipe(Layer.provide(layerServices({})), Layer.provideMerge(settings))

export const layerTool = (flags: ToolFlags): Layer.Layer<PdfTool.PdfTool | Settings, InvalidSettings> =>
  layerToolOn(layerSettings(flags))

const SHARED_FLAGS = { ...fileFlags, ...toolFlags, json }

/** A command that calls the tool on some PDFs. It takes the flags that all those share, after its own. */
export const pdfCommand = <const Name extends string, const Flags extends Command.Command.Config, E, R>(
  name: Name,
  description: string,
  flags: Flags,
  handler: (given: Command.Command.Config.Infer<Flags & typeof SHARED_FLAGS>) => Effect.Effect<void, E, R>,
) =>
  Command.make(name, { ...flags, ...SHARED_FLAGS }, handler).pipe(
    Command.withDescription(description),
    Command.provide((given) => layerTool(given as ToolFlags)),
  )
