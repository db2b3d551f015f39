/** Stand-ins for files, PDFium and providers, for tests of programs that use the tool. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import { describe } from "../domain/location.ts"
import * as Ocr from "../engine/Ocr.ts"
import * as PageCache from "../engine/PageCache.ts"
import { resolveFrom } from "../internal/paths.ts"
import * as PdfTool from "../PdfTool.ts"
import * as Settings from "../settings/Settings.ts"
import * as AddressGuard from "../sources/AddressGuard.ts"
import { PdfNotFound, PdfTooLarge } from "../sources/errors.ts"
import { currentWorkspace } from "../sources/roots.ts"
import { Source } from "../sources/Source.ts"
import { layerFakeEngine } from "./fakeEngine.ts"
import { type ScriptedProvider, scriptedProvider } from "./scriptedProvider.ts"

export * from "./fakeEngine.ts"
export * from "./scriptedProvider.ts"

/** Each key is a reference as a call would give it: a path, an http(s) URL or an inbound reference. */
export type MemoryFiles = Readonly<Record<string, Uint8Array>>

/** Files and URLs that exist only in memory. */
export const layerMemorySource = (files: MemoryFiles): Layer.Layer<Source, never, Settings.Settings> =>
  Layer.effect(
    Source,
    Settings.Settings.useSync((settings) =>
      Source.of({
        read: Effect.fnUntraced(function* (location, maxBytes) {
          const workspace = yield* currentWorkspace(settings)
          const pdf = describe(location)
          const [, bytes] =
            Object.entries(files).find(([key]) => [key, resolveFrom(workspace, key)].includes(location.pdf)) ?? []
          if (bytes === undefined) return yield* new PdfNotFound({ pdf })
          if (bytes.length > maxBytes) return yield* new PdfTooLarge({ pdf, bytes: bytes.length, maxBytes })
          return bytes
        }),
      }),
    ),
  )

export interface TestOptions {
  /** Made with `fakePdf`. */
  readonly files?: MemoryFiles
  readonly provider?: ScriptedProvider
  /** The default has one vision model, `test/vision`. */
  readonly settings?: Settings.SettingsInput
  /** Takes the place of the real environment, so that no real key is ever found. */
  readonly env?: Record<string, string>
  /** Stages of your own. They may stand on the default ones, and on the stand-ins. */
  readonly stages?: Layer.Layer<never, Settings.InvalidSettings, PdfTool.Stages | PdfTool.Platform | Settings.Settings>
}

const oneVisionModel: Settings.SettingsInput = {
  models: {
    providers: { test: { baseUrl: "http://127.0.0.1/v1", models: [{ id: "vision", input: ["text", "image"] }] } },
  },
}

/** The real stages over the stand-ins: no file, thread, key or network. */
export const layerTest = ({
  files = {},
  provider = scriptedProvider(),
  settings = oneVisionModel,
  env = {},
  stages = Layer.empty,
}: TestOptions = {}): Layer.Layer<PdfTool.PdfTool, Settings.InvalidSettings> =>
  PdfTool.layerNoDeps.pipe(
    Layer.provide(stages),
    Layer.provide(PdfTool.layerStages),
    Layer.provide([
      provider.layer,
      layerFakeEngine,
      Layer.succeed(Ocr.Ocr, { recognise: () => Effect.succeed({ words: [] }) }),
      Layer.effect(PageCache.PageCache, PageCache.make()),
      layerMemorySource(files),
      Layer.fresh(AddressGuard.layer),
      FileSystem.layerNoop({}),
    ]),
    Layer.provide([
      Settings.layer(settings),
      ConfigProvider.layer(ConfigProvider.fromEnv({ env })),
      Layer.succeed(AddressGuard.Resolver, () => Effect.succeed([])),
    ]),
  )
