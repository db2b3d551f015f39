/** The services of a tool, and which of them a call runs on when its context holds others. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import * as Ocr from "../engine/Ocr.ts"
import * as PageCache from "../engine/PageCache.ts"
import * as PdfEngine from "../engine/PdfEngine.ts"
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

export const STAGES = [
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

export const BELOW_STAGES = [
  PdfEngine.PdfEngine,
  Ocr.Ocr,
  PageCache.PageCache,
  Source.Source,
  AddressGuard.AddressGuard,
] as const

export type Registry = ModelRegistry.ModelRegistry

export type Stages = (typeof STAGES)[number]["Identifier"]

/** The services that the default stages need: all that use files, threads or the network. */
export type Platform = (typeof SHARED | typeof BELOW_STAGES)[number]["Identifier"] | FileSystem | Registry

/** What the operations call. */
export const CALLED = [...STAGES, ...SHARED] as const
const SERVICES = [...CALLED, Settings.Settings] as const
export type Services = (typeof SERVICES)[number]["Identifier"]

/** Built-in services can reach a call's context through `Layer.provideMerge`. They must not replace the user's own there. */
const builtIn = new WeakSet<object>()
export const markBuiltIn = <A, E, R>(layer: Layer.Layer<A, E, R>): Layer.Layer<A, E, R> =>
  Layer.tap(layer, ({ mapUnsafe }) => Effect.sync(() => mapUnsafe.forEach((service) => builtIn.add(Object(service)))))

export const USE_LAYER_WITH = "use PdfTool.layerWith(settings, { stages, platform })"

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

/** The services of the call under way. A new call meets them when a stage of one tool calls another tool. */
const OuterCall = Context.Reference<Context.Context<never>>("effect-pdf/OuterCall", { defaultValue: Context.empty })

/** What each open tool was built on. `Layer.provideMerge` passes these services on to the rest of the program. */
const openTools = new Set<Context.Context<never>>()

/** While the scope is open, no other tool takes the present services to be meant for it. */
export const claimServices: Effect.Effect<unknown, never, Scope.Scope> = Effect.acquireRelease(
  Effect.contextWith((context: Context.Context<never>) => {
    const tool = Context.pick(...SERVICES, ...BELOW_STAGES)(context)
    return Effect.sync(() => (openTools.add(tool), tool))
  }),
  (tool) => Effect.sync(() => openTools.delete(tool)),
)

const isIn = (tools: Iterable<Context.Context<never>>, key: Context.Key<unknown, unknown>, service: unknown): boolean =>
  Array.from(tools).some((tool) => Context.getOrUndefined(tool, key) === service)

/** Refuses services that are provided to a finished layer, unless they are there for another tool. */
export const refuseOutside = (
  keys: ReadonlyArray<Context.Key<unknown, unknown>>,
  advice: string,
): Effect.Effect<void, Settings.InvalidSettings> =>
  Effect.contextWith((context: Context.Context<never>) => {
    // A tool's built-in services are here only if its layers were merged into the program.
    const isMerged = (tool: Context.Context<never>): boolean =>
      Array.from(tool.mapUnsafe).some(([key, each]) => builtIn.has(Object(each)) && context.mapUnsafe.get(key) === each)
    const others = [Context.get(context, OuterCall), ...Array.from(openTools).filter(isMerged)]
    const unclaimed = keys.filter((key) => !isIn(others, key, Context.getOrUndefined(context, key)))
    return refuseServices(context, unclaimed, advice)
  })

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
        if (service === undefined || isIn(known, key, service)) return false
        return key === Policy.Policy || !(builtIn.has(service) || isIn(openTools, key, service))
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
