/**
 * The tool's default layers. Each is fresh: Effect builds a layer once, whatever it is
 * given, so a second tool in a program would otherwise run on the first one's settings, policy and models.
 */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Ocr from "../engine/Ocr.ts"
import * as PageCache from "../engine/PageCache.ts"
import * as PdfEngine from "../engine/PdfEngine.ts"
import { orDefault } from "../internal/layers.ts"
import * as ModelRegistry from "../providers/ModelRegistry.ts"
import * as Provider from "../providers/Provider.ts"
import { Ranker } from "../retrieval/Ranker.ts"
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
import { RetrySchedule } from "./RetrySchedule.ts"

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

/** The services that the default stages need: all that use files, threads or the network. */
export type Platform = (typeof SHARED | typeof BELOW_STAGES)[number]["Identifier"] | FileSystem | Registry

/** What the operations call. */
const CALLED = [...STAGES, ...SHARED] as const
const SERVICES = [...CALLED, Settings.Settings] as const
export type Services = (typeof SERVICES)[number]["Identifier"]

/** Built-in services can reach a call's context through `Layer.provideMerge`. They must not replace the user's own there. */
const builtIn = new WeakSet<object>()
const markBuiltIn = <A, E, R>(layer: Layer.Layer<A, E, R>): Layer.Layer<A, E, R> =>
  Layer.tap(layer, ({ mapUnsafe }) => Effect.sync(() => mapUnsafe.forEach((service) => builtIn.add(Object(service)))))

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

const USE_LAYER_WITH = "use PdfTool.layerWith(settings, { stages, platform })"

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

/** The services of the call under way. A new call meets them when a stage of one tool calls another tool. */
const OuterCall = Context.Reference<Context.Context<never>>("effect-pdf/OuterCall", { defaultValue: Context.empty })

/**
 * Runs a call on the services that its tool was built with. A stage that is merged with the tool, or provided around the
 * call, takes the place of the tool's own, except that both policies apply. A platform service given that way is refused,
 * since the stages were built on another.
 */
export const onServices =
  (tool: Context.Context<Services>) =>
  <A, E>(step: Effect.Effect<A, E, Services>): Effect.Effect<A, E> =>
    Effect.contextWith((call: Context.Context<never>) => {
      const known = [tool, Context.get(call, OuterCall)]
      const isGiven = (key: Context.Key<unknown, object>): boolean => {
        const service = Context.getOrUndefined(call, key)
        const isChosen = service !== undefined && (key === Policy.Policy || !builtIn.has(service))
        return isChosen && known.every((context) => Context.getOrUndefined(context, key) !== service)
      }
      let services = Context.pick(...SERVICES)(Context.merge(tool, Context.pick(...CALLED.filter(isGiven))(call)))
      if (isGiven(Policy.Policy)) {
        const [given, own] = [Context.get(services, Policy.Policy), Context.get(tool, Policy.Policy)]
        const admit: typeof own.admit = (location) => Effect.flatMap(given.admit(location), (same) => own.admit(same))
        services = Context.add(services, Policy.Policy, { admit })
      }
      // The call keeps its own span, workspace and listeners, and may replace the retry schedule and the ranker.
      const context = Context.mergeAll(Context.pick(RetrySchedule, Ranker)(tool), call, services)
      return Effect.andThen(
        Effect.orDie(refuseServices(call, BELOW_STAGES.filter(isGiven), USE_LAYER_WITH)),
        Effect.setContext(step, Context.add(context, OuterCall, Context.merge(tool, context))),
      )
    })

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
    refuseServices(context, [...CALLED, ...BELOW_STAGES], USE_LAYER_WITH),
  )
  return Layer.tap(stages, (context) =>
    refuseServices(context, BELOW_STAGES, "give it as platform, not as stages"),
  ).pipe(
    Layer.provideMerge(layerStages),
    Layer.provideMerge(
      overPlatform(
        Layer.tap(platform, (context) => refuseServices(context, STAGES, "give it as stages, not as platform")),
      ),
    ),
    Layer.provide(Layer.effectDiscard(outside)),
  ) as ReturnType<typeof layerServices<E1, R1, E2, R2>>
}
