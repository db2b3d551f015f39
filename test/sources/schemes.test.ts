import { describe, expect, it } from "@effect/vitest"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { PdfTool, Reference, Settings, Source } from "../../src/index.ts"
import { fakePdf, layerFakeEngine } from "../../src/testing/index.ts"

class Vault extends Context.Service<Vault, string>()("Vault") {}

const readVault = (url) => Vault.useSync((name) => fakePdf({ pages: [`${name} holds ${url.host}${url.pathname}`] }))

const read = (input, settings = {}) =>
  PdfTool.read(input).pipe(
    Effect.match({ onSuccess: ({ pages }) => pages[0].markdown, onFailure: (error) => error._tag }),
    Effect.provide(
      PdfTool.layerNoDeps.pipe(
        Layer.provide(Reference.layerScheme("vault")),
        Layer.provide(Reference.layerScheme("unread")),
        Layer.provide(PdfTool.layerStages),
        Layer.provide([Source.layerScheme("vault", readVault), layerFakeEngine]),
        Layer.provide(PdfTool.layerPlatform),
        Layer.provide([Settings.layer(settings), Layer.succeed(Vault, "The safe")]),
      ),
    ),
  )

describe("a scheme of the host's own", () => {
  it.effect.each([
    [{ pdf: '"VAULT://legal/a.pdf"' }, {}, "The safe holds legal/a.pdf"],
    [{ pdf: "vault://legal/a.pdf", maxBytesMb: 0.00001 }, {}, "PdfTooLarge"],
    [{ pdf: "vault://legal/a.pdf" }, { pdf: { sandboxRoot: "/box" } }, "UrlNotAllowed"],
    [{ pdf: "unread://legal/a.pdf" }, {}, "DownloadFailed"],
    [{ pdf: "s3://legal/a.pdf" }, {}, "UnsupportedPdfReference"],
    [{ pdf: "missing.pdf" }, {}, "PdfNotFound"],
  ] as const)("%j", ([input, settings, outcome]) =>
    Effect.gen(function* () {
      expect(yield* read(input, settings)).toBe(outcome)
    }),
  )
})
