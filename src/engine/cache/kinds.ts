/** The kinds of value that are cached, and the memory that each takes. */
import type { CacheKind, FileCache } from "../../domain/cache.ts"
import { hasOmission } from "../../domain/omission.ts"
import type { Page, Summary } from "../../domain/page.ts"

export const uncached: FileCache = { through: (_, numbers, produce) => produce(numbers) }

export const BYTES_PER_ENTRY = 600
/** A page's text, and the terms that ranking keeps for as long as the page lives. */
const BYTES_PER_CHARACTER = 10

/** Callers share what is cached, so none may change it. */
export const frozen = <A>(value: A): A => {
  if (typeof value !== "object" || value === null) return value
  for (const inner of Object.values(value)) frozen(inner)
  return Object.freeze(value)
}

/** The page is incomplete for a reason that may be temporary, so it is not cached. */
const isProvisional = (page: Page): boolean =>
  (["EngineFailed", "OcrNotReached", "OcrFailed"] as const).some((kind) => hasOmission(page, kind))

export const pagesBy = (maker: string): CacheKind<Page> => ({
  name: `pages by ${maker}`,
  sizeOf: (page) =>
    isProvisional(page)
      ? undefined
      : BYTES_PER_ENTRY +
        page.markdown.length * BYTES_PER_CHARACTER +
        2 * JSON.stringify([page.label, page.omissions]).length,
  revive: frozen,
})

export const summaries: CacheKind<Summary> = {
  name: "summary",
  sizeOf: (summary) => BYTES_PER_ENTRY + 2 * JSON.stringify(summary).length,
  revive: (summary) => summary,
}
