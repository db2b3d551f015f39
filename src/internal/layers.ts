/** Helpers for Effect layers. */
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"

/** The service that is already provided, or else the one that `layer` builds. */
export const orDefault = <I, S, R>(key: Context.Key<I, S>, layer: Layer.Layer<I, never, R>): Layer.Layer<I, never, R> =>
  Layer.unwrap(
    Effect.map(
      Effect.serviceOption(key),
      Option.match({ onNone: () => layer, onSome: (given) => Layer.succeed(key, given) }),
    ),
  )
