/** Why a model gave no answer. */
import * as Duration from "effect/Duration"
import * as Schema from "effect/Schema"
import { Tokens } from "./usage.ts"

const waits = { retryAfter: Schema.optional(Schema.Duration) }

/** The tokens that the server's context holds, where its answer tells. */
const holds = { contextWindow: Schema.optional(Schema.Finite) }

export const Reason = Schema.TaggedUnion({
  RateLimited: waits,
  /** Overloaded, unreachable, or it broke off. */
  Unavailable: waits,
  TimedOut: {},
  QuotaExhausted: {},
  BadCredentials: {},
  /** A 403 that does not blame the key, as when a firewall blocks one request. */
  Forbidden: {},
  /** The documents were too large for it, or unreadable to it. */
  InputRefused: { ...holds, because: Schema.optional(Schema.Literals(["size", "media"])) },
  PicturesRefused: {},
  /** The server cut the documents to fit its context, and answered from what was left. */
  InputDropped: holds,
  /** `option` may be what the server refused, so the request is worth sending without it. */
  InvalidRequest: { option: Schema.optional(Schema.Literals(["cache", "schema"])) },
  /** The model or a filter declined. */
  Refused: {},
  /** Blank, or with an unexpected finish reason. `truncated`: it reached the output cap before it wrote any text. */
  BadReply: { truncated: Schema.optional(Schema.Boolean) },
})
export type Reason = typeof Reason.Type

const remedies: Record<Reason["_tag"], string> = {
  RateLimited: "Wait and try again, or add a fallback model",
  Unavailable: "Check that the server is up and its baseUrl is right, or try again later",
  TimedOut: "Ask for fewer pages, or raise that setting",
  QuotaExhausted: "Add credit to the account, or use another model",
  BadCredentials: "Check the provider's API key and the account's access",
  Forbidden: "Check that the account may use this model, and that no proxy or firewall refuses this content",
  InputRefused: "Ask for fewer pages or files, or set the model's contextWindow",
  PicturesRefused: "Ask for one page at a time, or use another vision model",
  InputDropped: "Raise the server's context length, and set the model's contextWindow to match",
  InvalidRequest: "Check the model id and the provider's api and baseUrl",
  Refused: "Reword the prompt, or use another model",
  BadReply: "Try again, or use another model",
}

/** Why one request failed, before its model is named and its secrets are taken out. */
export interface Failure {
  readonly reason: Reason
  readonly detail: string
  readonly remedy?: string | undefined
  /** All the server's own words, which may name the field at fault. */
  readonly body?: string
}

/** It keeps no SDK error as its cause, because those can hold a key. */
export class ProviderError extends Schema.TaggedError<ProviderError>()("ProviderError", {
  /** `provider/model` */
  model: Schema.String,
  reason: Reason,
  detail: Schema.String,
  /** What to do next, where the reason's usual advice would not help. */
  remedy: Schema.optional(Schema.String),
  /** What the failed request was billed, where the server counted it. On the error that ends a call, all its requests. */
  usage: Schema.optional(Tokens),
}) {
  get isRetryable(): boolean {
    return this.reason._tag === "RateLimited" || this.reason._tag === "Unavailable"
  }

  /** How long the server asked us to wait. */
  get retryAfter(): Duration.Duration {
    return ("retryAfter" in this.reason && this.reason.retryAfter) || Duration.zero
  }

  with(changes: Partial<Pick<ProviderError, "reason" | "detail" | "usage">>): ProviderError {
    const { model, reason, detail, remedy, usage } = this
    return new ProviderError({ model, reason, detail, remedy, usage, ...changes })
  }

  override get message(): string {
    return `PDF model failed (${this.model}): ${this.detail.replace(/\.$/, "")}. ${this.remedy ?? remedies[this.reason._tag]}.`
  }
}
