/** What the executable prints. Results go to stdout, and all else to stderr. */
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { writeFileSync } from "node:fs"
import { Socket } from "node:net"
import { causeChain } from "../../internal/problems.ts"
import { oneLine, printable } from "../../internal/text.ts"
import { namingFlags } from "./namingFlags.ts"

export class OutputFailed extends Schema.TaggedError<OutputFailed>()("OutputFailed", { problem: Schema.String }) {
  override get message(): string {
    return `The result could not be written in full: ${this.problem}. Check that you can write to the folder and that it has space, or send it elsewhere.`
  }
}

export type Printing = Effect.Effect<void, OutputFailed>

/** When stdout is a file, Node's stream takes a partial write, as on a full disk, for a whole one. */
export const writeStdout = (data: string | Uint8Array): Printing =>
  process.stdout instanceof Socket
    ? Effect.callback((resume) => void process.stdout.write(data, () => resume(Effect.void)))
    : Effect.try({
        try: () => writeFileSync(1, data),
        catch: (error) => new OutputFailed({ problem: causeChain(error) }),
      })

/** Without a line break after it. */
export const write = (text: string): Printing => writeStdout(printable(text))
export const print = (text: string): Printing => write(`${text}\n`)
export const tell = (text: string): Effect.Effect<void> => Console.error(oneLine(text))

export const tellOmitted = (omitted: ReadonlyArray<string> = []): Effect.Effect<void> =>
  Effect.forEach(omitted, (clause) => tell(`Note: ${namingFlags(clause).replace(/\.$/, "")}.`), { discard: true })

export const printJson = (value: unknown): Printing => print(JSON.stringify(value, null, 2))
