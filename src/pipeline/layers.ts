/**
 * The tool's default layers. Each is fresh: Effect builds a layer once, whatever it is
 * given, so a second tool in a program would otherwise run on the first one's settings, policy and models.
 */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Ocr from "../engine/Ocr.ts"
import * as PageCache from "../engine/PageCache.ts"
import * as PdfEngine from "../engine/PdfEngine.ts"
import { orDefault } from "../internal/layers.ts"
import * as ModelRegistry from "../providers/ModelRegistry.ts"
import * as Provider from "../providers/Provider.ts"
import * as Settings from "../settings/Settings.ts"
import * as AddressGuard from "../sources/AddressGuard.ts"
import * as Source from "../sources/Source.ts"
import * as Compose from "../stages/Compose.ts"
import * as Extract from "../stages/Extract.ts"
import * as Input from "../stages/Input.ts"
import * as Load from "../stages/Load.ts"
import * as Models from "../stages/Models.ts"
import * as NativeSend from "../stages/NativeSend.ts"
import * as Policy from "../stages/Policy.ts"
import * as Reference from "../stages/Reference.ts"
import * as Render from "../stages/Render.ts"
import * as Select from "../stages/Select.ts"
import * as Verify from "../stages/Verify.ts"
import * as Windows from "../stages/Windows.ts"
import * as Fallback from "./Fallback.ts"
import {
  BELOW_STAGES,
  CALLED,
  markBuiltIn,
  type Platform,
  refuseOutside,
  refuseServices,
  type Registry,
  STAGES,
  type Stages,
  USE_LAYER_WITH,
} from "./services.ts"

/**
 * The default stages. None depends on another, so any can be swapped alone. A platform that is put together
 * by hand may leave out OCR and the page cache.
 */
export const layerStages: Layer.Layer<
  Stages | Registry,
  Settings.InvalidSettings,
  Exclude<Platform, Registry | Ocr.Ocr | PageCache.PageCache> | Settings.Settings
> = Layer.mergeAll(
  Input.layer,
  Reference.layer,
  Policy.layer,
  Load.layer,
  Models.layer,
  Fallback.layer,
  NativeSend.layer,
  Extract.layer,
  Select.layer,
  Windows.layer,
  Render.layer,
  Compose.layer,
  Verify.layer,
).pipe(
  Layer.provide([orDefault(Ocr.Ocr, Ocr.layer), orDefault(PageCache.PageCache, PageCache.layer)]),
  markBuiltIn,
  Layer.fresh,
)

/** Real files, downloads, PDFium and providers. */
export const layerPlatform: Layer.Layer<Platform, never, Settings.Settings> = Layer.mergeAll(
  Provider.layer,
  ModelRegistry.layer,
  PdfEngine.layer,
  Ocr.layer,
  PageCache.layer,
  Source.layer,
).pipe(Layer.provideMerge([AddressGuard.layer, NodeFileSystem.layer]), markBuiltIn, Layer.fresh)

/** Settings from an object, or from the path of a JSON5 file. */
export const layerSettings = (
  settings: Settings.SettingsInput | string,
): Layer.Layer<Settings.Settings, Settings.InvalidSettings> =>
  typeof settings === "string"
    ? Layer.provide(Settings.layerFile(settings), NodeFileSystem.layer)
    : Settings.layer(settings)

export interface Overrides<E1, R1, E2, R2> {
  /** Stages of your own. The layer is given the built-in stages, the platform and the settings. */
  readonly stages?: Layer.Layer<never, E1, R1> | undefined
  /** Platform services of your own. The layer is given the built-in platform and the settings. */
  readonly platform?: Layer.Layer<never, E2, R2> | undefined
}

/**
 * The user's platform over the built-in one. It may wrap the built-in guard and source, and also replace what they use:
 * the resolver, the guard or the file system. So those two are built again once it is known what it replaces.
 */
const overPlatform = <E, R>(platform: Layer.Layer<never, E, R>) =>
  Effect.gen(function* () {
    let [guard, source] = yield* Effect.all([AddressGuard.AddressGuard, Source.Source])
    const rebuild = Effect.gen(function* () {
      guard = yield* AddressGuard.make
      source = yield* Source.make
    })
    return platform.pipe(
      Layer.provideMerge([
        Layer.succeed(AddressGuard.AddressGuard, { approve: (url) => guard.approve(url) }),
        Layer.succeed(Source.Source, { read: (location, maxBytes) => source.read(location, maxBytes) }),
      ]),
      Layer.tap((context) => Effect.provideContext(rebuild, context)),
    )
  }).pipe(Layer.unwrap, Layer.provideMerge(layerPlatform))

/** All that `layerNoDeps` needs: the overrides, each over the built-in services that it may wrap. */
export const layerServices = <E1 = never, R1 = never, E2 = never, R2 = never>({
  stages = Layer.empty,
  platform = Layer.empty,
}: Overrides<E1, R1, E2, R2>): Layer.Layer<
  Stages | Platform,
  Settings.InvalidSettings | E1 | E2,
  Settings.Settings | Exclude<R1, Stages | Platform> | Exclude<R2, Platform>
> => {
  return Layer.tap(stages, (context) =>
    refuseServices(context, BELOW_STAGES, "give it as platform, not as stages"),
  ).pipe(
    Layer.provideMerge(layerStages),
    Layer.provideMerge(
      overPlatform(
        Layer.tap(platform, (context) => refuseServices(context, STAGES, "give it as stages, not as platform")),
      ),
    ),
    Layer.provide(Layer.effectDiscard(refuseOutside([...CALLED, ...BELOW_STAGES], USE_LAYER_WITH))),
  ) as ReturnType<typeof layerServices<E1, R1, E2, R2>>
}
