import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { EngineFailed, Extract } from "../../src/index.ts"
import { loaded } from "../support/stages.ts"

const extract = (pdf, pages) => Extract.Extract.use((stage) => stage.pages(pdf, pages))

layer(Extract.layer)("Extract", (it) => {
  it.effect("gives the pages asked for, in that order", () =>
    Effect.gen(function* () {
      const pages = yield* extract(yield* loaded({ pages: ["one", "two", "three"] }), [3, 1])
      expect(pages.map(({ markdown }) => markdown)).toEqual(["three", "one"])
    }),
  )

  it.effect("fails, rather than give fewer pages, when the engine does", () =>
    Effect.gen(function* () {
      const failure = new EngineFailed({ pdf: "a.pdf", doing: "reading page 1 of", problem: "out of memory" })
      const pdf = yield* loaded({ pages: ["one"] }, { document: { read: () => Effect.fail(failure) } })
      expect((yield* Effect.flip(extract(pdf, [1]))).message).toContain("while reading page 1 of a.pdf: out of memory")
    }),
  )
})
