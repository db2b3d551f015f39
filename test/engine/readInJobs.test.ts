import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { readInJobs } from "../../src/engine/readInJobs.ts"
import { EngineFailed } from "../../src/index.ts"
import { allPages } from "../../src/pageRanges.ts"

const read = (wanted, ...bad) =>
  readInJobs(wanted, 2, (pages) =>
    pages.some((page) => bad.includes(page))
      ? Effect.fail(new EngineFailed({ pdf: "a.pdf", doing: "reading", problem: "out of memory" }))
      : Effect.succeed(pages.map((page) => ({ page, omissions: [] })) as never),
  )

describe("readInJobs", () => {
  it.effect("loses only the page that brings a worker down, and says why", () =>
    Effect.gen(function* () {
      const pages = yield* read(allPages(20), 9)
      expect(pages.map(({ page }) => page)).toEqual(allPages(20))
      expect(pages.filter(({ omissions }) => omissions.length > 0)).toMatchObject([
        { page: 9, omissions: [expect.stringContaining("out of memory")] },
      ])
    }),
  )

  it.effect("fails when no page, or too many pages, can be read", () =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(read([4], 4)))._tag).toBe("EngineFailed")
      expect((yield* Effect.flip(read(allPages(20), 1, 7, 8, 20)))._tag).toBe("EngineFailed")
    }),
  )
})
