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

export type OutputLimit = "context" | "model" | "maxTokens" | "maxOutputTokens"

export const limitHit = (candidate: Candidate, usage: Tokens | undefined): OutputLimit => {
  const { contextWindow, maxOutputTokens, configured } = candidate
  const { inputTokens = 0, outputTokens = 0 } = usage ?? {}
  if (inputTokens + outputTokens >= contextWindow) return "context"
  if (maxOutputTokens === Infinity) return "model"
  // The request may have been sent again with a higher cap than the candidate's.
  const cap = Math.max(maxOutputTokens, outputTokens)
  if (cap >= (configured?.maxTokens ?? Infinity)) return "maxTokens"
  return cap >= Math.floor(contextWindow * REPLY_SHARE) ? "context" : "maxOutputTokens"
}

export const toLiftLimit = (candidate: Candidate, limit: OutputLimit): string => {
  const remedies: Record<OutputLimit, string> = {
    context: forLargerContext(candidate),
    model: "raise the model's own output cap",
    maxTokens: "raise the model's maxTokens",
    maxOutputTokens: "raise pdf.maxOutputTokens",
  }
  return `ask for less, or ${remedies[limit]}`
}

export const forLongerReply = (candidate: Candidate, usage: Tokens | undefined): string =>
  toLiftLimit(candidate, limitHit(candidate, usage))
