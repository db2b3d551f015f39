/** Keeps memory level through a search of many files. It sets flags of the process, so it is for the executable alone. */
import * as Effect from "effect/Effect"
import { Progress } from "../domain/Progress.ts"
import { MANY_FILES } from "../pipeline/search.ts"

const setFlags = (flags: string): void => process.getBuiltinModule("node:v8").setFlagsFromString(flags)

/**
 * V8 doubles each thread's young generation for as long as work goes on, to some 250 MB in all, and lets about 60 MB of
 * closed files wait for a full collection. The flags are set this late because threads start slowly under changed flags.
 */
const levelOff = (): void => {
  setFlags("--semi-space-growth-factor=1 --expose-gc")
  process.getBuiltinModule("node:vm").runInNewContext("globalThis.gc?.()")
}

export const withSteadyMemory = Effect.fnUntraced(function* <A, E, R>(call: Effect.Effect<A, E, R>) {
  const report = yield* Progress
  let files = 0
  return yield* call.pipe(
    Effect.provideService(Progress, (event) => {
      if (event._tag === "Advanced" && event.unit === "files" && (files = event.done) > 0 && files % MANY_FILES === 0)
        levelOff()
      return report(event)
    }),
    Effect.ensuring(Effect.sync(() => files >= MANY_FILES && setFlags("--semi-space-growth-factor=2 --no-expose-gc"))),
  )
})
