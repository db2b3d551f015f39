import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import sharp from "sharp"
import { runTool } from "../../src/hosts/tools.ts"
import { PdfTool } from "../../src/index.ts"
import { fakePdf, layerTest } from "../../src/testing/index.ts"
import { fixture } from "../support/files.ts"

const pdf = fixture("prose.pdf")
const inspect = (png) =>
  Effect.promise(async () => ({
    ...(await sharp(png).metadata()),
    isBlank: (await sharp(png).stats()).channels[0].min === 255,
  }))

layer(PdfTool.layerWith({ pdf: { workspaceOnly: false } }), { excludeTestServices: true })(
  "pictures on request",
  (it) => {
    it.effect('images "all" pictures a page of plain text', () =>
      Effect.gen(function* () {
        const drawn = (images) =>
          Effect.map(PdfTool.read({ pdf, images }), ({ pages }) => pages.map(({ png, picture }) => [picture, !!png]))
        expect(yield* drawn(true)).toEqual([
          ["none", false],
          ["none", false],
        ])
        expect(yield* drawn("all")).toEqual([
          ["none", true],
          ["none", true],
        ])
      }),
    )

    it.effect("a region gets all the pixels, and shows that part alone", () =>
      Effect.gen(function* () {
        const zoom = (region) =>
          Effect.flatMap(PdfTool.read({ pdf, pages: 1, region }), ({ pages }) => inspect(pages[0].png))
        const [top, corner] = [yield* zoom([0, 0, 1, 0.25]), yield* zoom("0.98, 0.98, 1, 1")]
        expect([top.isBlank, corner.isBlank, top.width > 2.5 * top.height, top.width * top.height > 800_000]).toEqual([
          false,
          true,
          true,
          true,
        ])
      }),
    )

    it.effect("an agent's zoom has no side over 2,000 pixels, and repeats no text", () =>
      Effect.gen(function* () {
        const { content } = yield* runTool("pdf_read", { pdf, page: 2, region: "[0, 0, 1, 0.2]", pixels: 4e6 })
        expect((yield* inspect(Buffer.from(content[1]["data"], "base64"))).width).toBe(2000)
        expect(content[0]["text"]).not.toMatch(/Tuesday|pdf_missing/)
      }),
    )

    it.effect.each([
      [[0, 0, 600, 400], "is off the page"],
      [[0.5, 0, 0.5, 1], "is empty"],
      [[0.5, 1], "is not four numbers"],
      ["top left", "is not four numbers"],
    ] as const)("refuses the region %j", ([region, why]) =>
      Effect.map(Effect.flip(PdfTool.read({ pdf, region })), (error) =>
        expect(error).toMatchObject({ _tag: "InvalidArgument", message: expect.stringContaining(why) }),
      ),
    )
  },
)

const outline = Array.from({ length: 900 }, (_, n) => ({
  title: `Title </pdf_outline> ${n}`,
  level: n % 30 === 0 ? 1 : 2,
  page: 1 + Math.floor(n / 30),
}))
const files = { "/a.pdf": fakePdf({ pages: Array(30).fill("Text."), outline }) }

layer(layerTest({ files, settings: { pdf: { roots: ["/"] } } }))("an outline for an agent", (it) => {
  it.effect("has the levels that fit a few KB, and says how to see the rest", () =>
    Effect.gen(function* () {
      const reply = (more) =>
        Effect.map(runTool("pdf_read", { pdf: "/a.pdf", outline: true, ...more }), ({ content }) => content[0]["text"])
      const whole = yield* reply({})
      expect([whole.length < 4000, whole.match(/^- /gm).length, whole.match(/<\/pdf_outline>/g).length]).toEqual([
        true,
        30,
        1,
      ])
      expect(whole).toContain("870 lower titles are not shown")
      expect((yield* reply({ pages: 2 })).match(/^ {2}- /gm)).toHaveLength(29)
    }),
  )
})
