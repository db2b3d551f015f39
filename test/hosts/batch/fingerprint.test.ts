import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { statSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fingerprint } from "../../../src/hosts/batch/inputs.ts"
import { sha256 } from "../../../src/hosts/batch/question.ts"
import { PdfTool } from "../../../src/index.ts"
import { tempFolder } from "../../support/files.ts"

it.effect("a file is read again only if it may have changed", () =>
  Effect.gen(function* () {
    const path = join(yield* tempFolder({ "a.pdf": "one" }), "a.pdf")
    utimesSync(path, 1, 1)
    const { ctimeMs } = statSync(path)
    yield* TestClock.setTime(ctimeMs + 100)
    expect(yield* fingerprint(path, 1, undefined)).toEqual({ digest: sha256("one"), stamp: null })

    yield* TestClock.adjust("1 hour")
    const known = { ...(yield* fingerprint(path, 1, undefined)), digest: "remembered" }
    expect(yield* fingerprint(path, 1, known)).toEqual(known)
    expect(yield* Effect.flip(fingerprint(path, 1e-6, known))).toMatchObject({ _tag: "PdfTooLarge" })

    // The same size and the same time of modification.
    while (statSync(path).ctimeMs === ctimeMs) {
      writeFileSync(path, "two")
      utimesSync(path, 1, 1)
    }
    expect(yield* fingerprint(path, 1, known)).toMatchObject({ digest: sha256("two") })
  }).pipe(Effect.provide([PdfTool.layer, NodeFileSystem.layer])),
)
