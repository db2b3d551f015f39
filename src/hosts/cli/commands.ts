/** The executable's commands. */
import * as Command from "effect/cli/Command"
import { ask } from "./ask.ts"
import { batch } from "./batch.ts"
import { cache } from "./cache.ts"
import { mcp } from "./mcp.ts"
import { models } from "./models.ts"
import { outline } from "./outline.ts"
import { read } from "./read.ts"
import { search } from "./search.ts"
import { tables } from "./tables.ts"

export const effectPdf = Command.make("effect-pdf").pipe(
  Command.withDescription("PDFs and a prompt in, an answer out"),
  Command.withSubcommands([ask, read, search, outline, tables, models, mcp, batch, cache]),
)
