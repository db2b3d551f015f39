/** Ollama's own chat API. Unlike its OpenAI-compatible one, it can be told the context, and not to cut the input. */
import { type Message, Ollama } from "ollama/browser"
import { type Ending, messageParts, type Request, serverOf } from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"
import { type Adapter, count, endingEvent, joinTextParts } from "./adapter.ts"
import { grammarSchema } from "./schemas.ts"

const endings: Record<string, Ending> = { stop: "complete", length: "truncated" }

/** Ollama reads `[img]` and `[img-0]` in a prompt as the places of pictures. */
const escapeImageMarks = (text: string): string => text.replace(/\[(?=img(-\d+)?\])/g, "[ ")

/** A message's pictures go before its text, so each picture starts a new message, which keeps it beside its page. */
const messagesOf = (request: Request): Array<Message> => {
  const messages: Array<Message> = []
  for (const part of joinTextParts([{ type: "text", text: request.instructions }, ...messageParts(request)])) {
    if (part.type !== "text") messages.push({ role: "user", content: "", images: [base64(part.bytes)] })
    else messages.push({ role: "user", ...messages.pop(), content: escapeImageMarks(part.text) })
  }
  return messages
}

export const adapter: Adapter = async function* ({ candidate, endpoint, transport, signal }, request) {
  const client = new Ollama({ host: endpoint.baseUrl, fetch: (url, init) => transport.fetch(url, { ...init, signal }) })
  const context = serverOf(candidate)?.contextWindow
  // The package's types lack these. Without them, what does not fit is dropped, before or during the answer.
  const neverCut = { truncate: false, shift: false }
  const chunks = await client.chat({
    model: candidate.model,
    messages: messagesOf(request),
    stream: true,
    options: { num_predict: candidate.maxOutputTokens, ...(context && { num_ctx: context }) },
    ...(request.schema && { format: grammarSchema(request.schema) }),
    ...neverCut,
  })
  for await (const chunk of chunks) {
    const [inputTokens, outputTokens] = [count(chunk.prompt_eval_count), count(chunk.eval_count)]
    yield {
      text: chunk.message?.content,
      ...endingEvent(endings, chunk.done_reason),
      usage: { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0 },
      model: chunk.model,
    }
  }
}
