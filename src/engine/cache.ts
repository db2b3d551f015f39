/** Remembers what an engine gave, by the file's content and password. A full hit does not open the file. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { createHmac, randomBytes } from "node:crypto"
import { EngineFailed, type OpenError } from "../domain/pdfErrors.ts"
import { inSlices } from "./inSlices.ts"
import { makeMemo } from "./memo.ts"
import type { Page, Summary } from "../domain/page.ts"
import type { PdfDocument, Picture } from "../domain/pdf.ts"
import type { PdfFile } from "./PdfEngine.ts"
import { isUnread, unread } from "./readPages.ts"

/** A page's text, and the terms that ranking keeps for as long as the page lives. */
const BYTES_PER_CHARACTER = 10
const BYTES_PER_ENTRY = 600

/** A page that could not be read may be read next time. */
const sizeOfPage = (page: Page): number | undefined =>
  isUnread(page)
    ? undefined
    : BYTES_PER_ENTRY +
      page.markdown.length * BYTES_PER_CHARACTER +
      2 * JSON.stringify([page.label, page.omissions]).length

const frozen = (page: Page): Page => Object.freeze({ ...page, omissions: Object.freeze([...page.omissions]) })

const copyOf = ({ pageCount, title, outline, placeholder, omissions }: Summary): Summary => ({
  pageCount,
  title,
  outline: outline.map((entry) => ({ ...entry })),
  placeholder,
  ...(omissions && { omissions: [...omissions] }),
})

type Open = (file: PdfFile) => Effect.Effect<Required<Omit<PdfDocument, "omissions">> & Summary, OpenError, Scope.Scope>

export const withCache = (open: Open, maxBytes: number): Open => {
  const memo = makeMemo(maxBytes)
  const summaries = memo.shelf<Summary>((summary) => BYTES_PER_ENTRY + 2 * JSON.stringify(summary).length)
  const lengths = memo.shelf<true>(() => BYTES_PER_ENTRY)
  const pages = memo.shelf(sizeOfPage)
  const pictures = memo.shelf<Picture>(({ png }) => BYTES_PER_ENTRY + png.length)
  const sanitized = memo.shelf<Uint8Array>(({ length }) => BYTES_PER_ENTRY + length)
  const secret = randomBytes(32)

  const keyOf = Effect.fnUntraced(function* ({ bytes, password }: PdfFile) {
    const hash = createHmac("sha256", secret).update(JSON.stringify([password && Redacted.value(password)]))
    yield* inSlices(bytes, (slice) => hash.update(slice))
    return hash.digest("base64")
  })

  return Effect.fnUntraced(function* (file: PdfFile) {
    const length = String(file.bytes.length)
    const hashed = yield* Effect.cached(keyOf(file))
    const opened = yield* Effect.cached(Scope.provide(open(file), yield* Effect.scope))
    // A file of a new length is a sure miss. So one that goes to a model as it is, unread, is never hashed.
    const known = lengths.get(length) && summaries.get(yield* hashed)
    const summary = known ?? copyOf(yield* opened)

    const key = yield* Effect.cached(
      Effect.tap(hashed, (key) =>
        Effect.sync(() => {
          lengths.set(length, true)
          if (!known) summaries.set(key, summary)
        }),
      ),
    )
    const document = Effect.mapError(opened, (error) =>
      error._tag === "EngineFailed"
        ? error
        : new EngineFailed({ pdf: file.pdf, doing: "opening", problem: "it did not open a second time" }),
    )

    const read: PdfDocument["read"] = Effect.fnUntraced(function* (wanted) {
      // Once the good pages are kept, the engine is asked for the bad ones alone, and fails.
      let failure: EngineFailed | undefined
      const all = yield* pages.all(yield* key, wanted, (missing) =>
        Effect.match(
          Effect.flatMap(document, ({ read }) => read(missing)),
          {
            onSuccess: (read) => read.map(frozen),
            onFailure: (error) => {
              failure = error
              return missing.map((page) => frozen(unread(page, error.problem)))
            },
          },
        ),
      )
      return failure && all.every(isUnread) ? yield* failure : all
    })

    const render: PdfDocument["render"] = Effect.fnUntraced(function* (page, pixels, options) {
      const draw = Effect.flatMap(document, ({ render }) => render(page, pixels, options))
      const [picture] = yield* pictures.all(`${yield* key} ${pixels} ${JSON.stringify(options)}`, [page], () =>
        Effect.all([draw]),
      )
      return { ...picture!, png: Buffer.from(picture!.png) }
    })

    const cut = (wanted: ReadonlyArray<number>) => Effect.flatMap(document, ({ cut }) => cut(wanted))

    const sanitize: NonNullable<PdfDocument["sanitize"]> = Effect.fnUntraced(function* (wanted, hiddenOn) {
      const erase = Effect.flatMap(document, ({ sanitize }) => sanitize(wanted, hiddenOn))
      const [bytes] = yield* sanitized.all(`${yield* key} ${wanted.join()} ${hiddenOn.join()}`, [0], () =>
        Effect.all([erase]),
      )
      return Buffer.from(bytes!)
    })

    return { ...copyOf(summary), read, render, cut, sanitize }
  })
}
