import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { PdfTool, Workspace } from "../../src/index.ts"
import { fakePdf, layerTest } from "../../src/testing/index.ts"

const files = {
  "/agents/red/a.pdf": fakePdf({ pages: ["Red."] }),
  "/agents/blue/a.pdf": fakePdf({ pages: ["Blue."] }),
  "/agents/a.pdf": fakePdf({ pages: ["No one's."] }),
  "common.pdf": fakePdf({ pages: ["Common."] }),
}
const settings = { agents: { defaults: { workspace: "/agents" } }, pdf: { workspaceOnly: true } }

const readAs = (workspace, pdf) =>
  PdfTool.read({ pdf }).pipe(
    Effect.match({ onSuccess: ({ pages }) => pages[0].markdown, onFailure: (error) => error._tag }),
    Effect.provideService(Workspace, workspace),
  )

describe("Workspace", () => {
  it.effect("keeps agents that call at once each in its own folder", () =>
    Effect.gen(function* () {
      const calls = [
        ["/agents/red", "a.pdf", "Red."],
        ["blue", "a.pdf", "Blue."],
        [undefined, "a.pdf", "No one's."],
        ["/agents/red", "../blue/a.pdf", "PathNotAllowed"],
        ["blue", "/agents/a.pdf", "PathNotAllowed"],
        ["blue", "common.pdf", "Common."],
      ]
      const outcomes = yield* Effect.forEach(calls, ([workspace, pdf]) => readAs(workspace, pdf), {
        concurrency: "unbounded",
      })
      expect(outcomes).toEqual(calls.map(([, , outcome]) => outcome))
    }).pipe(Effect.provide(layerTest({ files, settings }))),
  )
})
