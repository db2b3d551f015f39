import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import { readFileSync } from "node:fs"
import {
  AddressBlocked,
  AddressGuard,
  Extract,
  Fallback,
  Models,
  PathNotAllowed,
  PdfTool,
  Policy,
  Render,
  RetrySchedule,
  Settings,
  Source,
} from "../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../src/testing/index.ts"
import { ownModels } from "../support/calls.ts"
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

const denyAll = Layer.succeed(Policy.Policy, {
  admit: ({ pdf }) => Effect.fail(new PathNotAllowed({ pdf, roots: [] })),
})
const oneFile = Layer.succeed(Source.Source, { read: () => Effect.succeed(readFileSync(pdf)) })
const failureOf = (layer) => Effect.flip(Effect.provide(PdfTool.read({ pdf }), layer))

describe("layerWith", () => {
  it.live("swaps a platform service and wraps a stage in one step", () =>
    Effect.gen(function* () {
      const shouting = Layer.effect(
        Extract.Extract,
        Extract.Extract.useSync((builtIn) => ({
          pages: (pdf, numbers) =>
            Effect.map(builtIn.pages(pdf, numbers), (pages) =>
              pages.map((page) => ({ ...page, markdown: page.markdown.toUpperCase() })),
            ),
        })),
      )
      const tool = PdfTool.layerWith({}, { stages: shouting, platform: oneFile })
      const { pages } = yield* Effect.provide(PdfTool.read({ pdf: "/no/such.pdf" }), tool)
      expect(pages.map(({ markdown }) => markdown).join()).toContain("EVERY TUESDAY")
    }),
  )

  it.effect("honours a policy of the user's own", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(PdfTool.layerWith({}, { stages: denyAll })))._tag).toBe("PathNotAllowed")
    }),
  )

  it.effect("honours a policy that is merged with the tool", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(Layer.merge(PdfTool.layer, denyAll)))._tag).toBe("PathNotAllowed")
    }),
  )

  it.live.each([Layer.empty, Source.layerScheme("memo", () => Effect.die("unused"))])(
    "asks an address guard of the user's own about each redirect (%#)",
    (other) =>
      Effect.gen(function* () {
        const target = yield* loopback((response) => response.end(readFileSync(pdf)))
        const start = yield* loopback((response) => response.writeHead(302, { location: target.url }).end())
        const guard = Layer.effect(
          AddressGuard.AddressGuard,
          AddressGuard.AddressGuard.useSync((builtIn) => ({
            approve: (url) =>
              url.port === new URL(start.url).port
                ? builtIn.approve(url)
                : Effect.fail(new AddressBlocked({ pdf: url.href, host: url.host, because: "listed" })),
          })),
        )
        const settings = { pdf: { allowedHostnames: ["127.0.0.1"] } }
        const tool = PdfTool.layerWith(settings, { platform: Layer.merge(guard, other) })
        const error = yield* Effect.flip(Effect.provide(PdfTool.read({ pdf: start.url }), tool))
        expect([error._tag, target.requests]).toEqual(["AddressBlocked", []])
      }),
  )

  it.effect.each([
    [Layer.provide(PdfTool.layer, denyAll), /Policy.*layerWith\(settings, \{ stages, platform \}\)/],
    [Layer.provide(PdfTool.layerWith({}), oneFile), /Source.*layerWith\(settings, \{ stages, platform \}\)/],
    [Layer.provide(PdfTool.layer, Settings.layer({ pdf: { workspaceOnly: true } })), /Settings.*layerWith\(settings\)/],
    [PdfTool.layerWith({}, { platform: denyAll }), /Policy.*as stages/],
    [PdfTool.layerWith({}, { stages: oneFile }), /Source.*as platform/],
  ])("fails at start-up for a layer that it would ignore (%#)", ([layer, advice]) =>
    Effect.gen(function* () {
      expect(yield* failureOf(layer)).toMatchObject({ _tag: "InvalidSettings", message: expect.stringMatching(advice) })
    }),
  )
})

