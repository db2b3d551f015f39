/** Drops the resources that nothing draws with. Pages often share one list, which then holds the images of them all. */
import { PDFArray, type PDFContext, type PDFDict, type PDFObject } from "@cantoo/pdf-lib"
import { dictAt, dictOf, keepKeys, key, listAt, plainName, type Unpack, unpackedStream } from "./objects.ts"

/** An editor's own data on a placed figure may be a whole other document. */
const NOT_DRAWN = /^(PieceInfo|Metadata|AF)$/
/** Colour spaces are also used without being named, and show nothing. */
const KEPT_WHOLE = "ColorSpace"
// oxlint-disable-next-line no-control-regex -- PDF counts a zero byte as space.
const NAME = /\/([^\0\t\n\f\r /[\]<>(){}%]*)((?:[\0\t\n\f\r ]|%[^\n\r]*[\n\r])+Do)?/g

/** An image or form may have the name of a font, so its name counts only where it is drawn. */
const useOf = (name: string, isDrawn: boolean): string => (isDrawn ? "Do " : "/") + name

const usesIn = (content: string): Set<string> => {
  const uses = new Set<string>()
  for (const [, name = "", drawn] of content.matchAll(NAME)) uses.add(useOf(plainName(name), drawn !== undefined))
  return uses
}

/** The content of a form, pattern, mask or appearance, of a Type 3 font's glyphs, or of a page. */
const streamsOf = (object: PDFObject, dict: PDFDict): Array<PDFObject> => {
  if (object === dict) return dictAt(dict, "CharProcs")?.values() ?? listAt(dict, "Contents")
  return dict.has(key("BBox")) || dict.lookup(key("Subtype")) === key("Form") ? [object] : []
}

/** Goes through all that can be reached from the roots. */
export const dropUnusedResources = (context: PDFContext, roots: ReadonlyArray<PDFObject>, unpack: Unpack): void => {
  const borrowed = new Map<PDFObject, ReadonlyArray<string>>()

  const unpacked = (content: PDFObject): string => unpackedStream(context, content, unpack)

  const prune = (object: PDFObject, dict: PDFDict): Array<string> => {
    if (object !== dict) keepKeys(dict, (name) => !NOT_DRAWN.test(name))
    const uses = usesIn(streamsOf(object, dict).map(unpacked).join(" "))
    const follow = (value: PDFObject): void => visit(value).forEach((use) => uses.add(use))
    for (const [name, value] of dict.entries()) if (name !== key("Resources")) follow(value)

    const all = dictAt(dict, "Resources")
    const kept = context.obj({})
    if (dict.has(key("Resources"))) dict.set(key("Resources"), kept)
    const lists = (all?.keys() ?? []).flatMap((kind) => {
      const from = dictOf(all?.lookup(kind))
      if (from === undefined) return []
      const to = kind === key(KEPT_WHOLE) ? from : context.obj({})
      kept.set(kind, to)
      const entries = from
        .entries()
        .map((entry) => [useOf(entry[0].decodeText(), kind === key("XObject")), entry] as const)
      return [{ to, entries: new Map(entries) }]
    })

    const lacking: Array<string> = []
    for (const use of uses) {
      for (const { to, entries } of lists) {
        const entry = entries.get(use)
        if (entry === undefined) continue
        to.set(...entry)
        follow(entry[1])
      }
      if (!lists.some(({ entries }) => entries.has(use))) lacking.push(use)
    }
    return lacking
  }

  /** Gives the resources that the object lacks, which it takes from whatever draws it. */
  const visit = (entry: PDFObject): ReadonlyArray<string> => {
    const object = context.lookup(entry)
    const dict = dictOf(object)
    if (object === undefined || !(dict || object instanceof PDFArray)) return []
    if (!borrowed.has(object)) {
      borrowed.set(object, [])
      borrowed.set(object, object instanceof PDFArray ? object.asArray().flatMap(visit) : prune(object, dict!))
    }
    return borrowed.get(object) ?? []
  }

  roots.forEach(visit)
}
