/** Runs the command line as this process. */
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { run } from "./run.ts"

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

run(process.argv.slice(2)).pipe(
  // Setting the code, rather than exiting with it, lets a long result drain into a slow pipe.
  Effect.map((code) => (process.exitCode = code)),
  Effect.provide(NodeServices.layer),
  Effect.provideService(Logger.LogToStderr, true),
  NodeRuntime.runMain,
)
