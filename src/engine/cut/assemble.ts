/** Joins saved pages into one PDF, with all that they need to look the same and nothing of any other page. */
import {
  PDFArray,
  type PDFContext,
  PDFDict,
  PDFDocument,
  PDFNull,
  PDFObjectCopier,
  PDFPage,
  PDFPageLeaf,
  PDFParser,
} from "@cantoo/pdf-lib"
import { detachAnnotations, isOfAPage } from "./annotations.ts"
import { eraseHidden, type ShownText } from "./erase.ts"
import { dictAt, dictOf, keepKeys, key, listAt, type Unpack } from "./objects.ts"
import { dropUnusedResources } from "./resources.ts"

export interface SavedPages {
  readonly bytes: Uint8Array
  /** One for each page that is wanted, which has this number on all sides of its art box. */
  readonly marks: ReadonlyArray<number>
  /** For each of those pages that has hidden text to erase, all its text. */
  readonly texts: ReadonlyArray<ReadonlyArray<ShownText> | undefined>
}

const PAGE_KEYS = /^(Resources|Contents|Annots|Rotate|UserUnit|Group|(Media|Crop|Bleed|Trim)Box)$/

/** A copy that holds what the page inherits, and has no parent. */
const withoutParent = (page: PDFDict): PDFDict => {
  const alone = keepKeys(page.clone(), (name) => PAGE_KEYS.test(name))
  const ancestors = new Set([page])
  for (const node of ancestors) ancestors.add(dictAt(node, "Parent") ?? node)
  for (const name of PDFPageLeaf.InheritableEntries.map(key)) {
    const value = [...ancestors].find((node) => node.lookup(name))?.get(name)
    if (value) alone.set(name, value)
  }
  alone.set(key("Type"), key("Page"))
  return alone
}

/** PDFium and pdf-lib may number the pages of a damaged file differently, so each page is found by the mark in its art box. */
const pagesIn = (context: PDFContext, marks: ReadonlyArray<number>): Array<PDFDict> => {
  const dicts = context.enumerateIndirectObjects().flatMap(([, object]) => dictOf(object) ?? [])
  const byMark = new Map(dicts.map((dict) => [listAt(dict, "ArtBox").join(), dict]))
  return marks.map((mark) => {
    const page = byMark.get([mark, mark, mark, mark].join())
    if (page === undefined) throw new Error("its list of pages is wrong")
    return withoutParent(page)
  })
}

/** Adds the lists of `more` to those of `dict`. Any other entry of `dict` is kept. */
const merge = (dict: PDFDict, more: PDFDict): void => {
  for (const [name, value] of more.entries()) {
    const [old, added] = [dict.lookup(name), more.lookup(name)]
    if (old === undefined) dict.set(name, value)
    else if (old instanceof PDFDict && added instanceof PDFDict) merge(old, added)
    else if (old instanceof PDFArray && added instanceof PDFArray) added.asArray().forEach((item) => old.push(item))
  }
}

export const assemble = async (parts: ReadonlyArray<SavedPages>, unpack: Unpack): Promise<Uint8Array> => {
  const whole = await PDFDocument.create({ updateMetadata: false })
  for (const { bytes, marks, texts } of parts) {
    const context = await PDFParser.forBytesWithOptions(bytes).parseDocument()
    const catalog = dictOf(context.lookup(context.trailerInfo.Root))
    const pages = pagesIn(context, marks)
    pages.forEach((page, index) => texts[index] && eraseHidden(page, texts[index], unpack))
    const { kept, form } = detachAnnotations(context, catalog, pages)
    const shared = context.obj({ AcroForm: form, OCProperties: dictAt(catalog, "OCProperties") })
    const others = context
      .enumerateIndirectObjects()
      .filter(([, object]) => object instanceof PDFDict && isOfAPage(object) && !kept.has(object))
    for (const [ref] of others) context.assign(ref, PDFNull)
    dropUnusedResources(context, [...pages, shared], unpack)

    const { copy } = PDFObjectCopier.for(context, whole.context)
    for (const page of pages) {
      const leaf = PDFPageLeaf.fromMapWithContext(copy(page).asMap(), whole.context)
      whole.addPage(PDFPage.of(leaf, whole.context.register(leaf), whole))
    }
    merge(whole.catalog, copy(shared))
  }
  return whole.save({ updateFieldAppearances: false, useObjectStreams: false, objectsPerTick: Infinity })
}
