/** What a batch asks of every file. */
import * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type { SqlClient } from "effect/sql/SqlClient"
import { createHash } from "node:crypto"
import type { AskArguments, Mode, Scope } from "../../domain/arguments.ts"
import type { AskOptions } from "../../domain/call.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { type Candidate, nameOf } from "../../domain/model.ts"
import { type AskError, PdfTool, type ReadError } from "../../PdfTool.ts"
import { schemaFromJson } from "../../request/jsonSchema.ts"
import { PromptCache } from "../../request/question.ts"
import { fileReference } from "../../sources/spellings.ts"
import { type NoUsableModel, requireChain } from "../../stages/internal/modelChain.ts"
import { type Query, query, type StoreFailed } from "./database.ts"
import type { JobResult } from "./outcome.ts"

/** The settings that can make an answer leave something out. Only such an answer is redone when they change. */
export interface AnswerLimits {
  readonly maxPages: number
  /** Null where the model's own cap applies. */
  readonly maxOutputTokens: number | null
  readonly vision: boolean
  readonly ocr: boolean
}

/** As a result is stored with them, and compared. A change here is a change of the store's format. */
export const encodeLimits = ({ maxPages, maxOutputTokens, vision, ocr }: AnswerLimits): string =>
  JSON.stringify({ maxPages, maxOutputTokens, vision, ocr })

const describeLimits = ({ maxPages, maxOutputTokens, vision, ocr }: AnswerLimits): string =>
  `${maxPages} pages, ${maxOutputTokens ?? "any number of"} output tokens, ${vision ? "pictures" : "no pictures"}, ${ocr ? "OCR" : "no OCR"}`

export type Password = string | Redacted.Redacted | undefined

export interface QuestionArguments extends Omit<AskArguments, "pdf" | "pdfs" | "password"> {
  /** A JSON Schema for the answer. It is JSON, rather than an Effect Schema, because other machines need it too. */
  readonly schema?: unknown
}

/** It is stored, so it holds no secret. */
export interface BatchQuestion {
  /** The same for arguments that mean the same. With a file's content, it names a job. */
  readonly id: string
  readonly prompt: string
  /** The first model of the chain. */
  readonly model: string
  /** The earlier default model, where the store's results for this question were asked of it. */
  readonly formerModel?: string | undefined
  readonly fallbacks: boolean
  readonly mode: Mode
  readonly scope: Scope
  readonly cite: boolean
  readonly pages: string | undefined
  readonly section?: string | undefined
  readonly schema: unknown
  readonly maxBytesMb: number
  readonly limits: AnswerLimits
}

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex")

/** The default models of earlier releases, by provider. A batch that named no model has its results under one of them. */
const FORMER_DEFAULTS: Record<string, ReadonlyArray<string>> = { google: ["google/gemini-3-flash-preview"] }

const withMostResults = (ids: ReadonlyArray<string>): Query<string | undefined> =>
  query(
    (sql) => sql<{ question: string }>`
      SELECT question FROM pdf_batch_results WHERE ${sql.in("question", ids)}
      GROUP BY question ORDER BY COUNT(*) DESC, question LIMIT 1`,
  ).pipe(Effect.map(([row]) => row?.question))

const limitsOf = ({ maxPages, ocr }: AskOptions, { maxOutputTokens, vision }: Candidate): AnswerLimits => ({
  maxPages,
  maxOutputTokens: Number.isFinite(maxOutputTokens) ? maxOutputTokens : null,
  vision,
  ocr,
})

export const questionOf = Effect.fnUntraced(function* ({
  schema,
  ...given
}: QuestionArguments): Effect.fn.Return<BatchQuestion, ReadError | NoUsableModel | StoreFailed, PdfTool | SqlClient> {
  const tool = yield* PdfTool
  const call = yield* tool.askOptions(given)
  const { prompt, mode, scope, cite, pages, section, maxBytesMb } = call
  const plan = yield* tool.models(call.model)
  const [first] = yield* requireChain(plan)
  const [model, limits] = [nameOf(first), limitsOf(call, first)]
  // Stored results are found by this list, so a change to it is a change of the store's format.
  const ranges = pages?.ranges.map(({ first, last }) => `${first}-${last}`)
  const idOf = (model: string): string =>
    sha256(JSON.stringify([prompt, model, mode, scope, cite, ranges, schema, ...(section ? [section] : [])]))

  const former = (plan.source === "credentials" && FORMER_DEFAULTS[first.provider]) || []
  const stored = former.length > 0 ? yield* withMostResults([model, ...former].map(idOf)) : undefined
  const formerModel = former.find((name) => idOf(name) === stored)
  const models = { model, formerModel, fallbacks: call.model === undefined }
  const asked = { prompt, mode, scope, cite, pages: pages?.text, section, schema, maxBytesMb }
  return { id: stored ?? idOf(model), ...models, ...asked, limits }
})

export type Asker = (pdf: string) => Effect.Effect<JobResult, AskError>

export const askerOf = Effect.fnUntraced(function* (
  question: BatchQuestion,
  password: Password,
): Effect.fn.Return<Asker, ReadError | NoUsableModel, PdfTool> {
  const tool = yield* PdfTool
  const { prompt, mode, scope, cite, pages, section, maxBytesMb, fallbacks, schema: json } = question
  const { ocr } = question.limits
  const schema = json === undefined ? undefined : yield* schemaFromJson(json)
  // A worker whose own settings lead with another model asks the batch's model alone.
  const [own] = (yield* tool.models()).chain
  const model = fallbacks && own !== undefined && nameOf(own) === question.model ? undefined : question.model
  const [first] = yield* requireChain(yield* tool.models(model))
  const limits = limitsOf(yield* tool.askOptions({ scope, ocr }), first)
  if (encodeLimits(limits) !== encodeLimits(question.limits)) {
    return yield* new InvalidArgument({
      problem: `this worker's settings allow ${describeLimits(limits)}, and must match the batch's: ${describeLimits(question.limits)}`,
    })
  }

  const common = { prompt, mode, scope, cite, pages, section, ocr, maxBytesMb, model }
  const ask = Effect.fnUntraced(function* (pdf: string, overrides: AskArguments = {}) {
    const call = { ...common, pdf: fileReference(pdf), ...overrides }
    const about = { pdf, ...(overrides.password !== undefined && { locked: true as const }) }
    if (schema === undefined) return { ...(yield* tool.ask(call)).details, ...about }
    const { value, details } = yield* tool.extract(schema, call)
    return { value, ...details, ...about }
  })

  // Native providers refuse a call that has a password, so only the files that need it are given it.
  const unlocking = { password, mode: mode === "auto" ? "extract" : mode } as const
  return (pdf) =>
    ask(pdf).pipe(
      Effect.catchTag("PasswordRequired", (error) => (password ? ask(pdf, unlocking) : Effect.fail(error))),
      Effect.provideService(PromptCache, false),
    )
})
