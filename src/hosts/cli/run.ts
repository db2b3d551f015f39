/** Runs a command line, and gives its exit code. */
import * as CliConfig from "effect/cli/CliConfig"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import { effectPdf } from "./commands.ts"
import { namingFlags } from "./namingFlags.ts"
import { tell } from "./output.ts"
import { version } from "./version.ts"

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

export const run = (argv: ReadonlyArray<string>): Effect.Effect<number, never, Command.Environment> =>
  execute(withPasswordAttached(argv)).pipe(
    Effect.as(0),
    Effect.catch((error) =>
      error._tag === "ShowHelp"
        ? Effect.succeed(error.errors.length === 0 ? 0 : MISUSED)
        : Effect.as(tell(`${error._tag}: ${namingFlags(error.message)}`), EXIT_CODES[error._tag] ?? FAILED),
    ),
    Effect.provide([
      CliOutput.layerPresenter(presenter),
      CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] }),
    ]),
  )
