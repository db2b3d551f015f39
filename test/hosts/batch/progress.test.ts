import { expect, it } from "@effect/vitest"
import { tallyText } from "../../../src/hosts/cli/batchRun.ts"

it("a batch's progress tells the time left from this run's pace, and the cost where it is known", () => {
  const tally = { total: 100_000, done: 40_000, failed: 12, reused: 39_000, costUsd: 631.2 }
  expect(tallyText(tally, { fresh: 1012, ms: 253_000 })).toBe(
    "40,000 done, 12 failed of 100,000; 4h 9m left; $631.20; 39,000 from the store",
  )
  expect(tallyText({ ...tally, listing: true }, { fresh: 1, ms: 1 })).toContain("of 100,000 so far; $")
  expect(tallyText({ total: 3, done: 0, failed: 0, reused: 0, costUsd: undefined }, { fresh: 0, ms: 500 })).toBe(
    "0 done, 0 failed of 3",
  )
})
