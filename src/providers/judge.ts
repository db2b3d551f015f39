/** Decides whether an exchange is an answer. It is one only if it ended as a success, has text, and all was read. */
import { type Candidate, isLocalServer, messageParts, type Request, serverOf } from "../domain/model.ts"
import { forLargerContext, forLongerReply } from "../domain/outputLimit.ts"
import type { Failure, Reason } from "../domain/ProviderError.ts"
import { isOpenAiUrl, KNOWN_PROVIDERS } from "./catalogue.ts"
import type { Exchange } from "./exchange.ts"

const failureFor = (reason: Reason, detail: string, remedy?: string): Failure => ({
  reason,
  detail,
  remedy: remedy?.replace(/^./, (letter) => letter.toUpperCase()),
})

/** Some servers call an answer complete that stopped at the cap. */
export const isTruncated = ({ ending, usage }: Exchange, { maxOutputTokens }: Candidate): boolean =>
  ending === "truncated" || usage?.outputTokens === maxOutputTokens

/** No server's context is smaller, so a shorter input was not cut, whatever count comes back. */
const SMALLEST_CONTEXT = 2048

/** Each match costs at least about one token: two signs of a script without spaces, a word, or three digits. */
const LEAST_TOKEN =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]]+|\d{1,3}/gv

/**
 * Some servers drop input and say nothing. Where one cannot be asked about itself, as behind a host's `LanguageModel`,
 * the only sign is its count of tokens: too low for the input, or exactly the size of a context.
 */
const droppedInput = (count: number, candidate: Candidate, request: Request): Failure | undefined => {
  const { provider, native, endpoint } = candidate
  if (count === 0 || native !== undefined || (typeof endpoint === "object" && isOpenAiUrl(endpoint.baseUrl))) return
  const parts = messageParts(request)
  const text = [request.instructions, ...parts.map((part) => (part.type === "text" ? part.text : ""))].join("\n")
  const detail = `the server read only ${count} tokens of an input of ${text.length} characters`
  if (!KNOWN_PROVIDERS.has(provider) && parts.some(({ type }) => type === "pdf") && count < text.length / 3) {
    return failureFor({ _tag: "InputDropped" }, `${detail} and a PDF`, 'it takes no PDFs, so use mode "extract"')
  }
  if ((text.match(LEAST_TOKEN)?.length ?? 0) > Math.max(SMALLEST_CONTEXT, count)) {
    return failureFor({ _tag: "InputDropped", contextWindow: count >= SMALLEST_CONTEXT ? count : undefined }, detail)
  }
  const isRound = count >= SMALLEST_CONTEXT && (Number.isInteger(Math.log2(count)) || count === candidate.contextWindow)
  // An old Ollama ignores `truncate: false`.
  const isCut = isLocalServer(candidate) ? count === serverOf(candidate)?.contextWindow : isRound
  return isCut ? failureFor({ _tag: "InputDropped", contextWindow: count }, detail) : undefined
}

/** Says which option of the request may be at fault, or which context was too small. */
const explained = (failure: Failure, candidate: Candidate, { schema }: Request): Failure => {
  const { reason, detail, body = "" } = failure
  if (!candidate.refused?.includes("cache") && /prompt_cache|cache_control/.test(body)) {
    return failureFor({ _tag: "InvalidRequest", option: "cache" }, detail)
  }
  // Servers word the refusal of a schema in too many ways to tell it from that of anything else in the request.
  const mayBeSchema =
    reason._tag === "InvalidRequest" || (reason._tag === "InputRefused" && /INVALID_ARGUMENT|schema/.test(body))
  if (schema && mayBeSchema) return failureFor({ _tag: "InvalidRequest", option: "schema" }, detail)
  const context = serverOf(candidate)?.contextWindow
  if (reason._tag !== "InputRefused" || reason.because !== "size" || context === undefined) return failure
  const remedy = `ask for fewer pages or files, or ${forLargerContext(candidate)}`
  return failureFor({ ...reason, contextWindow: reason.contextWindow ?? context }, detail, remedy)
}

/** Why an exchange cannot be used as an answer. Undefined if it can. */
export const judge = (got: Exchange, candidate: Candidate, request: Request): Failure | undefined => {
  const { failure, refusal, ending, finishReason = ending, text, usage } = got
  if (refusal !== "" || ending === "refused") {
    return failureFor({ _tag: "Refused" }, `it declined to answer (${refusal || finishReason})`)
  }
  if (failure !== undefined) return explained(failure, candidate, request)
  if (ending === "unfinished") return failureFor({ _tag: "Unavailable" }, "its stream closed before the answer ended")
  if (ending !== "complete" && ending !== "truncated") {
    const isSchema = ending === "unenforced" && request.schema !== undefined
    const reason: Reason = isSchema ? { _tag: "InvalidRequest", option: "schema" } : { _tag: "BadReply" }
    return failureFor(reason, `its answer ended with "${finishReason}"`)
  }
  if (text !== "") return droppedInput(usage?.inputTokens ?? 0, candidate, request)
  if (!isTruncated(got, candidate)) return failureFor({ _tag: "BadReply" }, "it returned no text")
  const detail = "it reached its output limit while thinking, and returned no text"
  return failureFor({ _tag: "BadReply", truncated: true }, detail, forLongerReply(candidate, usage))
}
