/** A reply that does not have the form that was asked for. */
import * as Schema from "effect/Schema"
import { ProviderError } from "../domain/ProviderError.ts"

export class InvalidReply extends Schema.TaggedError<InvalidReply>()("InvalidReply", {
  model: Schema.String,
  problem: Schema.String,
  truncated: Schema.Boolean,
  /** How to lift the limit that cut it short. */
  remedy: Schema.optional(Schema.String),
  usage: ProviderError.fields.usage,
}) {
  /** Asking again would meet the same limit. */
  get isRetryable(): boolean {
    return !this.truncated
  }

  with(changes: Partial<Pick<InvalidReply, "remedy" | "usage">>): InvalidReply {
    const { model, problem, truncated, remedy, usage } = this
    return new InvalidReply({ model, problem, truncated, remedy, usage, ...changes })
  }

  override get message(): string {
    const remedy = this.truncated
      ? `It was cut short: ${this.remedy ?? "ask for less"}`
      : "Make optional what the PDF may lack, or use another model"
    return `The reply of ${this.model} does not fit the schema (${this.problem}). ${remedy}.`
  }
}
