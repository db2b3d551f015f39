/** Tells from a server's token count that it cut the input and answered from the rest, as Ollama does in silence. */
import type { Failure } from "./classify.ts"
import { partsOf, type Request } from "./model.ts"

/** No server's context is smaller, so a shorter input was not cut, whatever count comes back. */
const SMALLEST_CONTEXT = 2048

/** About a token each at the very least: two signs of a script without spaces, a word, or three digits. */
const PIECE = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]]+|\d{1,3}/gv

export const leastTokens = (text: string): number => text.match(PIECE)?.length ?? 0

/** Ollama's versions cut a prompt to the whole context, to one token less, or to half and the few that it always keeps. */
const contextsCutTo = (count: number): ReadonlyArray<number> => [2 * (count - 2), 2 * (count - 3), count, count + 1]

/** `configured` is the context that the settings give the model. */
export const droppedInput = (request: Request, count: number, configured: number): Failure | undefined => {
  if (count === 0) return undefined
  const parts = partsOf(request)
  const text = [request.instructions, ...parts.map((part) => (part.type === "text" ? part.text : ""))].join("\n")
  const mostTokens = parts.some(({ type }) => type !== "text") ? Infinity : Buffer.byteLength(text)
  const cutAt = contextsCutTo(count).find(
    (size) =>
      size >= SMALLEST_CONTEXT && size < mostTokens && (size === configured || Number.isInteger(Math.log2(size))),
  )
  if (cutAt === undefined && leastTokens(text) <= Math.max(SMALLEST_CONTEXT, count)) return undefined
  return {
    // Failing its size, the context holds at least what was read.
    reason: { _tag: "InputDropped", contextWindow: cutAt ?? (count >= SMALLEST_CONTEXT ? count : undefined) },
    detail: `the server read only ${count} tokens of an input of ${text.length} characters`,
  }
}
