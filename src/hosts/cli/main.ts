/** Runs the command line as this process, and sets its exit code. */
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { ask } from "./ask.ts"
import { batch } from "./batch.ts"
import { cache } from "./cache.ts"
import { mcp } from "./mcp.ts"
import { models } from "./models.ts"
import { namingFlags } from "./namingFlags.ts"
import { outline } from "./outline.ts"
import { tell } from "./output.ts"
import { read } from "./read.ts"
import { search } from "./search.ts"
import { tables } from "./tables.ts"
import { version } from "./tool.ts"

const effectPdf = Command.make("effect-pdf").pipe(
  Command.withDescription("PDFs and a prompt in, an answer out"),
  Command.withSubcommands([ask, read, search, outline, tables, models, mcp, batch, cache]),
)

const execute = Command.runWith(effectPdf, { version })

const FAILED = 1
const MISUSED = 2
const STOPPED = 3

type Tag = Effect.Error<ReturnType<typeof execute>>["_tag"]

const EXIT_CODES: Partial<Record<Tag, number>> = {
  PdfRequired: MISUSED,
  QueryRequired: MISUSED,
  TooManyPdfs: MISUSED,
  InvalidPages: MISUSED,
  InvalidArgument: MISUSED,
  InvalidSettings: MISUSED,
  InvalidPdfReference: MISUSED,
  UnsupportedPdfReference: MISUSED,
  NoPdfsFound: MISUSED,
  UnknownSection: MISUSED,
  OutputRefused: MISUSED,
  StoreRefused: MISUSED,
  BatchStopped: STOPPED,
}

/** The default prints the whole help to stdout for a wrong flag, where a script would take it for the answer. */
const presenter: CliOutput.Presenter = {
  present: (event) =>
    event._tag === "InvalidInvocation"
      ? Effect.forEach(
          [...event.errors.map(({ message }) => `Error: ${message}`), `See: ${event.commandPath.join(" ")} --help`],
          tell,
          { discard: true },
        )
      : CliOutput.defaultPresenter.present(event),
}

/** A password that starts with a dash would be taken for a flag, and quoted in the error. */
const withPasswordAttached = (argv: ReadonlyArray<string>): ReadonlyArray<string> => {
  const at = argv.indexOf("--password")
  return at < 0 || at === argv.length - 1 ? argv : argv.toSpliced(at, 2, `--password=${argv[at + 1]}`)
}

// Node 22 calls its SQLite experimental, which is nothing that a user can act on.
const printers = process.listeners("warning")
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name !== "ExperimentalWarning") for (const print of printers) print(warning)
})

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  if (code !== "EPIPE") console.error(`The result could not be written: ${message}`)
  process.exit(code === "EPIPE" ? 0 : 1)
})

execute(withPasswordAttached(process.argv.slice(2))).pipe(
  Effect.as(0),
  Effect.catch((error) =>
    error._tag === "ShowHelp"
      ? Effect.succeed(error.errors.length === 0 ? 0 : MISUSED)
      : Effect.as(tell(`${error._tag}: ${namingFlags(error.message)}`), EXIT_CODES[error._tag] ?? FAILED),
  ),
  // Setting the code, rather than exiting with it, lets a long result drain into a slow pipe.
  Effect.map((code) => (process.exitCode = code)),
  Effect.provide([
    NodeServices.layer,
    CliOutput.layerPresenter(presenter),
    CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] }),
  ]),
  Effect.provideService(Logger.LogToStderr, true),
  NodeRuntime.runMain,
)
