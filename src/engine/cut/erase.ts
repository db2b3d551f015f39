/**
 * Erases chosen glyphs from a page's content, and leaves every other byte of it as it was. PDFium can rewrite a page
 * too, but it then drops shadings, patterns, inline images and Type 3 text.
 */
import { type PDFDict, type PDFName, type PDFObject, PDFRawStream } from "@cantoo/pdf-lib"
import { dictAt, keepKeys, key, listAt, plainName, type Unpack, unpackedStream } from "./objects.ts"
import { bytesOf, type Operation, operationsIn } from "./operations.ts"

export interface PlacedCode {
  readonly code: number
  /** The glyph's origin on the page. */
  readonly x: number
  readonly y: number
  readonly hidden: boolean
}

/** What PDFium made of one operator that shows text. */
export interface ShownText {
  readonly codes: ReadonlyArray<PlacedCode>
  /** One em along the line, on the page. */
  readonly em: { readonly x: number; readonly y: number }
}

const SHOWS_TEXT = new Set(["Tj", "TJ", "'", '"'])
const STARTS_LINE = new Set(["BT", "Td", "TD", "Tm", "T*", "'", '"'])
/** PDFium draws no form that lies deeper. */
const MAX_NESTING = 40
const MAX_CODE_BYTES = 4
const PACKING = /^(Filter|DecodeParms|Length|DL)$/

const unmatched = (): Error => new Error("its text is drawn in a way that cannot be edited")

/** The number of bytes that the code at this place has. Most fonts have one length for all their codes. */
const lengthOfCode = (bytes: Buffer, at: number, code: number, usual: number): number => {
  const spells = (length: number): boolean =>
    Number.isInteger(length) &&
    length <= Math.min(MAX_CODE_BYTES, bytes.length - at) &&
    bytes.readUIntBE(at, length) === code
  const length = [usual, 1, 2, 3, 4].find(spells)
  if (length === undefined) throw unmatched()
  return length
}

/** The part of a ' or " operator that is not the showing of text. */
const lineBreakOf = ({ operator, operands }: Operation): string =>
  operator === '"' ? `${operands.at(-3)} Tw ${operands.at(-2)} Tc T* ` : operator === "'" ? "T* " : ""

/** Rewrites the text operators of one stream, in order. Each stretch of erased glyphs becomes a move of its length. */
const textEraser = (next: () => ShownText): ((operation: Operation) => string | undefined) => {
  let gapStart: PlacedCode | undefined
  return (operation) => {
    const { operator, operands } = operation
    if (STARTS_LINE.has(operator)) gapStart = undefined
    if (!SHOWS_TEXT.has(operator)) return undefined
    const given = operator === "TJ" ? operands.slice(operands.lastIndexOf("[") + 1, -1) : operands.slice(-1)
    const items = given.map((item) => bytesOf(item) ?? item)
    const size = items.reduce((sum, item) => sum + (typeof item === "string" ? 0 : item.length), 0)
    const { codes, em } = size > 0 ? next() : { codes: [], em: { x: 0, y: 0 } }
    if (gapStart === undefined && !codes.some(({ hidden }) => hidden)) return undefined

    const kept: Array<string> = []
    let index = 0
    for (const item of items) {
      if (typeof item === "string") {
        if (gapStart === undefined) kept.push(` ${item} `)
        continue
      }
      for (let at = 0; at < item.length;) {
        const placed = codes[index++]
        if (placed === undefined) throw unmatched()
        const code = item.subarray(at, (at += lengthOfCode(item, at, placed.code, size / codes.length)))
        if (placed.hidden) {
          gapStart ??= placed
          continue
        }
        if (gapStart) {
          const ems = ((placed.x - gapStart.x) * em.x + (placed.y - gapStart.y) * em.y) / (em.x ** 2 + em.y ** 2)
          kept.push(` ${(-1000 * (ems || 0)).toFixed(3)} `)
        }
        kept.push(`<${code.toString("hex")}>`)
        gapStart = undefined
      }
    }
    return ` ${lineBreakOf(operation)}[${kept.join("").replaceAll("><", "")}] TJ`
  }
}

/** `shown` has an entry for each operator that shows text, in drawing order and through the page's forms. */
export const eraseHidden = (page: PDFDict, shown: ReadonlyArray<ShownText>, unpack: Unpack): void => {
  const { context } = page
  const texts = shown.values()
  let erasures = 0
  let copies = 0

  const next = (): ShownText => {
    const text = texts.next().value
    if (text === undefined) throw unmatched()
    if (text.codes.some(({ hidden }) => hidden)) erasures++
    return text
  }

  /** Gives the edited content, or undefined if nothing in it is hidden. `owner` is a copy, and gets new resources. */
  const edit = (owner: PDFDict, streams: Array<PDFObject>, inherited: PDFDict | undefined, path: Array<PDFObject>) => {
    const content = streams.map((stream) => unpackedStream(context, stream, unpack)).join(" ")
    const resources = (dictAt(owner, "Resources") ?? inherited)?.clone() ?? context.obj({})
    const forms = (dictAt(resources, "XObject") ?? dictAt(dictAt(page, "Resources"), "XObject"))?.clone()
    const eraseText = textEraser(next)
    const edits: Array<readonly [Operation, string]> = []
    const spans: Array<{ readonly opening: Operation; readonly erasures: number }> = []

    /** Other pages may show the same form in full, so a copy is edited. */
    const eraseInForm = (name: PDFName): string | undefined => {
      const form = forms?.lookup(name)
      if (!(form instanceof PDFRawStream) || form.dict.lookup(key("Subtype")) !== key("Form")) return undefined
      if (path.includes(form) || path.length >= MAX_NESTING) return undefined
      const dict = keepKeys(form.dict.clone(), (name) => !PACKING.test(name))
      const edited = edit(dict, [form], resources, [...path, form])
      if (edited === undefined) return undefined
      for (const [name, value] of dict.entries()) edited.dict.set(name, value)
      forms?.set(key(`Edited.${++copies}`), context.register(edited))
      return `/Edited.${copies} Do`
    }

    /** The properties of marked content may spell out its text. Those of a layer decide what is drawn, and stay. */
    const closeSpan = (): void => {
      const span = spans.pop()
      if (span === undefined || span.erasures === erasures) return
      const [tag] = span.opening.operands
      if (tag !== "/OC") edits.push([span.opening, `${tag ?? "/Span"} BMC`])
    }

    for (const operation of operationsIn(content)) {
      const { operator, operands } = operation
      if (operator === "BDC" || operator === "BMC") spans.push({ opening: operation, erasures })
      if (operator === "EMC") closeSpan()
      const edited =
        operator === "Do" ? eraseInForm(key(plainName(operands.at(-1)?.slice(1) ?? ""))) : eraseText(operation)
      if (edited !== undefined) edits.push([operation, edited])
    }
    while (spans.length > 0) closeSpan()
    if (edits.length === 0) return undefined

    if (forms) resources.set(key("XObject"), forms)
    owner.set(key("Resources"), resources)
    edits.sort(([a], [b]) => a.start - b.start)
    const pieces = edits.map(([{ start }, text], index) => content.slice(edits[index - 1]?.[0].end ?? 0, start) + text)
    return context.flateStream(Buffer.from(pieces.join("") + content.slice(edits.at(-1)?.[0].end), "latin1"))
  }

  const edited = edit(page, listAt(page, "Contents"), undefined, [])
  if (!texts.next().done) throw unmatched()
  if (edited) page.set(key("Contents"), context.register(edited))
}
