/** One PDF file, open in PDFium, and the pages loaded from it. */
import { MAX_PAGES, type OpenFailure } from "../../domain/page.ts"
import { asBuffer } from "../../internal/bytes.ts"
import { fromHeader } from "../header.ts"
import type { Handle, Pointer } from "./api.ts"
import { isBrokenContent } from "./damage.ts"
import type { Loan } from "./fileAccess.ts"
import { decryptedStream } from "./internals.ts"
import type { Typeface } from "./letters/font.ts"
import { type Library, STRUCT_VERSION } from "./library.ts"
import { MAX_ANNOTATIONS } from "./limits.ts"
import type { Matrix } from "./matrix.ts"
import { spellingsOf } from "./passwords.ts"

export interface LoadedPage extends Library {
  /** The file that it is in. */
  readonly bytes: Buffer
  readonly document: Handle
  readonly handle: Handle
  /** The form environment, which knows this page's fields. 0 when the page has none. */
  readonly form: Handle
  /** In points, as shown. */
  readonly width: number
  readonly height: number
  /** From the page's own coordinates to those of a `Box`. */
  readonly matrix: Matrix
  /** The fonts that the file's pages have used so far. */
  readonly typefaces: Map<Handle, Typeface>
  /** Some of its content is cut off or changed. */
  readonly isDamaged: boolean
}

export interface PdfFile extends Library {
  readonly document: Handle
  readonly pageCount: number
  readonly isPortfolio: boolean
  /** Loads a page, counted from 0, for the length of a call. Gives undefined if it cannot be loaded. */
  withPage<A>(index: number, use: (page: LoadedPage) => A): A | undefined
  close(): void
}

const FAILURES: Readonly<Record<number, OpenFailure>> = { 4: "password", 5: "unsupported_encryption" }
/** About 350 metres. The format itself stops at 14,400 points, but long screenshots go past that. */
const MAX_PAGE_POINTS = 1_000_000
const PORTFOLIO = 2
export const WIDGET = 20
const YES_IN_UTF16 = "Y\0e\0s\0\0"
/** More than FPDF_FORMFILLINFO has. All may be null. */
const NO_FORM_CALLBACKS = Array.from({ length: 64 }, () => 0)

const shownMatrix = ({ api, memory }: Library, page: Handle): Matrix => {
  api.FPDF_GetPageBoundingBox(page, memory.scratch)
  const [left, top, right, bottom] = [memory.float(0), memory.float(1), memory.float(2), memory.float(3)]
  switch (api.FPDFPage_GetRotation(page)) {
    case 1:
      return { a: 0, b: 1, c: 1, d: 0, e: -bottom, f: -left }
    case 2:
      return { a: -1, b: 0, c: 0, d: 1, e: right, f: -bottom }
    case 3:
      return { a: 0, b: -1, c: -1, d: 0, e: top, f: right }
    default:
      return { a: 1, b: 0, c: 0, d: -1, e: -left, f: top }
  }
}

export const eachAnnotation = (
  { api }: Library,
  page: Handle,
  visit: (annotation: Handle, subtype: number) => void,
): void => {
  for (let index = 0, count = Math.min(MAX_ANNOTATIONS, api.FPDFPage_GetAnnotCount(page)); index < count; index++) {
    const annotation = api.FPDFPage_GetAnnot(page, index)
    if (annotation === 0) continue
    visit(annotation, api.FPDFAnnot_GetSubtype(annotation))
    api.FPDFPage_CloseAnnot(annotation)
  }
}

/** PDFium draws a check box or radio button that has no appearance, but takes only "Yes" for its ticked state. */
const renameTickedState = ({ api, memory }: Library, widget: Handle): void => {
  if (api.FPDFAnnot_GetValueType(widget, memory.constant("AP")) !== 0) return
  const state = memory.utf16((...out) => api.FPDFAnnot_GetStringValue(widget, memory.constant("AS"), ...out))
  if (state !== "" && state !== "Off")
    api.FPDFAnnot_SetStringValue(widget, memory.constant("AS"), memory.constant(YES_IN_UTF16))
}

