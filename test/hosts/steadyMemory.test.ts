import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { counting, Progress } from "../../src/domain/Progress.ts"
import { withSteadyMemory } from "../../src/hosts/steadyMemory.ts"

it.live("a long search frees what its closed files held, and its progress is still reported", () =>
  Effect.gen(function* () {
    const closed = new WeakRef(new ArrayBuffer(1000))
    yield* Effect.sleep(1)
    const counts = []
    yield* withSteadyMemory(Effect.flatMap(counting("files", 60), (advance) => advance(50))).pipe(
      Effect.provideService(Progress, (event) => void counts.push(event["done"])),
    )
    expect([closed.deref(), counts]).toEqual([undefined, [0, 50]])
  }),
)
