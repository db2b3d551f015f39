/** The folder that a call's relative paths start from. */
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import { resolveFrom } from "../internal/paths.ts"
import type { Settings } from "../settings/Settings.ts"

/** The calling agent's folder. Provide it around a call; it stands in for the `workspace` setting. */
export const Workspace: Context.Reference<string | undefined> = Context.Reference<string | undefined>(
  "effect-pdf/sources/Workspace",
  { defaultValue: () => undefined },
)

/** A relative `Workspace` starts from the setting. */
export const currentWorkspace = ({ workspace }: Settings["Service"]): Effect.Effect<string> =>
  Workspace.useSync((folder = "") => resolveFrom(workspace, folder))
