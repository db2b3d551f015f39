/** The limits on a reply's length, and how to lift the one that was hit. */
import { type Candidate, type Server, serverOf, type Tokens } from "./model.ts"

/** A reply may take this share of the context, so that a small one leaves most of its room to the pages. */
const REPLY_SHARE = 1 / 4

const LARGER_CONTEXT: Record<Server["kind"], string> = {
  ollama: "raise the model's contextWindow, or use a model with a larger context",
  "llama.cpp": "start llama-server with a larger --ctx-size",
  other: "use a model with a larger context",
}

export const forLargerContext = (candidate: Candidate): string => LARGER_CONTEXT[serverOf(candidate)?.kind ?? "other"]

/** A candidate with another context, and output caps that keep to their share of it. */
export const withContext = (candidate: Candidate, contextWindow: number): Candidate => {
  const { maxOutputTokens, raisedOutputTokens } = candidate
  const most = Math.ceil(contextWindow * REPLY_SHARE)
  return {
    ...candidate,
    contextWindow,
    maxOutputTokens: Math.min(maxOutputTokens, most),
    raisedOutputTokens: raisedOutputTokens && Math.min(raisedOutputTokens, most),
  }
}

const toLiftLimit = (candidate: Candidate, usage: Tokens | undefined): string => {
  const { contextWindow, maxOutputTokens, configured } = candidate
  const { inputTokens = 0, outputTokens = 0 } = usage ?? {}
  if (inputTokens + outputTokens >= contextWindow) return forLargerContext(candidate)
  if (maxOutputTokens === Infinity) return "raise the model's own output cap"
  // The request may have been sent again with a higher cap than the candidate's.
  const cap = Math.max(maxOutputTokens, outputTokens)
  if (cap >= (configured?.maxTokens ?? Infinity)) return "raise the model's maxTokens"
  return cap >= Math.floor(contextWindow * REPLY_SHARE) ? forLargerContext(candidate) : "raise pdf.maxOutputTokens"
}

export const forLongerReply = (candidate: Candidate, usage: Tokens | undefined): string =>
  `ask for less, or ${toLiftLimit(candidate, usage)}`
