/** The ways that a whole batch can fail. One file's failure is a line of the output instead. */
import * as Schema from "effect/Schema"

export class BatchStopped extends Schema.TaggedError<BatchStopped>()("BatchStopped", {
  /** `"model"`: its key, quota or id. `"outage"`: no answer for too long. `"access"`: a worker cannot open the files. */
  reason: Schema.Literals(["model", "outage", "access"]),
  /** The message of the failure that stopped it. */
  problem: Schema.String,
}) {
  override get message(): string {
    const lead = {
      model: "The batch stopped, since no model takes its requests.",
      outage: "The batch stopped, since no model has been answering.",
      access: "This worker stopped: it needs each PDF at the same path as the batch, and its password.",
    }[this.reason]
    return `${lead} ${this.problem} No job is lost: run the same command again to go on, or the batch's with --stored for the results so far.`
  }
}

export class StoreRefused extends Schema.TaggedError<StoreRefused>()("StoreRefused", {
  problem: Schema.String,
  remedy: Schema.String,
}) {
  override get message(): string {
    return `The batch's store cannot be used: ${this.problem}. ${this.remedy}.`
  }
}

export class StoreFailed extends Schema.TaggedError<StoreFailed>()("StoreFailed", { problem: Schema.String }) {
  override get message(): string {
    return `The batch's store failed: ${this.problem}. Check that the database can be reached and written to, then run the same command again.`
  }
}
