/** Keeps a window's pictures for the next model, in case this one fails. */
import * as Effect from "effect/Effect"
import type { Route } from "../domain/Progress.ts"
import type { Material } from "../stages/Compose.ts"
import type { Render } from "../stages/Render.ts"
import type { Window } from "../stages/Windows.ts"
import type { PagePart } from "../request/pageParts.ts"

type Drawing = Omit<Material, "prompt">

export interface Easel {
  readonly draw: (route: Route, window: Window) => Effect.Effect<Drawing>
  readonly discard: (window: Window) => void
}

/** The same for windows that hold the same content, although they were packed for different models. */
const keyOf = (window: Window): string =>
  JSON.stringify(
    window.map(({ pdf, pages }) => [
      pdf.name,
      pages.map(({ page, part, markdown }: PagePart) => [page, part, markdown.length]),
    ]),
  )

export const makeEasel = (render: Render["Service"]): Easel => {
  const drawings = new Map<string, Drawing>()
  return {
    draw: Effect.fnUntraced(function* (route, selections) {
      if (route === "text") return { selections, pictures: undefined }
      const key = keyOf(selections)
      const drawing = drawings.get(key) ?? { selections, pictures: yield* render.withinBudget(selections) }
      drawings.set(key, drawing)
      return drawing
    }),
    discard: (window) => void drawings.delete(keyOf(window)),
  }
}
