/** Tells a host what a call is doing. By default no one listens. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** How the PDFs go to a model: as they are, as text with pictures, or as text alone. */
export type Route = "native" | "pictures" | "text"

type Unit = "files" | "pages" | "scans" | "windows"

export type ProgressEvent =
  | { readonly _tag: "Opened"; readonly name: string; readonly pageCount: number }
  /** Files searched, pages extracted, scans read by OCR, or windows read into notes. Each count starts from 0. */
  | { readonly _tag: "Advanced"; readonly unit: Unit; readonly done: number; readonly total: number }
  | { readonly _tag: "Asking"; readonly model: string; readonly route: Route }
  | { readonly _tag: "AttemptFailed"; readonly model: string; readonly error: string }

/** It may return nothing for an event that it ignores. */
type Listener = (event: ProgressEvent) => Effect.Effect<void> | undefined

export const Progress: Context.Reference<Listener> = Context.Reference<Listener>("effect-pdf/Progress", {
  defaultValue: () => () => undefined,
})

export const report = (event: ProgressEvent): Effect.Effect<void> =>
  Progress.use((listen) => listen(event) ?? Effect.void)

/** Reports the start of some work, and gives the function that reports each part of it as done. */
export const counting = (unit: Unit, total: number): Effect.Effect<(count: number) => Effect.Effect<void>> => {
  let done = 0
  const advance = (count: number): Effect.Effect<void> =>
    Effect.suspend(() => report({ _tag: "Advanced", unit, done: (done += count), total }))
  return Effect.as(advance(0), advance)
}

const ROUTE_NAMES: Record<Route, string> = { native: "the PDF itself", pictures: "text and pictures", text: "text" }

export const describeRoute = (route: Route): string => ROUTE_NAMES[route]

export const describeProgress = (event: ProgressEvent): string => {
  switch (event._tag) {
    case "Opened":
      return `Opened ${event.name} (${event.pageCount} ${event.pageCount === 1 ? "page" : "pages"})`
    case "Advanced":
      return `Read ${event.done} of ${event.total} ${event.unit}`
    case "Asking":
      return `Asking ${event.model} with ${describeRoute(event.route)}`
    case "AttemptFailed":
      return `Attempt failed: ${event.error}`
  }
}
