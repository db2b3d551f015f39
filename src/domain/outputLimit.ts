/** Which limit cut a reply short, and how to lift it. */
import type { Candidate, Tokens } from "./model.ts"

/** A reply may take this share of the context, so that a small one leaves most of its room to the pages. */
export const REPLY_SHARE = 1 / 4

export const forLargerContext = (_candidate: Candidate): string => "use a model with a larger context"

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
