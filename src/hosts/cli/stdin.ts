/** A PDF that is piped to the command. */
import * as Effect from "effect/Effect"
import { Stdio } from "effect/Stdio"
import * as Stream from "effect/Stream"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { fileProblem } from "../../internal/problems.ts"
import { Settings } from "../../settings/Settings.ts"
import { FileUnreadable, PdfTooLarge } from "../../sources/errors.ts"

const STDIN = "stdin"

const readStdin = Effect.gen(function* () {
  const { stdin, stdinIsTerminal } = yield* Stdio
  if (yield* stdinIsTerminal)
    return yield* new InvalidArgument({ problem: "- stands for stdin, and nothing is piped to it" })
  const maxBytes = Math.floor((yield* Settings).maxBytesMbLimit * BYTES_PER_MB)
  const unreadable = (problem: string): FileUnreadable =>
    new FileUnreadable({ pdf: STDIN, problem, remedy: "Check the command that is piped to it, or give a path" })
  const tooLarge = new PdfTooLarge({ pdf: STDIN, maxBytes, ceiling: maxBytes })
  const chunks = yield* stdin.pipe(
    Stream.mapError((error) => unreadable(fileProblem(error))),
    Stream.limitBytes<FileUnreadable | PdfTooLarge, never>(maxBytes, () => Stream.fail(tooLarge)),
    Stream.runCollect,
  )
  return chunks.length > 0
    ? new File(chunks as Array<Uint8Array<ArrayBuffer>>, STDIN)
    : yield* unreadable("it is empty")
})

/** `-` in place of a PDF stands for stdin. */
export const withStdin = Effect.fnUntraced(function* (given: ReadonlyArray<string>) {
  const piped = given.includes("-") ? yield* readStdin : "-"
  return given.map((pdf) => (pdf === "-" ? piped : pdf))
})
