import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { fakePdf, layerTest } from "../../src/testing/index.ts"

/** Settings for a chain of vision models on a server of the user's own. */
export const ownModels = (...models) => ({
  agents: { defaults: { pdfModel: { fallbacks: models.map(({ id }) => `own/${id}`) } } },
  models: {
    providers: {
      own: { baseUrl: "http://127.0.0.1/v1", models: models.map((model) => ({ input: ["text", "image"], ...model })) },
    },
  },
})

export const vendorModels = (primary, ...fallbacks) => ({ agents: { defaults: { pdfModel: { primary, fallbacks } } } })

/** The tool over fake PDFs, each given as its pages. */
export const toolOver = (pdfs, provider, settings?) =>
  layerTest({
    files: Object.fromEntries(
      Object.entries<never>(pdfs).map(([name, pdf]) => [
        `/${name}`,
        fakePdf(Array.isArray(pdf) ? { pages: pdf } : pdf),
      ]),
    ),
    provider,
    ...(settings && { settings, env: { ANTHROPIC_API_KEY: "key", OPENAI_API_KEY: "key", GEMINI_API_KEY: "key" } }),
  })

/** Runs a call while the test's clock passes through its waits. */
export const patiently = Effect.fnUntraced(function* (call, step = "1 second") {
  const fiber = yield* Effect.forkChild(call)
  while (fiber.pollUnsafe() === undefined) yield* TestClock.adjust(step as never)
  return yield* Fiber.join(fiber)
})

export const documentText = ({ documents }) => documents.map((part) => part.text ?? `[${part.type}]`).join("\n")
export const lastLine = ({ content }) => content[0].text.split("\n").at(-1)
