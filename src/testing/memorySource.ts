/** Files and URLs that exist only in memory. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { resolveFrom } from "../paths.ts"
import { Settings } from "../Settings.ts"
import { PdfNotFound, PdfTooLarge, type SourceError } from "../sources/errors.ts"
import { describe } from "../sources/location.ts"
import { Source } from "../sources/Source.ts"

/** Each key is a reference as a call would give it: a path, an http(s) URL or an inbound reference. */
export type MemoryFiles = Readonly<Record<string, Uint8Array>>

export const layerMemorySource = (files: MemoryFiles): Layer.Layer<Source, never, Settings> =>
  Layer.effect(
    Source,
    Settings.useSync(({ workspace }) =>
      Source.of({
        read: (location, maxBytes): Effect.Effect<Uint8Array, SourceError> => {
          const pdf = describe(location)
          const [, bytes] =
            Object.entries(files).find(([key]) => [key, resolveFrom(workspace, key)].includes(location.pdf)) ?? []
          if (bytes === undefined) return Effect.fail(new PdfNotFound({ pdf }))
          if (bytes.length > maxBytes) return Effect.fail(new PdfTooLarge({ pdf, bytes: bytes.length, maxBytes }))
          return Effect.succeed(bytes)
        },
      }),
    ),
  )
