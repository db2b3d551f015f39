/** Removes the references from a page's annotations and fields to those of other pages, and drops the hidden ones. */
import { type PDFContext, PDFDict, PDFNumber, type PDFObject } from "@cantoo/pdf-lib"
import { HIDDEN_OR_PRINT_ONLY } from "../annotationFlags.ts"
import { dictAt, keepKeys, key, listAt } from "./objects.ts"

/** These lead from an annotation or field to the rest of its file. */
const OUTWARD_KEYS = /^(P|Dest|A|AA|PA|IRT|Lock)$/
const FORM_KEYS = /^(DA|DR|Q|NeedAppearances)$/
const STRUCTURE = /^\/(Catalog|Pages|Page|StructElem)$/

const isStructure = (dict: PDFDict): boolean => STRUCTURE.test(String(dict.lookup(key("Type"))))

/** A page, a node of the file's structure, or an annotation. A cut drops those that it does not want, whatever refers to them. */
export const isOfAPage = (dict: PDFDict): boolean =>
  isStructure(dict) || dict.has(key("MediaBox")) || (dict.has(key("Rect")) && dict.has(key("Subtype")))

const dropOutwardKeys = (dict: PDFDict): void => {
  const address = dictAt(dict, "A")?.get(key("URI"))
  keepKeys(dict, (name) => !OUTWARD_KEYS.test(name))
  if (address) dict.set(key("A"), dict.context.obj({ S: "URI", URI: address }))
  // A signature refers to the whole file.
  dictAt(dict, "V")?.delete(key("Reference"))
  // Some writers give a page as the parent.
  const parent = dictAt(dict, "Parent")
  if (parent && isStructure(parent)) dict.delete(key("Parent"))
}

export interface Annotated {
  /** The annotations, and the fields above them. */
  readonly kept: ReadonlySet<PDFObject | undefined>
  /** With only the branches that hold the pages' widgets. Undefined when they have none. */
  readonly form: PDFDict | undefined
}

export const detachAnnotations = (
  context: PDFContext,
  catalog: PDFDict | undefined,
  pages: Array<PDFDict>,
): Annotated => {
  const dictFor = (entry: PDFObject): PDFDict => context.lookup(entry, PDFDict)
  const isDict = (entry: PDFObject | undefined): boolean => context.lookup(entry) instanceof PDFDict
  const parentOf = (node: PDFObject): PDFObject | undefined => [dictFor(node).get(key("Parent"))].find(isDict)

  const isShown = (entry: PDFObject): boolean => {
    const flags = dictFor(entry).lookup(key("F"))
    return !(flags instanceof PDFNumber && flags.asNumber() & HIDDEN_OR_PRINT_ONLY)
  }
  const annotations = pages.flatMap((page) => {
    const shown = listAt(page, "Annots").filter(isDict).filter(isShown)
    page.set(key("Annots"), context.obj(shown))
    return shown
  })
  for (const annotation of annotations) dropOutwardKeys(dictFor(annotation))
  const nodes = new Set(annotations.filter((entry) => dictFor(entry).lookup(key("Subtype")) === key("Widget")))
  for (const node of nodes) {
    dropOutwardKeys(dictFor(node))
    nodes.add(parentOf(node) ?? node)
  }
  const families = Map.groupBy(nodes, parentOf)
  for (const [parent, kids] of families) if (parent) dictFor(parent).set(key("Kids"), context.obj(kids))

  const form = keepKeys(dictAt(catalog, "AcroForm") ?? context.obj({}), (name) => FORM_KEYS.test(name))
  form.set(key("Fields"), context.obj(families.get(undefined) ?? []))
  const fonts = dictAt(form, "DR")?.get(key("Font"))
  form.set(key("DR"), context.obj({ Font: fonts }))
  return { kept: new Set([...annotations, ...nodes].map(dictFor)), form: nodes.size > 0 ? form : undefined }
}
