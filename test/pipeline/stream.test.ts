import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { PdfTool } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { ownModels, toolOver } from "../support/calls.ts"
import { SCAN, textPages } from "../support/stages.ts"

const pdfs = { "a.pdf": ["Alpha."], "long.pdf": textPages(30), "scan.pdf": Array(5).fill(SCAN) }
const stream = (provider, input = {}) =>
  Stream.provide(
    PdfTool.stream({ pdf: "/a.pdf", ...input }),
    toolOver(pdfs, provider, ownModels({ id: "a" }, { id: "b" })),
  )
const writing = (onText, pieces, end) =>
  Effect.as(
    Effect.forEach(pieces, (piece) => onText?.(piece) ?? Effect.void),
    end,
  )
const textsOf = (events) => events.filter(({ _tag }) => _tag === "Text").map(({ text }) => text)

describe("stream", () => {
  it.effect("tells when a fallback starts the text afresh, and ends with the result", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(({ model }, onText) =>
        model === "own/a" ? writing(onText, ["Hal"], { _tag: "Refused" }) : writing(onText, ["Wh", "ole"], "Whole"),
      )
      const events = yield* Stream.runCollect(stream(provider))
      expect(events.map((event) => event.text ?? event._tag).join(" ")).toBe(
        "Opened Asking Advanced Advanced Hal AttemptFailed Restarted Asking Wh ole Result",
      )
      expect(events.at(-1).result.details).toMatchObject({ text: "Whole", model: "own/b" })
    }),
  )

  it.effect("gives the whole text of a provider that does not stream, with the closing line", () =>
    Effect.gen(function* () {
      const events = yield* Stream.runCollect(
        stream(
          scriptedProvider(() => "Yes."),
          { pdf: "/long.pdf" },
        ),
      )
      expect(textsOf(events).join("")).toMatch(/^Yes\.\n\nNote: .*not read/)
      expect(textsOf(events).join("")).toBe(events.at(-1).result.details.text)
    }),
  )

  it.effect("keeps the notes out of the text", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(({ pages }, onText) =>
        pages.length > 0 ? writing(onText, ["Note"], "Note") : writing(onText, ["Yes."], "Yes."),
      )
      expect(textsOf(yield* Stream.runCollect(stream(provider, { pdf: "/scan.pdf" })))).toEqual(["Yes."])
    }),
  )

  it.effect("emits the failed attempts before it fails", () =>
    Effect.gen(function* () {
      const tags = []
      const failing = stream(scriptedProvider(() => ({ _tag: "Refused" })))
      const error = yield* Effect.flip(Stream.runForEach(failing, ({ _tag }) => Effect.sync(() => tags.push(_tag))))
      expect([error._tag, tags.filter((tag) => tag === "AttemptFailed").length]).toEqual(["AllModelsFailed", 2])
    }),
  )

  it.effect("emits text before the reply ends, and stops the request when the consumer leaves", () =>
    Effect.gen(function* () {
      const stopped = yield* Deferred.make()
      const provider = scriptedProvider((_, onText) =>
        Effect.andThen(onText("Fir"), Effect.never).pipe(Effect.onInterrupt(() => Deferred.succeed(stopped, true))),
      )
      const events = yield* Stream.runCollect(Stream.takeUntil(stream(provider), ({ _tag }) => _tag === "Text"))
      expect([textsOf(events), yield* Deferred.isDone(stopped)]).toEqual([["Fir"], true])
    }),
  )
})