const fileOf = (library: Library, document: Handle, loan: Loan): PdfFile => {
  const { api, memory } = library
  const callbacks = memory.struct([STRUCT_VERSION, ...NO_FORM_CALLBACKS])
  const bytes = asBuffer(loan.bytes)
  const typefaces = new Map<Handle, Typeface>()
  const isEncrypted = api.FPDF_GetSecurityHandlerRevision(document) !== -1
  const decrypted = isEncrypted ? (number: number) => decryptedStream(memory.heap, document, number) : undefined
  // PDFium keeps a stream that it has read, so damage shows only when a page is first loaded.
  const brokenPages = new Set<number>()
  let environment: Handle = 0

  const formFor = (page: Handle): Handle => {
    let hasWidgets = false
    eachAnnotation(library, page, (annotation, subtype) => {
      if (subtype !== WIDGET) return
      hasWidgets = true
      renameTickedState(library, annotation)
    })
    // The form environment takes in every field of the page, in a time that grows with the square of their number.
    if (!hasWidgets || api.FPDFPage_GetAnnotCount(page) > MAX_ANNOTATIONS) return 0
    environment ||= api.FPDFDOC_InitFormFillEnvironment(document, callbacks)
    api.FORM_OnAfterLoadPage(page, environment)
    return environment
  }

  return {
    ...library,
    document,
    pageCount: api.FPDF_GetPageCount(document),
    isPortfolio: library.unsupported.has(PORTFOLIO),
    withPage(index, use) {
      const [handle, blocks] = loan.watch(() => api.FPDF_LoadPage(document, index))
      if (handle === 0) return undefined
      if (blocks.some((block) => isBrokenContent(bytes, block, decrypted))) brokenPages.add(index)
      const isDamaged = brokenPages.has(index)
      const form = formFor(handle)
      const [width, height] = [api.FPDF_GetPageWidthF(handle), api.FPDF_GetPageHeightF(handle)]
      try {
        if (!(Math.max(width, height) <= MAX_PAGE_POINTS))
          throw new RangeError(`it is over ${MAX_PAGE_POINTS} points long`)
        const matrix = shownMatrix(library, handle)
        return use({ ...library, bytes, document, handle, form, width, height, matrix, typefaces, isDamaged })
      } finally {
        if (form !== 0) api.FORM_OnBeforeClosePage(handle, form)
        api.FPDF_ClosePage(handle)
      }
    },
    close() {
      if (environment !== 0) api.FPDFDOC_ExitFormFillEnvironment(environment)
      api.FPDF_CloseDocument(document)
      api.free(callbacks)
      loan.end()
    },
  }
}

const load = ({ api, memory }: Library, access: Pointer, password: string): Handle | OpenFailure => {
  for (const spelling of spellingsOf(password)) {
    const key = memory.copy(spelling)
    const document = api.FPDF_LoadCustomDocument(access, key)
    api.free(key)
    if (document !== 0) return document
    const failure = FAILURES[api.FPDF_GetLastError()] ?? "damaged"
    if (failure !== "password") return failure
  }
  return "password"
}

export const openFile = (
  library: Library,
  content: Uint8Array,
  password = "",
  maxPages = MAX_PAGES,
): PdfFile | OpenFailure => {
  const loan = library.lend(fromHeader(content))
  library.unsupported.clear()
  const document = load(library, loan.access, password)
  if (typeof document === "string") {
    loan.end()
    return document
  }
  const file = fileOf(library, document, loan)
  if (file.pageCount > 0 && file.pageCount <= maxPages) return file
  file.close()
  return file.pageCount > 0 ? "too_many_pages" : "no_pages"
}

/** For bytes that are known to open. */
export const reopenFile = (library: Library, bytes: Uint8Array, password?: string): PdfFile => {
  const file = openFile(library, bytes, password)
  if (typeof file === "string") throw new Error(`the file did not open a second time (${file})`)
  return file
}
