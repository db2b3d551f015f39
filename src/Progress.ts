/** Tells a host what a call is doing. By default no one listens. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** How the PDFs go to a model: as they are, as text with pictures, or as text alone. */
export type Route = "native" | "pictures" | "text"

export type ProgressEvent =
  | { readonly _tag: "Opened"; readonly name: string; readonly pageCount: number }
  | { readonly _tag: "Asking"; readonly model: string; readonly route: Route }
  | { readonly _tag: "AttemptFailed"; readonly model: string; readonly error: string }

type Listener = (event: ProgressEvent) => Effect.Effect<void>

export const Progress: Context.Reference<Listener> = Context.Reference<Listener>("effect-pdf/Progress", {
  defaultValue: () => () => Effect.void,
})

export const report = (event: ProgressEvent): Effect.Effect<void> => Progress.use((listen) => listen(event))
