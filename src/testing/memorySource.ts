/** Files and URLs that exist only in memory. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe } from "../domain/location.ts"
import { resolveFrom } from "../internal/paths.ts"
import { Settings } from "../settings/Settings.ts"
import { PdfNotFound, PdfTooLarge } from "../sources/errors.ts"
import { Source } from "../sources/Source.ts"
import { currentWorkspace } from "../sources/Workspace.ts"

/** Each key is a reference as a call would give it: a path, an http(s) URL or an inbound reference. */
export type MemoryFiles = Readonly<Record<string, Uint8Array>>

export const layerMemorySource = (files: MemoryFiles): Layer.Layer<Source, never, Settings> =>
  Layer.effect(
    Source,
    Settings.useSync((settings) =>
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
