/** Joins saved pages into one PDF, with all that they need to look the same and nothing of any other page. */
import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFName,
  type PDFObject,
  PDFObjectCopier,
  PDFPage,
  PDFPageLeaf,
  PDFRawStream,
  PDFStream,
} from "@cantoo/pdf-lib"
import { asBuffer } from "../bytes.ts"

export interface SavedPages {
  readonly bytes: Uint8Array
  readonly pageCount: number
}

const PAGE_KEYS = /^\/(Type|Parent|Resources|Contents|Annots|Rotate|UserUnit|Group|\w+Box)$/
const FORM_KEYS = /^\/(DA|DR|Q|NeedAppearances)$/
/** These lead from an annotation to the rest of its file. */
const WAYS_OUT = ["P", "Dest", "A", "AA", "PA", "IRT", "Lock"]
const NAME = /\/([^\s/[\]<>(){}%]+)/g

const key = (name: string): PDFName => PDFName.of(name)

const dictAt = (dict: PDFDict | undefined, name: string): PDFDict | undefined => {
  const value = dict?.lookup(key(name))
  return value instanceof PDFDict ? value : undefined
}

const listAt = (dict: PDFDict | undefined, name: string): Array<PDFObject> => {
  const value = dict?.lookup(key(name))
  return value instanceof PDFArray ? value.asArray() : value ? [value] : []
}

const keepKeys = (dict: PDFDict, isKept: (name: PDFName) => boolean): PDFDict => {
  for (const name of dict.keys()) if (!isKept(name)) dict.delete(name)
  return dict
}

const namesIn = (stream: PDFObject | undefined): Array<PDFName> => {
  if (!(stream instanceof PDFRawStream)) return []
  const content = asBuffer(decodePDFRawStream(stream).decode()).toString("latin1")
  return Array.from(content.matchAll(NAME), ([, name = ""]) => key(name))
}

/** Pages often share one list of resources, which then holds the images and forms of them all. */
const dropUnusedResources = (holder: PDFDict, contents: ReadonlyArray<PDFObject>, seen: Set<PDFObject>): void => {
  const resources = dictAt(holder, "Resources")?.clone()
  if (resources === undefined) return
  holder.set(key("Resources"), resources)
  const used = new Set(contents.flatMap((content) => namesIn(holder.context.lookup(content))))
  const lists = ["XObject", "Pattern"].flatMap((kind) => {
    const list = dictAt(resources, kind)?.clone()
    if (list) resources.set(key(kind), list)
    return list ?? []
  })
  for (const name of used) {
    for (const drawn of lists.map((list) => list.lookup(name))) {
      if (!(drawn instanceof PDFStream) || drawn.dict.lookup(key("Subtype")) === key("Image")) continue
      // With no resources of its own, a form uses those of its holder.
      if (!dictAt(drawn.dict, "Resources")) for (const inner of namesIn(drawn)) used.add(inner)
      else if (!seen.has(drawn)) dropUnusedResources(drawn.dict, [drawn], seen.add(drawn))
    }
  }
  for (const list of lists) keepKeys(list, (name) => used.has(name))
}

/** Cuts the tree of fields down to the branches that hold these widgets, and gives its roots. */
const fieldsOf = ({ context }: PDFDocument, widgets: ReadonlyArray<PDFObject>): Array<PDFObject> => {
  const nodes = new Set(widgets)
  const parentOf = (node: PDFObject): PDFObject | undefined => {
    const field = context.lookup(node)
    if (!(field instanceof PDFDict)) return undefined
    // A signature refers to the whole file.
    dictAt(field, "V")?.delete(key("Reference"))
    field.delete(key("AA"))
    // Some writers give a page as the parent.
    if (field.lookup(key("Parent")) instanceof PDFPageLeaf) field.delete(key("Parent"))
    return dictAt(field, "Parent") && field.get(key("Parent"))
  }
  for (const node of nodes) nodes.add(parentOf(node) ?? node)
  const families = Map.groupBy(nodes, parentOf)
  for (const [parent, kids] of families) if (parent) context.lookup(parent, PDFDict).set(key("Kids"), context.obj(kids))
  return families.get(undefined) ?? []
}

/** Gives the page's widgets. */
const detach = (page: PDFPageLeaf, seen: Set<PDFObject>): Array<PDFObject> => {
  keepKeys(page, (name) => PAGE_KEYS.test(name.asString()))
  const resources = page.getInheritableAttribute(key("Resources"))
  if (resources) page.set(key("Resources"), resources)
  dropUnusedResources(page, listAt(page, "Contents"), seen)
  return listAt(page, "Annots").filter((entry) => {
    const annotation = page.context.lookup(entry)
    if (!(annotation instanceof PDFDict)) return false
    const address = dictAt(annotation, "A")?.get(key("URI"))
    for (const name of WAYS_OUT) annotation.delete(key(name))
    if (address) annotation.set(key("A"), page.context.obj({ S: "URI", URI: address }))
    return annotation.lookup(key("Subtype")) === key("Widget")
  })
}

/** Adds the lists of `more` to those of `dict`. Of any other entry the first stands. */
const merge = (dict: PDFDict, more: PDFDict): void => {
  for (const [name, value] of more.entries()) {
    const [old, added] = [dict.lookup(name), more.lookup(name)]
    if (old === undefined) dict.set(name, value)
    else if (old instanceof PDFDict && added instanceof PDFDict) merge(old, added)
    else if (old instanceof PDFArray && added instanceof PDFArray) added.asArray().forEach((item) => old.push(item))
  }
}

const join = async (parts: ReadonlyArray<SavedPages>): Promise<Uint8Array> => {
  const whole = await PDFDocument.create({ updateMetadata: false })
  for (const { bytes, pageCount } of parts) {
    const part = await PDFDocument.load(bytes, { updateMetadata: false, parseSpeed: Infinity })
    const pages = part.getPages().map(({ node }) => node)
    if (pages.length !== pageCount) throw new Error("its list of pages is wrong")
    const seen = new Set<PDFObject>()
    const widgets = pages.flatMap((page) => detach(page, seen))
    const form = dictAt(part.catalog, "AcroForm") ?? part.context.obj({})
    keepKeys(form, (name) => FORM_KEYS.test(name.asString()))
    form.set(key("Fields"), part.context.obj(fieldsOf(part, widgets)))

    const { copy } = PDFObjectCopier.for(part.context, whole.context)
    for (const page of pages.map(copy)) whole.addPage(PDFPage.of(page, whole.context.register(page), whole))
    const layers = dictAt(part.catalog, "OCProperties")
    const shared = { AcroForm: widgets.length > 0 ? form : undefined, OCProperties: layers }
    merge(whole.catalog, copy(part.context.obj(shared)))
  }
  return whole.save({ updateFieldAppearances: false, useObjectStreams: false, objectsPerTick: Infinity })
}

export const assemble = (parts: ReadonlyArray<SavedPages>): Promise<Uint8Array> =>
  join(parts).catch((cause: unknown) => Promise.reject(new Error("it is too damaged to be cut", { cause })))
