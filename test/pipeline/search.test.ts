import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { runTool } from "../../src/hosts/tools.ts"
import { Load, PdfTool, Progress } from "../../src/index.ts"
import { fakePdf, layerFakeEngine } from "../../src/testing/index.ts"
import { tempFolder } from "../support/files.ts"

const pdf = (...pages) => fakePdf({ pages })

/** Real folders, with fake PDFs in them. */
const inFolder = (files, use, { settings = {}, stages = Layer.empty } = {}) =>
  Effect.flatMap(tempFolder(files), (workspace) =>
    Effect.provide(
      use((name) => join(workspace, name)) as Effect.Effect<void, unknown, PdfTool.PdfTool>,
      PdfTool.layerWith({ agents: { defaults: { workspace } }, pdf: settings }, { platform: layerFakeEngine, stages }),
    ),
  )

const filings = Object.fromEntries(
  Array.from({ length: 40 }, (_, n) => [
    `in/${String(n).padStart(2, "0")}.pdf`,
    n % 5 === 0
      ? pdf("Doubt as a going\nconcern.", "Other.", "A going concern.")
      : pdf("We are going to voice a concern."),
  ]),
)

describe("search", () => {
  it.live("gives every file of a folder that has a phrase, whatever the limit, and reports progress", () =>
    inFolder(
      filings,
      Effect.fnUntraced(function* (at) {
        const counts = []
        const found = yield* PdfTool.search({
          pdfs: ["in", "in/0*.pdf", "in/00.pdf"],
          query: '"going concern"',
          limit: 3,
        }).pipe(
          Effect.provideService(Progress, (event) => (event._tag === "Advanced" ? void counts.push(event) : undefined)),
        )
        expect(found).toMatchObject({ total: 16, searched: 40, hits: { length: 3 }, files: { length: 8 } })
        expect(found.files[1]).toEqual({ pdf: at("in/05.pdf"), pages: "1,3" })
        expect(counts.at(-1)).toMatchObject({ unit: "files", done: 40, total: 40 })
      }),
    ),
  )

  it.live("holds only a few files open at once", () => {
    let [open, most] = [0, 0]
    const counted = Effect.acquireRelease(
      Effect.sync(() => (most = Math.max(most, ++open))),
      () => Effect.sync(() => open--),
    )
    const stages = Layer.effect(
      Load.Load,
      Load.Load.useSync((load) => ({ all: (...given) => Effect.andThen(counted, load.all(...given)) })),
    )
    return inFolder(
      filings,
      () =>
        Effect.map(PdfTool.search({ pdf: "in", query: "concern" }), ({ searched }) =>
          expect([searched, most <= 3]).toEqual([40, true]),
        ),
      { settings: { workers: 2 }, stages: stages as never },
    )
  })

  it.live("keeps no more in memory after its first 50 files", () => {
    let produced = 0
    const produce = (numbers) => Effect.sync(() => (produced++, numbers))
    const stages = Layer.effect(
      Load.Load,
      Load.Load.useSync((load) => ({
        all: (...given) =>
          Effect.tap(load.all(...given), ([{ cache }]) =>
            cache.through({ name: "mark", sizeOf: () => 1 }, [0], produce),
          ),
      })),
    )
    const search = PdfTool.search({ pdf: ".", query: "lamp" })
    return inFolder(
      Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${n}.pdf`, pdf(`lamp ${n}`)])),
      () => Effect.map(Effect.andThen(search, search), ({ total }) => expect([total, produced]).toEqual([60, 70])),
      { stages: stages as never },
    )
  })

  it.live("never names the files behind a forbidden link, even where an allowed folder has a like name", () =>
    Effect.gen(function* () {
      const outside = yield* tempFolder({ "secret.pdf": pdf("lamp") })
      const sandboxRoot = yield* tempFolder({ "media/inbound/link/staged.pdf": pdf("lamp") })
      symlinkSync(outside, join(sandboxRoot, "link"))
      symlinkSync(outside, join(sandboxRoot, "other"))
      const reply = (input) => Effect.map(runTool("pdf_search", input), ({ content }) => content[0]["text"])
      yield* inFolder(
        {},
        Effect.fnUntraced(function* () {
          const [listed, found] = [yield* reply({ pdf: "." }), yield* reply({ pdf: ".", query: "lamp" })]
          expect(listed + found).not.toContain("secret")
          expect(listed).toMatch(/<\/pdf_files>\n<pdf_missing>\.\/other is not under an allowed/)
        }),
        { settings: { sandboxRoot } },
      )
    }),
  )

  it.live("names a bad, locked or forbidden file, and goes on", () =>
    Effect.gen(function* () {
      const outside = yield* tempFolder({ "secret.pdf": pdf("lamp") })
      const files = {
        "bad.pdf": "no",
        "good.pdf": pdf("lamp"),
        "locked.pdf": fakePdf({ pages: ["lamp"], password: "key" }),
      }
      yield* inFolder(
        files,
        Effect.fnUntraced(function* (at) {
          symlinkSync(join(outside, "secret.pdf"), at("link.pdf"))
          const search = (...pdfs) => PdfTool.search({ pdfs, query: "lamp" })
          expect(yield* search(".")).toMatchObject({
            files: [{ pdf: at("good.pdf") }],
            omitted: [/bad.pdf is not a PDF/, /link.pdf is not under/, /locked.pdf requires a password/].map((text) =>
              expect.stringMatching(text),
            ),
          })
          expect((yield* search("good.pdf", "bad.pdf", { pdf: "locked.pdf", password: "key" })).total).toBe(2)
          const tagOf = (...pdfs) => Effect.map(Effect.flip(search(...pdfs)), ({ _tag }) => _tag)
          expect(yield* tagOf("locked.pdf")).toBe("PasswordRequired")
          expect(yield* tagOf("good.pdf", "typo.pdf")).toBe("PdfNotFound")
          expect(yield* tagOf(outside)).toBe("PathNotAllowed")
          expect(yield* tagOf(`${outside}/*.pdf`)).toBe("PathNotAllowed")
        }),
        { settings: { workspaceOnly: true } },
      )
    }),
  )

  it.live.each(["empty", "*.pfd"])("refuses %j, which holds no PDF", (input) =>
    inFolder({ "empty/notes.txt": "" }, () =>
      Effect.map(Effect.flip(PdfTool.search({ pdf: input, query: "lamp" })), (error) =>
        expect(error).toMatchObject({ _tag: "NoPdfsFound", input }),
      ),
    ),
  )

  it.live("shows an agent every file that matches, and with no query the files that there are", () =>
    inFolder(
      filings,
      Effect.fnUntraced(function* () {
        const reply = (input) => Effect.map(runTool("pdf_search", input), ({ content }) => content[0]["text"])
        const found = yield* reply({ pdf: ".", query: '"going concern"' })
        expect(found).toContain(`<pdf_matches pages="16" files="8" files_searched="40">\n- ./in/00.pdf: pages 1,3`)
        expect(found.match(/^- /gm)).toHaveLength(8)
        expect(yield* reply({ pdf: "in/3*" })).toContain(`<pdf_files count="10">\n- ./in/30.pdf\n`)
        expect((yield* Effect.flip(reply({ pdf: "in/30.pdf" })))._tag).toBe("QueryRequired")
        expect((yield* Effect.flip(reply({ pdf: ".." })))._tag).toBe("PathNotAllowed")
      }),
    ),
  )
})
