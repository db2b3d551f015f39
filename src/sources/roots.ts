/** The folder that a call starts from, the folders that its files must lie under, and whether a file does. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Option from "effect/Option"
import { basename, dirname, join, resolve } from "node:path"
import type { FileLocation } from "../domain/location.ts"
import { isWithin, resolveFrom } from "../internal/paths.ts"
import type { Settings } from "../settings/Settings.ts"

/** The calling agent's folder. Provide it around a call; it stands in for the `workspace` setting. */
export const Workspace: Context.Reference<string | undefined> = Context.Reference<string | undefined>(
  "effect-pdf/sources/Workspace",
  { defaultValue: () => undefined },
)

/** A relative `Workspace` starts from the setting. */
export const currentWorkspace = ({ workspace }: Settings["Service"]): Effect.Effect<string> =>
  Workspace.useSync((folder = "") => resolveFrom(workspace, folder))

const MAX_LINKS = 40

export interface AgentAccess {
  /** Folders that the host allows beside those of the settings. */
  readonly roots: ReadonlyArray<string>
  /** Completes "To allow its folder, …" in a refusal. */
  readonly howToAllow: string
}

/** Present when a model chose the call's arguments. Such a call is workspace-only unless the settings say otherwise. */
export const AgentAccess: Context.Reference<AgentAccess | undefined> = Context.Reference<AgentAccess | undefined>(
  "effect-pdf/sources/AgentAccess",
  { defaultValue: () => undefined },
)

export const ALLOW_IN_SETTINGS = "add it to the setting pdf.roots"

/** Undefined where any file may be read. */
export const rootsFor = Effect.fnUntraced(function* (
  settings: Settings["Service"],
  kind: FileLocation["_tag"],
): Effect.fn.Return<ReadonlyArray<string> | undefined> {
  const { sandboxRoot, inboundDir, workspaceOnly, roots } = settings
  if (sandboxRoot !== undefined) return [sandboxRoot]
  if (kind === "Inbound") return [inboundDir]
  const [workspace, agent] = [yield* currentWorkspace(settings), yield* AgentAccess]
  if (!(workspaceOnly ?? agent !== undefined)) return undefined
  // Desktop programs and services start in the top folder, which as a workspace would confine nothing.
  const isTop = workspaceOnly === undefined && dirname(workspace) === workspace
  return [...new Set([...(isTop ? [] : [workspace]), ...(agent?.roots ?? []), ...roots, inboundDir])]
})

/** Where a path leads whether or not a file is there, so that a refusal does not reveal what exists. None for a loop of links. */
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
