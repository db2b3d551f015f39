/** Refuses locations that the sandbox, workspace-only or address policy forbids. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { describe, isHttp, type Location } from "../domain/location.ts"
import { oneLine } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"
import { AddressGuard } from "../sources/AddressGuard.ts"
import type { AddressBlocked, DownloadFailed } from "../sources/errors.ts"
import { AgentAccess, ALLOW_IN_SETTINGS, confine, rootsFor } from "../sources/roots.ts"

export class UrlNotAllowed extends Schema.TaggedError<UrlNotAllowed>()("UrlNotAllowed", { pdf: Schema.String }) {
  override get message(): string {
    return `Sandboxed PDF tool does not allow remote URLs (${this.pdf}). Put the file in the sandbox and give its path.`
  }
}

export class PathNotAllowed extends Schema.TaggedError<PathNotAllowed>()("PathNotAllowed", {
  pdf: Schema.String,
  roots: Schema.Array(Schema.String),
  /** Absent in a sandbox and for an inbound reference, where no other folder can be allowed. */
  howToAllow: Schema.optional(Schema.String),
}) {
  override get message(): string {
    const allow = this.howToAllow === undefined ? "" : ` To allow its folder, ${this.howToAllow}.`
    return `${this.pdf} is not under an allowed directory, once links are followed. Put the file under ${oneLine(this.roots.join(" or "))}.${allow}`
  }
}

export type PolicyError = UrlNotAllowed | PathNotAllowed | AddressBlocked | DownloadFailed

export class Policy extends Context.Service<
  Policy,
  {
    /** Gives the location to load: for a confined file, the very path that was checked, with no links left in it. */
    readonly admit: (location: Location) => Effect.Effect<Location, PolicyError>
  }
>()("effect-pdf/stages/Policy") {}

type Needs = Settings | FileSystem.FileSystem | AddressGuard

export const make: Effect.Effect<Policy["Service"], never, Needs> = Effect.gen(function* () {
  const settings = yield* Settings
  const fs = yield* FileSystem.FileSystem
  const guard = yield* AddressGuard

  const admit = Effect.fn("Policy.admit")(function* (location: Location): Effect.fn.Return<Location, PolicyError> {
    if (location._tag === "Remote") {
      if (settings.sandboxRoot !== undefined) return yield* new UrlNotAllowed({ pdf: describe(location) })
      if (isHttp(location.url)) yield* guard.approve(location.url)
      return location
    }
    const roots = yield* rootsFor(settings, location._tag)
    if (roots === undefined) return location
    const path = yield* confine(fs, roots, location.path)
    if (Option.isSome(path)) return { ...location, path: path.value, confined: true }
    const canBeAllowed = location._tag === "File" && settings.sandboxRoot === undefined
    const howToAllow = canBeAllowed ? ((yield* AgentAccess)?.howToAllow ?? ALLOW_IN_SETTINGS) : undefined
    return yield* new PathNotAllowed({ pdf: describe(location), roots, howToAllow })
  })

  return Policy.of({ admit })
})

export const layer: Layer.Layer<Policy, never, Needs> = Layer.effect(Policy, make)
