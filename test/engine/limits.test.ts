import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Random from "effect/Random"
import * as Redacted from "effect/Redacted"
import { readFileSync } from "node:fs"
import { constants, deflateRawSync } from "node:zlib"
import { describeOmission } from "../../src/domain/omission.ts"
import { allPages } from "../../src/domain/pageRanges.ts"
import { PdfEngine, Settings } from "../../src/index.ts"
import { fixture } from "../support/files.ts"
import { pdf, stream, text } from "./pdfium/support.ts"

/** A stream that unpacks to so many million spaces. */
const bomb = (megabytes) => {
  const million = deflateRawSync(Buffer.alloc(1e6, " "), { finishFlush: constants.Z_FULL_FLUSH }).toString("hex")
  return stream(`789c${million.repeat(megabytes)}`, "/Filter [/ASCIIHexDecode /FlateDecode]")
}

const open = (bytes) =>
  PdfEngine.PdfEngine.use(({ open }) => open({ pdf: "a.pdf", bytes, password: Redacted.make("open sesame") }))

/** The page under test, and then a good one. */
const readBoth = ({ objects, ...rest }) => {
  const good = "<< /Type /Page /MediaBox [0 0 600 800] /Contents @words >>"
  const pages = "<< /Type /Pages /Kids [@page @good] /Count 2 >>"
  const bytes = pdf({ ...rest, objects: { pages, good, words: stream(text("Good")), ...objects } })
  return Effect.flatMap(open(bytes), ({ read }) => read([1, 2]))
}

const files = (count) =>
  `/Names << /EmbeddedFiles << /Names [${"(a) << /F (a.pdf) /EF << /F @file >> >> ".repeat(count)}] >> >>`

const chain = (count, link, title) => ({
  catalog: "/Outlines << /First @n1 >>",
  objects: Object.fromEntries(
    allPages(count).map((n) => [`n${n}`, `<< /Title (${title}) ${n < count ? `/${link} @n${n + 1}` : ""} >>`]),
  ),
})

const engine = Layer.provide(PdfEngine.layer, Settings.layer({ pdf: { workers: 1, cacheMb: 0 } }))

layer(engine)("the engine, on files past its limits", (it) => {
  it.effect.each([
    ["it needs more than 768 MB of memory", { objects: { content: bomb(900) } }],
    ["it is over 1000000 points long", { page: "/MediaBox [0 0 600 2000000]" }],
    [
      "the XFA form's data cannot be read",
      {
        catalog: "/AcroForm << /Fields [] /XFA [(datasets) @xml] >>",
        objects: { xml: stream(`<datasets>${"<a/>".repeat(500_000)}</datasets>`) },
      },
    ],
    ["and 2990 more)", { catalog: files(3000), objects: { file: stream("x") } }],
    [
      "and 290 more of its files are not read",
      { catalog: `/Collection << >> ${files(300)}`, objects: { file: bomb(201) } },
    ],
  ])("says that %s, and reads the next page", ([omission, source]) =>
    Effect.gen(function* () {
      const [bad, good] = yield* readBoth(source)
      expect(describeOmission(bad.omissions.at(-1))).toContain(omission)
      expect(good.markdown).toBe("Good")
    }),
  )

  it.effect("refuses a file of too many pages", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(open(pdf({ objects: { pages: "<< /Kids [@page] /Count 100001 >>" } })))
      expect(error.message).toBe("a.pdf has more than the limit of 100000 pages. Split it into smaller files.")
    }),
  )

  it.effect("flattens a deep outline, and shortens a wordy one", () =>
    Effect.gen(function* () {
      const deep = (yield* open(pdf(chain(100, "First", "Part")))).outline
      expect([deep.length, deep.at(-1).level]).toEqual([100, 16])
      const wordy = yield* open(pdf(chain(3, "Next", "x".repeat(900_000))))
      expect(wordy.outline.map(({ title }) => title)).toEqual(Array(2).fill(`${"x".repeat(999)}…`))
      expect(wordy.omissions).toEqual([{ _tag: "OutlineCut", kept: 2 }])
    }),
  )

  it.effect("holds a portfolio's members to one limit on the outline", () =>
    Effect.gen(function* () {
      const file = stream(pdf(chain(3, "Next", "x".repeat(400_000))).toString("hex"), "/Filter /ASCIIHexDecode")
      const { outline, omissions } = yield* open(pdf({ catalog: `/Collection << >> ${files(2)}`, objects: { file } }))
      expect([outline.length, omissions.length]).toEqual([6, 1])
    }),
  )

  it.effect("shortens a page's label and an attachment's name", () =>
    Effect.gen(function* () {
      const long = `(${"x".repeat(5000)})`
      const catalog = `/PageLabels << /Nums [0 << /P ${long} >>] >> ${files(1).replace("(a.pdf)", long)}`
      const [{ label, omissions }] = yield* readBoth({ catalog, objects: { file: stream("x") } })
      expect([label.length, describeOmission(omissions[0]).match(/x+…/)[0].length]).toEqual([1000, 1000])
    }),
  )

  const spoil = {
    "cut off": (bytes) => Effect.map(Random.nextIntBetween(0, bytes.length), (end) => bytes.subarray(0, end)),
    corrupted: Effect.fnUntraced(function* (bytes) {
      const copy = Buffer.from(bytes)
      for (let left = yield* Random.nextIntBetween(1, 30); left > 0; left--) {
        copy[yield* Random.nextIntBetween(0, copy.length)] = yield* Random.nextIntBetween(0, 255)
      }
      return copy
    }),
  }

  it.effect.each(Object.keys(spoil))("gives every page or a tagged error for a file that is %s", (how) =>
    Effect.gen(function* () {
      const outcomes = new Set()
      for (const name of ["prose", "tables", "form", "hidden", "mixed", "encrypted"]) {
        for (let round = 0; round < 10; round++) {
          const outcome = yield* Effect.gen(function* () {
            const document = yield* open(yield* spoil[how](readFileSync(fixture(`${name}.pdf`))))
            const wanted = allPages(document.pageCount)
            expect((yield* document.read(wanted)).map(({ page }) => page)).toEqual(wanted)
            yield* Effect.all([document.render(1, 10_000), document.cut([1])])
            return "read"
          }).pipe(
            Effect.scoped,
            Effect.catch((error) => Effect.succeed(error._tag)),
          )
          outcomes.add(outcome)
        }
      }
      expect(["read", "InvalidPdf", "PasswordRequired", "EngineFailed"]).toEqual(expect.arrayContaining([...outcomes]))
      expect(outcomes).toContain(how === "corrupted" ? "read" : "InvalidPdf")
    }).pipe(Random.withSeed(how)),
  )
})
