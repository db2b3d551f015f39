/** Gets the bytes at a location, up to a cap. */
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { describe, isHttp, type Location } from "../domain/location.ts"
import { DOWNLOAD_SECONDS } from "../settings/schema.ts"
import { Settings } from "../settings/Settings.ts"
import { AddressGuard } from "./AddressGuard.ts"
import { DownloadFailed, PdfTooLarge, type SourceError } from "./errors.ts"
import { readFile } from "./file.ts"

export class Source extends Context.Service<
  Source,
  { readonly read: (location: Location, maxBytes: number) => Effect.Effect<Uint8Array, SourceError> }
>()("effect-pdf/sources/Source") {}

type Needs = FileSystem.FileSystem | AddressGuard

export const make: Effect.Effect<Source["Service"], never, Needs> = Effect.gen(function* () {
  const settings = Option.getOrUndefined(yield* Effect.serviceOption(Settings))
  const downloadTimeout = settings?.downloadTimeout ?? Duration.seconds(DOWNLOAD_SECONDS)
  const fs = yield* FileSystem.FileSystem
  const guard = yield* AddressGuard
  return Source.of({
    read: Effect.fn("Source.read")(function* (location, maxBytes) {
      if (location._tag !== "Remote") return yield* readFile(fs, location, maxBytes)
      if (!isHttp(location.url))
        return yield* new DownloadFailed({ pdf: describe(location), problem: "no source reads its scheme" })
      const { download } = yield* Effect.promise(() => import("./http.ts"))
      return yield* download(guard, location, maxBytes, downloadTimeout)
    }),
  })
})

export const layer: Layer.Layer<Source, never, Needs> = Layer.effect(Source, make)

/** Wraps the `Source` below it, so that `read` gets the URLs of one more scheme. See `Reference.layerScheme`. */
export const layerScheme = <R = never>(
  scheme: string,
  read: (url: URL, maxBytes: number) => Effect.Effect<Uint8Array, SourceError, R>,
): Layer.Layer<Source, never, Source | R> =>
  Layer.effect(
    Source,
    Effect.gen(function* () {
      const [others, services] = yield* Effect.all([Source, Effect.context<R>()])
      return Source.of({
        read: Effect.fnUntraced(function* (location, maxBytes) {
          if (location._tag !== "Remote" || location.url.protocol !== `${scheme}:`)
            return yield* others.read(location, maxBytes)
          // The call's own context wins, so that `read` sees its span and its `Workspace`.
          const bytes = yield* Effect.updateContext(read(location.url, maxBytes), (call: Context.Context<never>) =>
            Context.merge(services, call),
          )
          if (bytes.length <= maxBytes) return bytes
          return yield* new PdfTooLarge({ pdf: describe(location), bytes: bytes.length, maxBytes })
        }),
      })
    }),
  )
