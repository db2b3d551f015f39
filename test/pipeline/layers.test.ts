import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { PdfTool, Settings } from "../../src/index.ts"
import { fakePdf, layerTest } from "../../src/testing/index.ts"
import { fixture } from "../support/files.ts"
import { loopback } from "../support/servers.ts"

const pdf = fixture("prose.pdf")
const byHand = (settings) =>
  PdfTool.layerNoDeps.pipe(
    Layer.provide(PdfTool.layerStages),
    Layer.provide(PdfTool.layerPlatform),
    Layer.provide(Settings.layer(settings)),
  )

describe("a tool inside another's scope", () => {
  it.live.each([PdfTool.layerWith, byHand])("keeps its own policy (%#)", (toolWith) =>
    Effect.gen(function* () {
      const server = yield* loopback((response) => response.end())
      const confined = toolWith({
        agents: { defaults: { workspace: import.meta.dirname } },
        pdf: { workspaceOnly: true },
      })
      const refusalOf = (pdf) =>
        Effect.flip(PdfTool.read({ pdf })).pipe(
          Effect.provide(confined),
          Effect.provide(toolWith({ pdf: { allowedHostnames: ["127.0.0.1"] } })),
        )
      expect((yield* refusalOf(pdf))._tag).toBe("PathNotAllowed")
      expect((yield* refusalOf(server.url))._tag).toBe("AddressBlocked")
      expect(server.requests).toEqual([])
    }),
  )

  it.effect("keeps its stand-ins", () =>
    Effect.gen(function* () {
      expect((yield* PdfTool.read({ pdf })).pages).toMatchObject([{ markdown: "Made up." }])
    }).pipe(
      Effect.provide(layerTest({ files: { [pdf]: fakePdf({ pages: ["Made up."] }) } })),
      Effect.provide(PdfTool.layer),
    ),
  )

  it.effect("is the same tool when it is the same layer", () =>
    Effect.gen(function* () {
      expect(yield* Effect.provide(PdfTool.PdfTool, PdfTool.layer)).toBe(yield* PdfTool.PdfTool)
    }).pipe(Effect.provide(PdfTool.layer)),
  )
})
