/** Gets the bytes at a location, up to a cap. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import { AddressGuard } from "./AddressGuard.ts"
import type { SourceError } from "./errors.ts"
import { readFile } from "./file.ts"
import type { Location } from "./location.ts"

export class Source extends Context.Service<
  Source,
  { readonly read: (location: Location, maxBytes: number) => Effect.Effect<Uint8Array, SourceError> }
>()("effect-pdf/sources/Source") {}

export const make: Effect.Effect<Source["Service"], never, FileSystem.FileSystem | AddressGuard> = Effect.gen(
  function* () {
    const fs = yield* FileSystem.FileSystem
    const guard = yield* AddressGuard
    return Source.of({
      read: Effect.fn("Source.read")(function* (location, maxBytes) {
        if (location._tag !== "Remote") return yield* readFile(fs, location, maxBytes)
        const { download } = yield* Effect.promise(() => import("./http.ts"))
        return yield* download(guard, location, maxBytes)
      }),
    })
  },
)

export const layer: Layer.Layer<Source, never, FileSystem.FileSystem | AddressGuard> = Layer.effect(Source, make)
