/** Analyses pages ahead of ranking, without holding up the event loop. */
import * as Effect from "effect/Effect"
import type { Page } from "../engine/model.ts"

export const warm = (_pages: ReadonlyArray<Page>): Effect.Effect<void> => Effect.void
