/** A user's program, which `.ci/package` type-checks, runs and bundles against the installed package. */
import { Effect } from "effect"
import { PdfTool } from "effect-pdf"
import { PdfToolkit } from "effect-pdf/ai"
import * as Batch from "effect-pdf/batch"
import { createPdfTool } from "effect-pdf/promise"
import { layerTest } from "effect-pdf/testing"

// @ts-expect-error: it would pass if the package's types were lost.
PdfTool.ask({ scope: "some" })

const { tools } = await Effect.runPromise(Effect.provide(PdfToolkit.make, layerTest()))
const { pages } = await (await createPdfTool()).read({ pdf: process.argv[2] })
console.log(Object.keys(tools), Batch.FORMAT_VERSION, pages.map(({ markdown }) => markdown).join("\n"))
