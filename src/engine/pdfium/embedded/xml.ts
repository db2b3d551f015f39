/** Parses the XML inside a PDF: XFA packets and rich text. The parser is loaded at first use. */
import { createRequire } from "node:module"
import type * as FastXml from "fast-xml-parser"

export interface XmlElement {
  /** Without its namespace prefix. */
  readonly name: string
  readonly attributes: Readonly<Record<string, string>>
  readonly children: ReadonlyArray<XmlNode>
}

export type XmlNode = XmlElement | string

/** The parser's form of a node: its name keys its children, beside one key for attributes. */
type Parsed = Readonly<Record<string, unknown>>

/** The parser takes some hundreds of bytes of memory for each. */
const MAX_TAGS = 500_000
const TEXT = "#text"
const ATTRIBUTES = ":@"
/** The parser trips on a processing instruction with an apostrophe in it, and form designers leave many. */
const INSTRUCTION = /<\?[^?]*\?>/g
const BREAKS_LINE = new Set(["p", "br", "div", "li"])

const nodeOf = (parsed: Parsed): XmlNode => {
  const [name = TEXT] = Object.keys(parsed)
  if (name === TEXT) return parsed[TEXT] as string
  const attributes = (parsed[ATTRIBUTES] ?? {}) as XmlElement["attributes"]
  return { name, attributes, children: (parsed[name] as Array<Parsed>).map(nodeOf) }
}

/** Undefined when the XML is beyond reading. */
export const parseXml = (xml: string): Array<XmlNode> | undefined => {
  if (xml === "") return []
  if (xml.split("<", MAX_TAGS + 1).length > MAX_TAGS) return undefined
  const { XMLParser } = createRequire(import.meta.url)("fast-xml-parser") as typeof FastXml
  const parser = new XMLParser({
    preserveOrder: true,
    removeNSPrefix: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    ignorePiTags: true,
    parseTagValue: false,
    trimValues: false,
    htmlEntities: true,
  })
  try {
    return (parser.parse(xml.replaceAll(INSTRUCTION, "")) as Array<Parsed>).map(nodeOf)
  } catch {
    return undefined
  }
}

export const elementsOf = (nodes: ReadonlyArray<XmlNode>): Array<XmlElement> =>
  nodes.filter((node) => typeof node !== "string")

/** The text within the nodes, with a line break after each XHTML paragraph. */
export const textOf = (nodes: ReadonlyArray<XmlNode>): string =>
  nodes
    .map((node) => (typeof node === "string" ? node : textOf(node.children) + (BREAKS_LINE.has(node.name) ? "\n" : "")))
    .join("")
