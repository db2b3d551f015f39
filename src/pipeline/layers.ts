/**
 * The layers that the tool stands on unless a user swaps them. Each is fresh: Effect builds a layer once, whatever it is
 * given, so a second tool in a program would otherwise run on the first one's settings, policy and models.
 */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Ocr from "../engine/Ocr.ts"
import * as PageCache from "../engine/PageCache.ts"
import * as PdfEngine from "../engine/PdfEngine.ts"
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

const STAGES = [
  Input.Input,
  Reference.Reference,
  Policy.Policy,
  Load.Load,
  Models.Models,
  Fallback.Fallback,
  NativeSend.NativeSend,
  Extract.Extract,
  Select.Select,
  Windows.Windows,
  Render.Render,
  Compose.Compose,
  Verify.Verify,
] as const

/** The pipeline calls these itself, so a layer for one works both as a stage and in the platform. */
const SHARED = [Provider.Provider] as const

const BELOW_STAGES = [
  PdfEngine.PdfEngine,
  Ocr.Ocr,
  PageCache.PageCache,
  Source.Source,
  AddressGuard.AddressGuard,
] as const

type Registry = ModelRegistry.ModelRegistry

export type Stages = (typeof STAGES)[number]["Identifier"]

/** What the default stages stand on: all that touches the world outside. */
export type Platform = (typeof SHARED | typeof BELOW_STAGES)[number]["Identifier"] | FileSystem | Registry

/** What the operations call. */
export const SERVICES = [...STAGES, ...SHARED, Settings.Settings] as const
export type Services = (typeof SERVICES)[number]["Identifier"]

/** A platform that is put together by hand may leave these to their defaults. */
const orDefault = <I, S>(key: Context.Key<I, S>, layer: Layer.Layer<I, never, Settings.Settings>) =>
  Layer.unwrap(
    Effect.map(
      Effect.serviceOption(key),
      Option.match({ onNone: () => layer, onSome: (given) => Layer.succeed(key, given) }),
    ),
  )

/** The default stages. None depends on another, so any can be swapped alone. */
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
).pipe(Layer.provide([orDefault(Ocr.Ocr, Ocr.layer), orDefault(PageCache.PageCache, PageCache.layer)]), Layer.fresh)

/** Real files, downloads, PDFium and providers. */
export const layerPlatform: Layer.Layer<Platform, never, Settings.Settings> = Layer.mergeAll(
  Provider.layer,
  ModelRegistry.layer,
  PdfEngine.layer,
  Ocr.layer,
  PageCache.layer,
  Source.layer,
).pipe(Layer.provideMerge([AddressGuard.layer, NodeFileSystem.layer]), Layer.fresh)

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

/** A service that is provided where nothing would use it must not be ignored: it may be a policy. */
export const refuseServices = (
  context: Context.Context<never>,
  keys: ReadonlyArray<Context.Key<unknown, unknown>>,
  advice: string,
): Effect.Effect<void, Settings.InvalidSettings> => {
  const names = keys
    .filter((key) => Context.getOrUndefined(context, key) !== undefined)
    .map(({ key }) => key.split("/").at(-1))
  return names.length === 0
    ? Effect.void
    : Effect.fail(
        new Settings.InvalidSettings({
          problem: `the layer for ${names.join(", ")} would have no effect where it is provided; ${advice}`,
        }),
      )
}

/** All that `layerNoDeps` needs: the overrides, each over the built-in services that it may wrap. */
export const layerServices = <E1 = never, R1 = never, E2 = never, R2 = never>({
  stages = Layer.empty,
  platform = Layer.empty,
}: Overrides<E1, R1, E2, R2>): Layer.Layer<
  Stages | Platform,
  Settings.InvalidSettings | E1 | E2,
  Settings.Settings | Exclude<R1, Stages | Platform> | Exclude<R2, Platform>
> => {
  const outside = Effect.flatMap(Effect.context<never>(), (context) =>
    refuseServices(
      context,
      [...STAGES, ...SHARED, ...BELOW_STAGES],
      "use PdfTool.layerWith(settings, { stages, platform })",
    ),
  )
  return Layer.tap(stages, (context) =>
    refuseServices(context, BELOW_STAGES, "give it as platform, not as stages"),
  ).pipe(
    Layer.provideMerge(layerStages),
    Layer.provideMerge(
      Layer.tap(platform, (context) => refuseServices(context, STAGES, "give it as stages, not as platform")),
    ),
    Layer.provideMerge(layerPlatform),
    Layer.provide(Layer.effectDiscard(outside)),
  ) as ReturnType<typeof layerServices<E1, R1, E2, R2>>
}
