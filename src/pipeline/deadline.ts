/** The time that one whole call may take. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

export class CallTimedOut extends Schema.TaggedError<CallTimedOut>()("CallTimedOut", { after: Schema.Duration }) {
  override get message(): string {
    return `The PDF call did not finish in ${Duration.format(this.after)}. Ask about fewer pages or files, or raise pdf.callTimeoutSeconds.`
  }
}

/** When the current call must end, in milliseconds on the clock. */
export const Deadline: Context.Reference<number> = Context.Reference<number>("effect-pdf/Deadline", {
  defaultValue: () => Infinity,
})

export const withDeadline =
  (after: Duration.Duration) =>
  <A, E, R>(call: Effect.Effect<A, E, R>): Effect.Effect<A, E | CallTimedOut, R> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      call.pipe(
        Effect.provideService(Deadline, now + Duration.toMillis(after)),
        Effect.timeoutOrElse({ duration: after, orElse: () => Effect.fail(new CallTimedOut({ after })) }),
      ),
    )
