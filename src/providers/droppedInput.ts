/** Tells from a server's token count that it cut the input and answered from the rest, as Ollama does in silence. */
import type { Failure } from "./classify.ts"
import { messageParts, type Request } from "../domain/model.ts"

/** No server's context is smaller, so a shorter input was not cut, whatever count comes back. */
const SMALLEST_CONTEXT = 2048

/** About a token each at the very least: two signs of a script without spaces, a word, or three digits. */
const PIECE = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]]+|\d{1,3}/gv

export const leastTokens = (text: string): number => text.match(PIECE)?.length ?? 0

/** A token for each digit and mark, as in a table of figures, and one for every two and a half bytes of the rest. */
export const mostTokens = (text: string): number => {
  const words = text.replace(/[^\p{L}\p{M} ]/gu, "")
  return text.length - words.length + Buffer.byteLength(words) / 2.5
}

const MOST_PICTURE_TOKENS = 4000

/** Ollama's versions cut a prompt to the whole context, to one token less, or to half and the few that it always keeps. */
const contextsCutTo = (count: number): ReadonlyArray<number> => [2 * (count - 2), 2 * (count - 3), count, count + 1]

/** `configured` is the context that the settings give the model. */
export const droppedInput = (request: Request, count: number, configured: number): Failure | undefined => {
  if (count === 0) return undefined
  const parts = messageParts(request)
  const text = [request.instructions, ...parts.map((part) => (part.type === "text" ? part.text : ""))].join("\n")
  const pictures = parts.filter(({ type }) => type === "image").length
  const couldOverflow = (size: number): boolean => mostTokens(text) + pictures * MOST_PICTURE_TOKENS > size
  const isLikely = (size: number): boolean => size === configured || Number.isInteger(Math.log2(size))
  const cutAt = contextsCutTo(count).find((size) => size >= SMALLEST_CONTEXT && isLikely(size) && couldOverflow(size))
  if (cutAt === undefined && leastTokens(text) <= Math.max(SMALLEST_CONTEXT, count)) return undefined
  return {
    // Failing its size, the context holds at least what was read.
    reason: { _tag: "InputDropped", contextWindow: cutAt ?? (count >= SMALLEST_CONTEXT ? count : undefined) },
    detail: `the server read only ${count} tokens of an input of ${text.length} characters`,
  }
}
