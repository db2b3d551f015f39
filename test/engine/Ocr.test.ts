import { expect, it, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import sharp from "sharp"
import { toPng } from "../../src/engine/Ocr.ts"
import { findLanguages } from "../../src/engine/ocr/languages.ts"
import { PdfTool } from "../../src/index.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { imageOf, lines, scanOf, SENTENCES } from "./ocr/scans.ts"
import { mapped, pdf, text } from "./pdfium/support.ts"

const PARAGRAPH = SENTENCES.join(" ")

const readBytes = Effect.fnUntraced(function* (bytes, input = {}) {
  const folder = yield* tempFolder({ "a.pdf": bytes })
  return (yield* PdfTool.read({ pdf: join(folder, "a.pdf"), ...input })).pages[0]
})
const readScan = (content, { degrees = 0, input = {}, ...options }: Record<string, never> = {}) =>
  Effect.flatMap(
    Effect.promise(async () => scanOf([await imageOf(content, degrees)], options)),
    (bytes) => readBytes(bytes, input),
  )

it.effect("leaves an image whole when it makes a PNG of it, for a retry or a second OCR", () =>
  Effect.gen(function* () {
    const image = { data: new Uint8Array(64 * 64).fill(200), width: 64, height: 64 }
    expect(yield* toPng(image)).toEqual(yield* toPng(image))
    expect(image.data).toHaveLength(64 * 64)
  }),
)

layer(PdfTool.layerWith({ pdf: { workers: 1 } }), { excludeTestServices: true })("the built-in OCR", (it) => {
  it.effect("reads a scan with its heading, marks it, and still asks for its picture", () =>
    Effect.gen(function* () {
      const { pages } = yield* PdfTool.read({ pdf: fixture("scan.pdf"), pages: "3" })
      expect(pages).toEqual([
        {
          page: 3,
          label: "3",
          ocr: true,
          picture: "required",
          markdown: expect.stringMatching(
            /^# Station log: Wednesday\n\nWind from the north.*\n\nThe barometer fell to 982 millibars/,
          ),
        },
      ])
      expect((yield* PdfTool.read({ pdf: fixture("scan.pdf"), pages: "3", ocr: false })).pages).toEqual([
        { page: 3, label: "3", picture: "required", markdown: "" },
      ])
    }),
  )

  it.effect.each([1.5, 90, 180, 270])("reads a page that is turned by %s degrees, and turns its picture", (degrees) =>
    Effect.gen(function* () {
      const { markdown, png } = yield* readScan(`${lines()} 60 620 40 20 re f`, { degrees, input: { images: true } })
      expect(markdown).toBe(PARAGRAPH)
      // Upright, the black block is at the bottom left.
      const { data } = yield* Effect.promise(() =>
        sharp(png).resize(2, 2, { fit: "fill" }).greyscale().raw().toBuffer({ resolveWithObject: true }),
      )
      expect(data.indexOf(Math.min(...data))).toBe(2)
    }),
  )

  it.effect("reads a ruled table, with white text on its dark header and lone figures", () =>
    Effect.gen(function* () {
      const rows = [
        ["Berth", "Depth", "Cranes"],
        ["North quay", "92.9", "3"],
        ["South quay", "11.5", "0"],
        ["Ferry ramp", "44.3", "7"],
      ]
      const cells = rows.map(
        (row, y) => `${y === 0 ? 1 : 0} g ${row.map((cell, x) => text(cell, 66 + 120 * x, 686 - 20 * y)).join("")}`,
      )
      const grid = rows.flatMap((row, y) => row.map((_, x) => `${60 + 120 * x} ${680 - 20 * y} 120 20 re S `))
      expect((yield* readScan(`0.2 g 60 680 360 20 re f ${cells.join("")} 0.5 w ${grid.join("")}`)).markdown).toBe(
        rows
          .toSpliced(1, 0, ["---", "---", "---"])
          .map((row) => `| ${row.join(" | ")} |`)
          .join("\n"),
      )
    }),
  )

  it.effect("keeps a footnote mark out of the figure that it follows", () =>
    Effect.gen(function* () {
      const marked =
        "BT /F 12 Tf 60 600 Td (The fee was first raised in 2011) Tj /F 8 Tf 4 Ts (24) Tj /F 12 Tf 0 Ts ( by 15% a ton.) Tj ET"
      expect((yield* readScan(lines() + marked)).markdown).toContain("raised in 2011²⁴ by 15% a ton.")
    }),
  )

  it.effect("tells a heavy quotation mark from footnote 66", () =>
    Effect.gen(function* () {
      const small = (size, rise) => `/F ${size} Tf ${rise} Ts (66) Tj /F 24 Tf 0 Ts`
      // Helvetica's quotes are straight, so digits of a quote's size and place stand in for curly ones.
      const content = `BT 60 600 Td ${small(12, 8.5)} (The fee is too high) Tj 0 -60 Td (The fee was raised) Tj ${small(16, 8)} ET`
      const { markdown } = yield* readScan(lines() + content)
      expect(markdown.match(/.{0,6}⁶⁶/g)).toEqual(["raised⁶⁶"])
    }),
  )

  it.effect("reads a footnote mark in brackets, and a subscript", () =>
    Effect.gen(function* () {
      const small = (rise, text) => `/F 8 Tf ${rise} Ts (${text}) Tj /F 12 Tf 0 Ts`
      const marked = `BT /F 12 Tf 60 600 Td (Other dues) Tj ${small(4, "(2)")} ( are set by the ton of CO) Tj ${small(-2.5, 2)} ( emitted.) Tj ET`
      expect((yield* readScan(lines() + marked)).markdown).toContain("Other dues⁽²⁾ are set by the ton of CO₂ emitted.")
    }),
  )

  it.effect("adds nothing before a lone figure, and keeps its points and commas", () =>
    Effect.gen(function* () {
      const figures = ["2,767", "0.279", "2024", "38,564", "1,099", "182,000", "44,294", "7.4", "22,500", "0.48"]
      const column = figures.map((figure, row) => text(figure, 60, 600 - 24 * row, 9))
      const { markdown } = yield* readScan(lines() + column.join(""), { degrees: 0.5 })
      expect(markdown.split(/\s+/).slice(-figures.length)).toEqual(figures)
    }),
  )

  it.effect("reads a page that was scanned from the back", () =>
    Effect.gen(function* () {
      const page = yield* readScan(`-1 0 0 1 600 0 cm ${lines([...SENTENCES, ...SENTENCES, ...SENTENCES])}`)
      expect(page.markdown.replace(/\s+/g, " ")).toBe(Array(3).fill(PARAGRAPH).join(" "))
    }),
  )

  it.effect("reads a scan under a typed stamp, and gives the stamp once", () =>
    Effect.gen(function* () {
      const page = yield* readScan(lines(), { typed: ["Received 14 June 2021"] })
      expect(page).toMatchObject({ ocr: true, markdown: `Received 14 June 2021\n\n${PARAGRAPH}` })
    }),
  )

  it.effect("keeps lines that are web addresses", () =>
    Effect.gen(function* () {
      const addresses = [
        "https://www.example.org/harbour/2017/06/19/north-quay_xq7z",
        "https://example.org/en/berths?id=p171112&k=zvq",
      ]
      expect((yield* readScan(lines(addresses))).markdown.match(/example\.org/g)).toHaveLength(2)
    }),
  )

  it.effect("reads a scan under a long typed notice", () =>
    Effect.gen(function* () {
      const typed = Array(3).fill(
        "This copy was supplied by the county archive for private study, and may not be sold or passed on.",
      )
      expect(yield* readScan(lines(), { typed })).toMatchObject({
        ocr: true,
        markdown: expect.stringContaining(PARAGRAPH),
      })
    }),
  )

  it.effect("reads a large image of text on a typed page, and leaves a drawing alone", () =>
    Effect.gen(function* () {
      const options = { typed: Array(8).fill("The minutes below were copied from the clerk's own ledger."), share: 0.7 }
      const minutes = yield* readScan(lines() + lines(SENTENCES, 60, 600), options)
      expect(minutes).toMatchObject({ ocr: true, picture: "figure", markdown: expect.stringContaining(PARAGRAPH) })
      const drawing = yield* readScan("100 100 m 300 700 l 500 200 l f", options)
      expect([drawing.ocr, drawing.omitted]).toEqual([undefined, undefined])
    }),
  )

  it.effect("reads text whose font garbles it", () =>
    Effect.gen(function* () {
      const shifted = Object.fromEntries(
        "abcdefghijklmnopqrstuvwxyz".split("").map((letter, index) => [letter, String.fromCharCode(0xe000 + index)]),
      )
      const page = yield* readBytes(pdf({ content: lines().replaceAll("/F", "/M"), ...mapped(shifted) }))
      expect([page.markdown, page.ocr, page.omitted]).toEqual([PARAGRAPH, true, undefined])
    }),
  )

  it.effect("keeps a file's own OCR layer", () =>
    Effect.gen(function* () {
      const scan = `q 600 0 0 800 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID z@@z EI Q 3 Tr ${lines()}`
      expect(yield* readBytes(pdf({ content: scan }))).toMatchObject({ markdown: PARAGRAPH, ocr: true })
    }),
  )

  it.effect("drops writing that it cannot read, and names the remedy", () =>
    Effect.gen(function* () {
      // Each letter is mirrored in its place, so that no way of holding the page makes words.
      const page = yield* readScan(
        `-1 0 0 1 600 0 cm ${lines(SENTENCES.map((line) => line.split("").reverse().join("")))}`,
      )
      expect(page).toMatchObject({
        markdown: "",
        picture: "required",
        omitted: [expect.stringContaining("pdf.ocr.languages")],
      })
    }),
  )
})

it.live("names the package for a language that is not installed", () =>
  Effect.gen(function* () {
    const tool = PdfTool.layerWith({ pdf: { ocr: { languages: ["eng", "zul"] } } })
    const { pages } = yield* Effect.provide(PdfTool.read({ pdf: fixture("scan.pdf"), pages: "1" }), tool)
    expect(pages[0].omitted).toEqual([expect.stringContaining("install @tesseract.js-data/zul")])
  }),
)

it.live("takes a language's data from dataDir, and says when that is damaged", () =>
  Effect.gen(function* () {
    const english = readFileSync(Result.getOrThrow(findLanguages(["eng"])).files["eng"])
    const dataDir = yield* tempFolder({ "own.traineddata.gz": english, "bad.traineddata": "nonsense" })
    const read = (language) =>
      Effect.provide(
        PdfTool.read({ pdf: fixture("scan.pdf"), pages: "1" }),
        PdfTool.layerWith({ pdf: { ocr: { languages: [language], dataDir } } }),
      )
    expect((yield* read("own")).pages[0].markdown).toContain("Station log: Monday")
    expect((yield* read("bad")).pages[0].omitted).toEqual([expect.stringContaining("bad.traineddata")])
  }),
)
