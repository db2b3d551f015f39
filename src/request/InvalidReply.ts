/** A reply that does not have the form that was asked for. */
import * as Schema from "effect/Schema"
import { ProviderError } from "../domain/ProviderError.ts"

export class InvalidReply extends Schema.TaggedError<InvalidReply>()("InvalidReply", {
  model: Schema.String,
  problem: Schema.String,
  truncated: Schema.Boolean,
  usage: ProviderError.fields.usage,
}) {
  /** Asking again would meet the same limit. */
  get isRetryable(): boolean {
    return !this.truncated
  }

  override get message(): string {
    const remedy = this.truncated
      ? "It was cut short: ask for less, or give the model a higher output cap and context"
      : "Make optional what the PDF may lack, or use another model"
    return `The reply of ${this.model} does not fit the schema (${this.problem}). ${remedy}.`
  }
}
