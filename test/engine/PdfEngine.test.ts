import { expect, it, layer } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import sharp from "sharp"
import { PdfTool } from "../../src/index.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { pdf, text } from "./pdfium/support.ts"

const read = (name, options = {}) => PdfTool.read({ pdf: fixture(name), ...options })
const pngInfo = (png) => Effect.promise(() => sharp(png).metadata())

layer(PdfTool.layerWith({ pdf: { workers: 2 } }))("read, with PDFium in worker threads", (it) => {
  it.effect("gives every page in order, with the title, outline and labels", () =>
    Effect.gen(function* () {
      const { pageCount, title, outline, pages } = yield* read("report.pdf")
      expect(pages.map(({ page }) => page)).toEqual(Array.from({ length: 160 }, (_, index) => index + 1))
      expect([pageCount, title !== "", outline.length > 1, pages[0].label, pages[4].label]).toEqual([
        160,
        true,
        true,
        "i",
        "1",
      ])
      expect(pages.filter(({ markdown }) => markdown.includes("4.2 million euros")).map(({ page }) => page)).toEqual([
        150,
      ])
    }),
  )

  it.effect("pictures the pages that need it, in grey unless they have colour", () =>
    Effect.gen(function* () {
      const { pages } = yield* read("mixed.pdf", { images: true })
      expect(pages.map(({ picture, png }) => [picture, png !== undefined])).toEqual([
        ["none", false],
        ["required", true],
        ["figure", true],
        ["none", false],
        ["figure", true],
      ])
      const [scan, chart] = [yield* pngInfo(pages[1].png), yield* pngInfo(pages[2].png)]
      expect([scan.format, scan.channels, chart.channels]).toEqual(["png", 1, 3])
      expect(chart.width * chart.height).toBeGreaterThan(700_000)
      expect(chart.width * chart.height).toBeLessThanOrEqual(860_000)
    }),
  )

  it.effect("draws at the size asked for, and only when asked", () =>
    Effect.gen(function* () {
      const { width, height } = yield* pngInfo(
        (yield* read("scan.pdf", { pages: "1", images: true, pixels: 50_000 })).pages[0].png,
      )
      expect(width * height).toBeLessThanOrEqual(50_000)
      expect((yield* read("scan.pdf", { pages: "1" })).pages[0]).not.toHaveProperty("png")
    }),
  )

  it.effect("leaves hidden text out, and says so", () =>
    Effect.gen(function* () {
      const [{ markdown, omitted }] = (yield* read("hidden.pdf")).pages
      expect(markdown).not.toContain("concealed")
      expect(omitted).toEqual([expect.stringContaining("hidden text")])
    }),
  )

  it.effect("opens an encrypted file only with its password, every time", () =>
    Effect.gen(function* () {
      expect((yield* read("encrypted.pdf", { password: "open sesame" })).pages[0].markdown).toContain("The vault code")
      expect(yield* Effect.flip(read("encrypted.pdf"))).toMatchObject({ _tag: "PasswordRequired", wrong: false })
      expect(yield* Effect.flip(read("encrypted.pdf", { password: "guess" }))).toMatchObject({
        _tag: "PasswordRequired",
        wrong: true,
      })
    }),
  )

  it.effect("never passes a cut-off file as whole", () =>
    Effect.gen(function* () {
      const whole = readFileSync(fixture("prose.pdf"))
      const folder = yield* tempFolder({ "head.pdf": whole.subarray(0, 200), "most.pdf": whole.subarray(0, -7) })
      expect((yield* Effect.flip(PdfTool.read({ pdf: join(folder, "head.pdf") }))).message).toContain("cut off")
      expect((yield* PdfTool.read({ pdf: join(folder, "most.pdf") })).omitted).toEqual([
        expect.stringContaining("cut off"),
      ])
    }),
  )

  it.effect("says when the outline is cut, also from the cache", () =>
    Effect.gen(function* () {
      const entry = (next) => `<< /Title (${"x".repeat(1_500_000)}) ${next} >>`
      const objects = { one: entry("/Next @two"), two: entry("") }
      const folder = yield* tempFolder({ "a.pdf": pdf({ catalog: "/Outlines << /First @one >>", objects }) })
      for (const _ of ["fresh", "cached"]) {
        const { omitted } = yield* PdfTool.read({ pdf: join(folder, "a.pdf") })
        expect(omitted).toEqual(["its outline is over a limit, so entries after the first 1 were left out"])
      }
    }),
  )

  it.effect("loses only the bad page, also when the good ones are cached", () =>
    Effect.gen(function* () {
      const pages = "<< /Kids [@page @bad] /Count 2 >>"
      const objects = { pages, bad: "<< /Type /Page /MediaBox [0 0 600 2000000] >>" }
      const file = join(yield* tempFolder({ "a.pdf": pdf({ content: text("Good"), objects }) }), "a.pdf")
      const first = yield* PdfTool.read({ pdf: file })
      expect(first.pages).toMatchObject([{ markdown: "Good" }, { omitted: [expect.stringContaining("points long")] }])
      expect(yield* PdfTool.read({ pdf: file })).toEqual(first)
      expect((yield* Effect.flip(PdfTool.read({ pdf: file, pages: "2" })))._tag).toBe("EngineFailed")
    }),
  )

  it.effect("keeps concurrent calls apart", () =>
    Effect.gen(function* () {
      const names = ["prose.pdf", "tables.pdf", "form.pdf", "mixed.pdf", "prose.pdf"]
      expect(yield* Effect.forEach(names, (name) => read(name), { concurrency: "unbounded" })).toEqual(
        yield* Effect.forEach(names, (name) => read(name)),
      )
    }),
  )
})

it.effect("a worker that does not start is not blamed on the file", () =>
  Effect.gen(function* () {
    const { message } = yield* Effect.flip(read("prose.pdf"))
    expect(message).toMatch(/did not start.*missing\.js.*set EFFECT_PDF_WORKER to its dist\/engine\/worker\.js\.$/s)
  }).pipe(
    Effect.provide(PdfTool.layerWith({})),
    Effect.provideService(
      ConfigProvider.ConfigProvider,
      ConfigProvider.fromUnknown({ EFFECT_PDF_WORKER: "./missing.js" }),
    ),
  ),
)
