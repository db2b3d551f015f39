/** A call as a stream of events. */
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type { TextSink } from "../domain/model.ts"
import { Progress, type ProgressEvent } from "../domain/Progress.ts"
import type { AskResult } from "../domain/results.ts"

export type StreamEvent =
  | ProgressEvent
  /** More of the answer. All since the last `Restarted`, joined, is the result's text. */
  | { readonly _tag: "Text"; readonly text: string }
  /** The text so far came from an attempt that failed, or that ended by asking for more pages: discard it. */
  | { readonly _tag: "Restarted" }
  | { readonly _tag: "Result"; readonly result: AskResult }

export const streamOf = <E>(ask: (onText: TextSink) => Effect.Effect<AskResult, E>): Stream.Stream<StreamEvent, E> =>
  Stream.callback<StreamEvent, E>((queue) =>
    Effect.gen(function* () {
      const listener = yield* Progress
      const emit = (event: StreamEvent): Effect.Effect<void> => Effect.asVoid(Queue.offer(queue, event))
      let written = ""

      const write = Effect.fnUntraced(function* (text: string) {
        written += text
        if (text !== "") yield* emit({ _tag: "Text", text })
      })
      const restart = Effect.fnUntraced(function* () {
        if (written !== "") yield* emit({ _tag: "Restarted" })
        written = ""
      })
      const relay = Effect.fnUntraced(function* (event: ProgressEvent) {
        yield* listener(event) ?? Effect.void
        yield* emit(event)
        if (event._tag === "AttemptFailed" || event._tag === "Asking") yield* restart()
      })

      const result = yield* Effect.provideService(ask(write), Progress, relay)
      // The closing line comes now, and so does all the text of a provider that does not stream.
      if (!result.details.text.startsWith(written)) yield* restart()
      yield* write(result.details.text.slice(written.length))
      yield* emit({ _tag: "Result", result })
    }).pipe(Queue.into(queue)),
  )
