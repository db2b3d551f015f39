/** Refuses locations that the sandbox, workspace-only or address policy forbids. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { basename, dirname, join } from "node:path"
import { isWithin } from "../paths.ts"
import { Settings } from "../Settings.ts"
import { AddressGuard } from "../sources/AddressGuard.ts"
import type { AddressBlocked, DownloadFailed } from "../sources/errors.ts"
import { describe, type FileLocation, isHttp, type Location } from "../sources/location.ts"
import { currentWorkspace } from "../sources/Workspace.ts"

export class UrlNotAllowed extends Schema.TaggedError<UrlNotAllowed>()("UrlNotAllowed", { pdf: Schema.String }) {
  override get message(): string {
    return `Sandboxed PDF tool does not allow remote URLs (${this.pdf}). Put the file in the sandbox and give its path.`
  }
}

export class PathNotAllowed extends Schema.TaggedError<PathNotAllowed>()("PathNotAllowed", {
  pdf: Schema.String,
  roots: Schema.Array(Schema.String),
}) {
  override get message(): string {
    return `${this.pdf} is not under an allowed directory, once links are followed. Put the file under ${this.roots.join(" or ")}.`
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
  const { sandboxRoot, workspaceOnly, roots, inboundDir } = settings
  const fs = yield* FileSystem.FileSystem
  const guard = yield* AddressGuard

  /** A missing file is judged by its folder, so that a refusal does not tell what exists outside the roots. */
  const realPath = (path: string): Effect.Effect<string> =>
    Effect.catch(fs.realPath(path), () =>
      dirname(path) === path
        ? Effect.succeed(path)
        : Effect.map(realPath(dirname(path)), (folder) => join(folder, basename(path))),
    )

  const rootsFor = (location: FileLocation, workspace: string): ReadonlyArray<string> | undefined => {
    if (sandboxRoot !== undefined) return [sandboxRoot]
    if (location._tag === "Inbound") return [inboundDir]
    return workspaceOnly ? [workspace, ...roots, inboundDir] : undefined
  }

  const admit = Effect.fn("Policy.admit")(function* (location: Location): Effect.fn.Return<Location, PolicyError> {
    if (location._tag === "Remote") {
      if (sandboxRoot !== undefined) return yield* new UrlNotAllowed({ pdf: describe(location) })
      if (isHttp(location.url)) yield* guard.approve(location.url)
      return location
    }
    const allowed = rootsFor(location, yield* currentWorkspace(settings))
    if (allowed === undefined) return location
    const path = yield* realPath(location.path)
    const realRoots = yield* Effect.forEach(allowed, realPath)
    if (realRoots.some((root) => isWithin(root, path))) return { ...location, path }
    return yield* new PathNotAllowed({ pdf: describe(location), roots: allowed })
  })

  return Policy.of({ admit })
})

export const layer: Layer.Layer<Policy, never, Needs> = Layer.effect(Policy, make)
