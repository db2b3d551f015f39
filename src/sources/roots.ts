/** Which folders a file must lie under, and whether it does once links are followed. */
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Option from "effect/Option"
import { basename, dirname, join, resolve } from "node:path"
import { isWithin } from "../internal/paths.ts"
import type { Settings } from "../settings/Settings.ts"
import type { FileLocation } from "../domain/location.ts"
import { currentWorkspace } from "./Workspace.ts"

const MAX_LINKS = 40

/** Undefined where any file may be read. */
export const rootsFor = (
  settings: Settings["Service"],
  kind: FileLocation["_tag"],
): Effect.Effect<ReadonlyArray<string> | undefined> =>
  Effect.map(currentWorkspace(settings), (workspace) => {
    const { sandboxRoot, inboundDir, workspaceOnly, roots } = settings
    if (sandboxRoot !== undefined) return [sandboxRoot]
    if (kind === "Inbound") return [inboundDir]
    return workspaceOnly ? [workspace, ...roots, inboundDir] : undefined
  })

/** Where a path leads whether or not a file is there, so that no verdict tells what exists. None for a loop of links. */
export const destination = (fs: FileSystem, start: string): Effect.Effect<Option.Option<string>> => {
  let links = 0
  const follow = Effect.fnUntraced(function* (path: string): Effect.fn.Return<string> {
    if (dirname(path) === path || links > MAX_LINKS) return path
    const folder = yield* follow(dirname(path))
    const entry = join(folder, basename(path))
    const target = yield* Effect.option(fs.readLink(entry))
    if (Option.isNone(target)) return entry
    links++
    return yield* follow(resolve(folder, target.value))
  })
  return fs.realPath(start).pipe(
    Effect.catch(() => follow(start)),
    Effect.map(Option.liftPredicate(() => links <= MAX_LINKS)),
  )
}

/** The path with no links left in it, if that lies under one of the roots. */
export const confine = Effect.fnUntraced(function* (
  fs: FileSystem,
  roots: ReadonlyArray<string>,
  path: string,
): Effect.fn.Return<Option.Option<string>> {
  const real = yield* destination(fs, path)
  if (Option.isNone(real)) return real
  const holds = (root: string): Effect.Effect<boolean> =>
    Effect.map(
      destination(fs, root),
      Option.exists((folder) => isWithin(folder, real.value)),
    )
  return Option.as(yield* Effect.findFirst(roots, holds), real.value)
})
