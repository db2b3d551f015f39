/** Reads an XFA form's XML. PDFium cannot lay such a form out, but its data and wording are there to be read. */
import type { PdfFile } from "../file.ts"
import { oneLine } from "../strings.ts"
import { labelFinder } from "./choices.ts"
import { childNamed, elementsOf, parseXml, innerText, type XmlNode } from "./xml.ts"

export interface Datum {
  /** Such as `applicant.child[2].name`. */
  readonly path: string
  readonly value: string
}

const XFA_FULL = 2
const MAX_PACKET_BYTES = 20_000_000
/** Longer than any word: an image, a signature or an attachment, in base64. */
const ENCODED = /^(?:[\w+/=]{60,} ?){4}/

/** Whether the file says that a viewer must lay its pages out from the XML. */
export const needsRendering = ({ api, document }: PdfFile): boolean => api.FPDF_GetFormType(document) === XFA_FULL

/** The contents of one packet: none if the form lacks it, undefined if it cannot be read. */
const packetOf = ({ api, memory, document }: PdfFile, name: string): ReadonlyArray<XmlNode> | undefined => {
  const names = Array.from({ length: api.FPDF_GetXFAPacketCount(document) }, (_, index) =>
    memory.utf8((...out) => api.FPDF_GetXFAPacketName(document, index, ...out)),
  )
  // A form that is not split into packets is one stream with no name.
  const index = names.includes(name) ? names.lastIndexOf(name) : names.indexOf("")
  if (index < 0) return []
  const fill = memory.sized((...out) => api.FPDF_GetXFAPacketContent(document, index, ...out))
  const size = fill(0, 0)
  const nodes = size <= MAX_PACKET_BYTES ? parseXml(new TextDecoder().decode(memory.bytes(fill, size))) : undefined
  return nodes && (childNamed(childNamed(nodes, "xdp")?.children ?? nodes, name)?.children ?? [])
}

const dataIn = (nodes: ReadonlyArray<XmlNode>, parent: string): Array<Datum> => {
  const elements = elementsOf(nodes)
  const namesakes = Map.groupBy(elements, (element) => element.name)
  const counts = new Map<string, number>()
  return elements.flatMap(({ name, children }) => {
    counts.set(name, (counts.get(name) ?? 0) + 1)
    const path = parent + name + (namesakes.get(name)?.length === 1 ? "" : `[${counts.get(name)}]`)
    const isGroup = elementsOf(children).length > 0 && childNamed(children, "body") === undefined
    if (isGroup) return dataIn(children, `${path}.`)
    const value = oneLine(innerText(children))
    return value === "" ? [] : [{ path, value: ENCODED.test(value) ? "(encoded data)" : value }]
  })
}

const filledIn = (datasets: ReadonlyArray<XmlNode>): Array<Datum> => {
  const data = childNamed(datasets, "data")?.children ?? []
  const [root, second] = elementsOf(data)
  const hasOneRoot = root !== undefined && second === undefined && elementsOf(root.children).length > 0
  return dataIn(hasOneRoot ? root.children : data, "")
}

const wordingIn = (nodes: ReadonlyArray<XmlNode>): Array<string> =>
  elementsOf(nodes).flatMap(({ name, attributes, children }) => {
    if (name !== "draw" && name !== "field") return name === "proto" ? [] : wordingIn(children)
    const isButton = childNamed(childNamed(children, "ui")?.children ?? [], "button") !== undefined
    const holder = name === "draw" ? children : (childNamed(children, "caption")?.children ?? [])
    const parts = elementsOf(childNamed(holder, "value")?.children ?? []).filter((part) => part.name !== "image")
    const text = oneLine(innerText(parts))
    if (text === "" || isButton || (attributes["presence"] ?? "visible") !== "visible") return []
    return [name === "field" && attributes["name"] ? `${text} (${attributes["name"]})` : text]
  })

export interface XfaForm {
  /** The values that are filled in, as stored. Undefined when they cannot be read. */
  readonly data: ReadonlyArray<Datum> | undefined
  /** Gives each choice its label, with its code in brackets. */
  readonly labelled: (data: ReadonlyArray<Datum>) => Array<Datum>
  /** The headings, questions and captions, in order. A caption is followed by the name of its field. */
  readonly wording: () => Array<string> | undefined
}

export const readXfa = (file: PdfFile): XfaForm => {
  const datasets = packetOf(file, "datasets")
  // The template is large, and most forms do without it.
  let parsed: ReadonlyArray<XmlNode> | undefined
  const template = (): ReadonlyArray<XmlNode> | undefined => (parsed ??= packetOf(file, "template"))
  return {
    data: datasets && filledIn(datasets),
    labelled(data) {
      if (data.length === 0) return []
      const findLabel = labelFinder([...(template() ?? []), ...(packetOf(file, "form") ?? [])], datasets ?? [])
      return data.map(({ path, value }) => {
        const label = findLabel(path, value) ?? value
        return { path, value: label === value ? value : `${label} (${value})` }
      })
    },
    wording: () => template() && wordingIn(template()!),
  }
}
