/** Reads PDF objects that may be of any type, as they are in damaged files. */
import { PDFArray, type PDFContext, PDFDict, PDFName, type PDFObject, PDFRawStream, PDFStream } from "@cantoo/pdf-lib"

/** Gives a stream's content as Latin-1. `filters` are the entries of its dictionary that say how it is packed. */
export type Unpack = (packed: Uint8Array, filters: string) => string

const MAX_FILTER_DEPTH = 3

export const key = (name: string): PDFName => PDFName.of(name)

export const dictOf = (value: PDFObject | undefined): PDFDict | undefined =>
  value instanceof PDFStream ? value.dict : value instanceof PDFDict ? value : undefined

export const dictAt = (dict: PDFDict | undefined, name: string): PDFDict | undefined => dictOf(dict?.lookup(key(name)))

export const listAt = (dict: PDFDict | undefined, name: string): Array<PDFObject> => {
  const value = dict?.lookup(key(name))
  return value instanceof PDFArray ? value.asArray() : value ? [value] : []
}

export const keepKeys = (dict: PDFDict, isKept: (name: string) => boolean): PDFDict => {
  for (const name of dict.keys()) if (!isKept(name.decodeText())) dict.delete(name)
  return dict
}

/** A name as a content stream writes it, with its escapes undone. */
export const plainName = (name: string): string =>
  name.replaceAll(/#([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))

/** In PDF's syntax, with no reference to another object. */
const serialise = (context: PDFContext, object: PDFObject | undefined, depth = 0): string => {
  const value = depth > MAX_FILTER_DEPTH ? undefined : context.lookup(object)
  const spell = (parts: Array<PDFObject>): string => parts.map((part) => serialise(context, part, depth + 1)).join(" ")
  if (value instanceof PDFArray) return `[${spell(value.asArray())}]`
  return value instanceof PDFDict ? `<<${spell(value.entries().flat())}>>` : (value?.toString() ?? "null")
}

/** A stream's unpacked content. Empty for any other object. */
export const unpackedStream = (context: PDFContext, object: PDFObject, unpack: Unpack): string => {
  const stream = context.lookup(object)
  if (!(stream instanceof PDFRawStream)) return ""
  const entry = (name: string): string => `/${name} ${serialise(context, stream.dict.get(key(name)))}`
  return unpack(stream.contents, `${entry("Filter")} ${entry("DecodeParms")}`)
}