describe("a layer beside the finished tool", () => {
  const saying = (markdown) =>
    Layer.succeed(Extract.Extract, {
      pages: ({ document }, numbers) =>
        Effect.map(document.read(numbers), (pages) => pages.map((page) => ({ ...page, markdown }))),
    })
  const tool = layerTest({ files: { [pdf]: fakePdf({ pages: ["Own."] }) } })
  const firstPage = Effect.map(PdfTool.read({ pdf }), ({ pages }) => pages[0].markdown)

  it.effect("is used if it is a stage, whether merged or provided around the call", () =>
    Effect.gen(function* () {
      expect(yield* Effect.provide(firstPage, Layer.merge(tool, saying("Merged.")))).toBe("Merged.")
      expect(yield* firstPage.pipe(Effect.provide(saying("Around.")), Effect.provide(tool))).toBe("Around.")
      const none = Layer.succeed(Models.Models, { plan: () => Effect.succeed({ chain: [], passedOver: [] }) })
      expect((yield* Effect.provide(PdfTool.definition, Layer.merge(tool, none)))._tag).toBe("None")
    }),
  )

  it.live("does not displace the tool's own if it is built in", () =>
    Effect.gen(function* () {
      const exposed = PdfTool.layerNoDeps.pipe(
        Layer.provide(saying("Swapped.")),
        Layer.provideMerge(PdfTool.layerStages),
        Layer.provide(oneFile),
        Layer.provideMerge(PdfTool.layerPlatform),
        Layer.provideMerge(Settings.layer()),
      )
      expect(yield* Effect.provide(firstPage, exposed)).toBe("Swapped.")
    }),
  )

  it.effect("does not pass from one tool's call into another tool that a stage calls", () =>
    Effect.gen(function* () {
      const inner = yield* Layer.build(tool)
      const stages = Layer.succeed(Extract.Extract, {
        pages: ({ document }, numbers) =>
          Effect.zipWith(document.read(numbers), Effect.provide(firstPage, inner), ([page], markdown) => [
            { ...page, markdown },
          ]),
      })
      const outer = layerTest({ files: { [pdf]: fakePdf({ pages: ["Outer."] }) }, stages })
      expect(yield* Effect.provide(firstPage, outer)).toBe("Own.")
    }),
  )

  it.live("stays with the tool that was built on it, though the program can see it", () =>
    Effect.gen(function* () {
      const exposed = PdfTool.layerNoDeps.pipe(
        Layer.provideMerge(saying("Swapped.")),
        Layer.provideMerge(PdfTool.layerStages),
        Layer.provideMerge(oneFile),
        Layer.provideMerge(PdfTool.layerPlatform),
        Layer.provideMerge(Settings.layer()),
      )
      const calls = Effect.all([firstPage, Effect.provide(firstPage, tool), Effect.provide(firstPage, PdfTool.layer)])
      const real = yield* Effect.provide(firstPage, PdfTool.layer)
      expect(yield* Effect.provide(calls, exposed)).toEqual(["Swapped.", "Own.", real])
    }),
  )

  it.effect("is refused by a finished layer, though another tool is open on it", () =>
    Effect.gen(function* () {
      const stages = saying("Shared.")
      yield* Layer.build(layerTest({ stages }))
      expect((yield* Effect.flip(Layer.build(Layer.provide(PdfTool.layer, stages))))._tag).toBe("InvalidSettings")
    }),
  )

  it.live("does not keep a stage from building a tool of its own", () =>
    Effect.gen(function* () {
      const real = Effect.provide(firstPage, PdfTool.layer)
      const stages = Layer.succeed(Extract.Extract, {
        pages: ({ document }, numbers) =>
          Effect.zipWith(document.read(numbers), real, ([page], markdown) => [{ ...page, markdown }]),
      })
      const outer = layerTest({ files: { [pdf]: fakePdf({ pages: ["Outer."] }) }, stages })
      expect(yield* Effect.provide(firstPage, outer)).toBe(yield* real)
    }),
  )

  it.effect("stops the call, and names the right form, if it is a platform service", () =>
    Effect.gen(function* () {
      const defect = yield* Effect.catchDefect(Effect.provide(firstPage, Layer.merge(tool, oneFile)), Effect.succeed)
      expect(defect.message).toMatch(/Source.*layerWith\(settings, \{ stages, platform \}\)/)
    }),
  )
})

describe("a seam", () => {
  const files = { "/a.pdf": fakePdf({ pages: [{ markdown: "A chart.", picture: "figure" }] }) }
  const ask = (options) => Effect.provide(PdfTool.ask({ pdf: "/a.pdf" }), layerTest({ files, ...options }))
  const flaky = () => scriptedProvider(...Array(4).fill({ _tag: "Unavailable" }), "Yes.")
  const patient = Layer.succeed(RetrySchedule, Schedule.recurs(4))

  it.effect("RetrySchedule is replaced for a tool, or around a call", () =>
    Effect.gen(function* () {
      expect((yield* ask({ provider: flaky(), stages: patient })).details.usage.requests).toBe(5)
      const call = Effect.provide(PdfTool.ask({ pdf: "/a.pdf" }), patient)
      expect((yield* Effect.provide(call, layerTest({ files, provider: flaky() }))).details.attempts).toHaveLength(4)
    }),
  )

  it.effect("RetrySchedule retries no failure that cannot pass", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(ask({ provider: scriptedProvider({ _tag: "BadCredentials" }), stages: patient }))
      expect(error.reason._tag).toBe("BadCredentials")
    }),
  )

  it.effect("Fallback can be wrapped", () =>
    Effect.gen(function* () {
      const stages = Layer.effect(
        Fallback.Fallback,
        Fallback.Fallback.useSync((builtIn) => ({
          firstAnswer: (chain, options, run) => builtIn.firstAnswer(chain.toReversed(), options, run),
        })),
      )
      const { details } = yield* ask({
        provider: scriptedProvider("Yes."),
        stages,
        settings: ownModels({ id: "a" }, { id: "b" }),
      })
      expect(details.model).toBe("own/b")
    }),
  )

  it.effect("a Render wrapper that copies pages keeps its pictures", () =>
    Effect.gen(function* () {
      const copy = ({ pdf, pages }) => ({ pdf: { ...pdf }, pages: pages.map((page) => ({ ...page })) })
      const stages = Layer.effect(
        Render.Render,
        Render.Render.useSync((builtIn) => ({
          ...builtIn,
          withinBudget: (selections) => builtIn.withinBudget(selections.map(copy)),
        })),
      )
      expect((yield* ask({ provider: scriptedProvider("Yes."), stages })).details.coverage[0].pictured).toBe("1")
    }),
  )

  it.effect("layerTest, given a real PDF, points to fakePdf", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(layerTest({ files: { [pdf]: readFileSync(pdf) } }))).message).toContain("with fakePdf")
    }),
  )
})
