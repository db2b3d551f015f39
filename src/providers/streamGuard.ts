/** Checks a response's lines before an SDK parses them, since each SDK skips a line that it cannot read. */
import * as Result from "effect/Result"
import type { Api } from "../domain/model.ts"
import type { Failure } from "../domain/ProviderError.ts"

/** Each is several times what the longest real answer needs. */
const MAX_LINE_LENGTH = 4_000_000
const MAX_STREAM_LENGTH = 128_000_000

export const ENDLESS: Failure = {
  reason: { _tag: "BadReply" },
  detail: "its reply went on past the size of any answer",
}

/** A comment, or a field of a server-sent event other than its data. */
const NOT_DATA = /^(event|id|retry)?:/

const isMalformed = (api: Api, line: string): boolean =>
  api === "ollama"
    ? line.trim() !== "" && Result.isFailure(Result.try((): unknown => JSON.parse(line)))
    : !line.startsWith("data:") && !NOT_DATA.test(line) && line.includes("{")

export const guardStream = (api: Api, onText: () => void, onEndless: () => void): TransformStream<string, string> => {
  let [partial, length, hasName] = ["", 0, false]

  /** Anthropic's SDK also skips an event that has no `event:` line. */
  const isUnnamedContent = (line: string): boolean => {
    if (line.startsWith("event:")) hasName = true
    if (api !== "anthropic-messages" || !line.startsWith("data:")) return false
    const isSkipped = !hasName && line.includes('"content_block_')
    hasName = false
    return isSkipped
  }

  const checked = (text: string): string => {
    const lines = text.split(/(?<=[\r\n])/)
    const bad = lines.findIndex((line) => isMalformed(api, line) || isUnnamedContent(line))
    if (bad >= 0) {
      // Google reports an error in mid-stream as bare JSON.
      const error = /^\{\s*"error":.*/s.exec(lines.slice(bad).join(""))?.[0]
      throw new Error(error ?? "an event of its stream is malformed, so a part of the answer would be missing")
    }
    // Google's SDK skips a whole event unless it starts with its data.
    return api === "google-generative-ai" ? lines.filter((line) => /^(data:|\s*$)/.test(line)).join("") : text
  }

  return new TransformStream({
    transform: (text, output) => {
      onText()
      length += text.length
      if (length > MAX_STREAM_LENGTH || partial.length > MAX_LINE_LENGTH) {
        onEndless()
        throw new Error(ENDLESS.detail)
      }
      const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1
      if (end > 0) output.enqueue(checked(partial + text.slice(0, end)))
      partial = end > 0 ? text.slice(end) : partial + text
    },
    flush: (output) => output.enqueue(checked(partial)),
  })
}
