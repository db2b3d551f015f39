/** Estimates of what a request costs a model's context. Where a server finds one too low, it gets smaller windows. */
import * as Schema from "effect/Schema"
import { type Candidate, nameOf, type Request } from "../domain/model.ts"

/** English prose takes over four bytes a token. Some tokenizers spend a whole one on each digit and mark of a table. */
const BYTES_PER_TOKEN = 3.3
const TABULAR = /[\d|.,]+/g
const PIXELS_PER_TOKEN = 750
/** For a model whose context is not configured. A server with less says so, and then gets smaller windows. */
const ASSUMED_CONTEXT = 128_000
/** For an answer with no cap. */
const ASSUMED_ANSWER = 65_536

export const tokensOf = (text: string): number => {
  const words = text.replace(TABULAR, "")
  return text.length - words.length + Buffer.byteLength(words) / BYTES_PER_TOKEN
}

export const tokensOfPixels = (pixels: number): number => pixels / PIXELS_PER_TOKEN

export const tokensOfRequestText = ({ instructions, documents, prompt }: Request): number =>
  documents.reduce(
    (sum, part) => sum + (part.type === "text" ? tokensOf(part.text) : 0),
    tokensOf(instructions + prompt),
  )

export const contextOf = (candidate: Candidate): number =>
  Number.isFinite(candidate.contextWindow) || candidate.extractive ? candidate.contextWindow : ASSUMED_CONTEXT

/** What is left for the documents beside the answer and these texts. */
export const roomFor = (candidate: Candidate, ...texts: ReadonlyArray<string>): number => {
  const context = contextOf(candidate)
  const answer = Number.isFinite(candidate.maxOutputTokens)
    ? candidate.maxOutputTokens
    : Math.min(ASSUMED_ANSWER, context / 4)
  return context - answer - tokensOf(texts.join("\n"))
}

export class ContextTooSmall extends Schema.TaggedError<ContextTooSmall>()("ContextTooSmall", {
  model: Schema.String,
  contextWindow: Schema.Finite,
}) {
  override get message(): string {
    return `Model ${this.model} has a context of ${this.contextWindow} tokens, too small for the prompt and one page. Shorten the prompt, raise its contextWindow, or use another model.`
  }
}

export const contextTooSmall = (candidate: Candidate): ContextTooSmall =>
  new ContextTooSmall({ model: nameOf(candidate), contextWindow: contextOf(candidate) })
