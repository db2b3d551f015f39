/** Real PDFium and a real SDK, from the file to the wire. */
import { PDFDocument } from "@cantoo/pdf-lib"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import sharp from "sharp"
import { allPages } from "../../src/domain/pageRanges.ts"
import { PdfTool } from "../../src/index.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { modelServer } from "../support/servers.ts"

const FACT = "The spare anchor is stored behind the bakery."

const logbook = async () => {
  const document = await PDFDocument.create()
  for (const number of allPages(600)) {
    const lines = allPages(6).map((line) => `Watch ${line} of day ${number} was calm, and the stores were in order.`)
    document.addPage().drawText([...lines, number === 412 ? FACT : ""].join("\n"), { x: 60, y: 700, size: 11 })
  }
  return document.save()
}

/** Ink in the corners leaves no margin to crop. */
const longScan = async () => {
  const document = await PDFDocument.create()
  const noise = Buffer.from(Array.from({ length: 85 * 110 }, (_, index) => (index * 7919) % 251))
  const image = await document.embedPng(
    await sharp(noise, { raw: { width: 85, height: 110, channels: 1 } })
      .png()
      .toBuffer(),
  )
  for (let count = 0; count < 20; count++) document.addPage([612, 792]).drawImage(image, { width: 612, height: 792 })
  return document.save()
}

const askOf = Effect.fnUntraced(function* (bytes, input, model = "openai/m") {
  const [folder, server] = [yield* tempFolder({ "a.pdf": bytes }), yield* modelServer("Yes.")]
  const own = { baseUrl: server.url, apiKey: "key" }
  const layer = PdfTool.layerWith({ models: { providers: { openai: own, anthropic: own } } })
  const { details } = yield* Effect.provide(PdfTool.ask({ pdf: join(folder, "a.pdf"), model, ...input }), layer)
  return { details, requests: server.requests.map(({ body }) => body.messages.at(-1).content) }
})
const numbersIn = (parts) =>
  parts.flatMap(({ text = "" }) =>
    Array.from(text.matchAll(/<pdf_page .*?number="(\d+)"/g), ([, page]) => Number(page)),
  )
const bytesIn = (data) => Buffer.from(data.split(",").at(-1), "base64")

describe("a long PDF", async () => {
  const book = await logbook()

  it.live("gives the model a fact on page 412 of 600 in one default call", () =>
    Effect.gen(function* () {
      const { requests } = yield* askOf(book, { prompt: "Where are spare anchors kept?" })
      expect(requests).toHaveLength(1)
      expect(numbersIn(requests[0])).toHaveLength(20)
      expect(JSON.stringify(requests[0])).toContain(FACT)
    }),
  )

  it.live('goes whole with scope "all", each page once', () =>
    Effect.gen(function* () {
      const { requests, details } = yield* askOf(book, { scope: "all" })
      expect(requests.flatMap(numbersIn).sort((a, b) => a - b)).toEqual(allPages(600))
      expect(details.text).toBe("Yes.")
    }),
  )

  it.live("keeps every page of a scan legible, and every request within its pixels", () =>
    Effect.gen(function* () {
      const { requests, details } = yield* askOf(yield* Effect.promise(longScan), {})
      const pixelsOf = ({ image_url }) => {
        const png = bytesIn(image_url.url)
        return png.readUInt32BE(16) * png.readUInt32BE(20)
      }
      const pixels = requests.map((parts) => parts.filter(({ image_url }) => image_url).map(pixelsOf))
      expect(pixels.flat()).toHaveLength(20)
      expect(Math.min(...pixels.flat())).toBeGreaterThan(855_000)
      expect(Math.max(...pixels.map((some) => some.reduce((sum, each) => sum + each, 0)))).toBeLessThanOrEqual(
        4_000_000,
      )
      expect(details).toMatchObject({ text: "Yes.", coverage: [{ pictured: "1-20" }] })
    }),
  )
})

describe('mode "native"', () => {
  it.live.each([
    ["anthropic/m", "report.pdf", { pages: "3,150" }, 2],
    ["openai/m", "report.pdf", { pages: "150" }, 1],
    ["anthropic/m", "encrypted.pdf", { password: "open sesame", pages: "1" }, 1],
  ] as const)(
    "sends %j a PDF that opens with no password and has only the pages asked for",
    ([model, name, input, count]) =>
      Effect.gen(function* () {
        const { requests, details } = yield* askOf(readFileSync(fixture(name)), { mode: "native", ...input }, model)
        const { source, file } = requests[0].find((part) => part.source ?? part.file)
        const sent = yield* Effect.promise(() => PDFDocument.load(bytesIn(source?.data ?? file.file_data)))
        expect(sent.getPageCount()).toBe(count)
        expect(details).toMatchObject({ native: true, text: "Yes.", coverage: [{ read: input.pages }] })
      }),
  )
})
