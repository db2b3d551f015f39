/** The `mcp` command. The server is loaded only when it runs. */
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { fileProblem } from "../../internal/problems.ts"
import { Settings } from "../../settings/Settings.ts"
import { toolFlags } from "./flags.ts"
import { layerSettings, layerToolOn, version } from "./tool.ts"

const folderOf = Effect.fnUntraced(function* (root: string) {
  const invalid = (why: string): InvalidArgument => new InvalidArgument({ problem: `--root "${root}" ${why}` })
  // An unset shell variable must not stand for the current folder.
  if (root.trim() === "") return yield* invalid("is empty")
  const folder = resolveFrom(process.cwd(), root)
  const fs = yield* FileSystem.FileSystem
  const { type } = yield* Effect.mapError(fs.stat(folder), (error) => invalid(`cannot be used: ${fileProblem(error)}`))
  return type === "Directory" ? folder : yield* invalid("is not a folder")
})

/** The roots take the place of the settings' own, and relative paths start from the first. */
const confinedTo = Effect.fnUntraced(function* (given: ReadonlyArray<string>) {
  const settings = yield* Settings
  const [workspace, ...roots] = yield* Effect.forEach(given, folderOf)
  if (workspace === undefined) return settings
  if (settings.sandboxRoot !== undefined) {
    return yield* new InvalidArgument({ problem: "--root cannot be used with the setting pdf.sandboxRoot" })
  }
  return { ...settings, workspace, roots, workspaceOnly: true }
})

export const mcp = Command.make(
  "mcp",
  {
    root: Flag.String("root").pipe(
      Flag.withMetavar("DIR"),
      Flag.withDescription(
        "Read files only under this folder; repeat it for several (default: the client's roots, or else the workspace)",
      ),
      Flag.atLeast(0),
    ),
    ...toolFlags,
  },
  Effect.fnUntraced(function* ({ root }) {
    const { serve } = yield* Effect.promise(() => import("../mcp/server.ts"))
    const trustsClientRoots = (yield* Settings).workspaceOnly === undefined
    const howToAllow = `start the server with ${root.length > 0 ? "one more " : ""}--root and that folder`
    yield* serve({ version, trustsClientRoots, howToAllow })
  }),
).pipe(
  Command.withDescription("Serve the tools to an MCP client on stdio; pdf_read and pdf_search need no model"),
  Command.provide((flags) =>
    layerToolOn(Layer.provide(Layer.effect(Settings, confinedTo(flags.root)), layerSettings(flags))),
  ),
)
