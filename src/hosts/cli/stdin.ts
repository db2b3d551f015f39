/** `-` in place of a PDF stands for stdin. */
import * as Effect from "effect/Effect"
import type { PdfInput } from "../../domain/arguments.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { causeChain } from "../../internal/problems.ts"
import { Settings } from "../../settings/Settings.ts"
import { FileUnreadable, PdfTooLarge } from "../../sources/errors.ts"

type StdinError = InvalidArgument | FileUnreadable | PdfTooLarge

const NAME = "stdin"

const readStdin = Effect.gen(function* () {
  if (process.stdin.isTTY)
    return yield* new InvalidArgument({ problem: "- stands for stdin, and nothing is piped to it" })
  const maxBytes = Math.floor((yield* Settings).maxBytesMbLimit * BYTES_PER_MB)
  const chunks: Array<Buffer<ArrayBuffer>> = []
  let bytes = 0
  yield* Effect.tryPromise({
    try: async () => {
      for await (const chunk of process.stdin as AsyncIterable<Buffer<ArrayBuffer>>) {
        if ((bytes += chunk.length) > maxBytes) break
        chunks.push(chunk)
      }
    },
    catch: (error) => new FileUnreadable({ pdf: NAME, problem: causeChain(error), remedy: "Pipe a PDF to it" }),
  })
  if (bytes > maxBytes) return yield* new PdfTooLarge({ pdf: NAME, maxBytes, ceiling: maxBytes })
  if (bytes > 0) return new File(chunks, NAME)
  return yield* new FileUnreadable({
    pdf: NAME,
    problem: "it is empty",
    remedy: "Check the command that is piped to it, or give a path",
  })
})

export const withStdin = Effect.fnUntraced(function* (
  given: ReadonlyArray<string>,
): Effect.fn.Return<Array<PdfInput>, StdinError, Settings> {
  const piped = given.includes("-") ? yield* readStdin : "-"
  return given.map((pdf) => (pdf === "-" ? piped : pdf))
})
