/** Parses the XML inside a PDF: XFA packets and rich text. The parser is loaded at first use. */
import type * as HtmlParser from "htmlparser2"
import { createRequire } from "node:module"

export interface XmlElement {
  /** Without its namespace prefix. */
  readonly name: string
  readonly attributes: Readonly<Record<string, string>>
  readonly children: ReadonlyArray<XmlNode>
}

export type XmlNode = XmlElement | string

const MAX_TAGS = 500_000
const MAX_DEPTH = 200
const BREAKS_LINE = new Set(["p", "br", "div", "li"])

/** Undefined when the XML is cut off, or past a limit. A strict parser would refuse many real forms. */
export const parseXml = (xml: string): Array<XmlNode> | undefined => {
  if (xml === "") return []
  const { Parser } = createRequire(import.meta.url)("htmlparser2") as typeof HtmlParser
  const open: Array<Array<XmlNode>> = [[]]
  let tags = 0
  let isTooLarge = false
  const parser: HtmlParser.Parser = new Parser(
    {
      onopentag(name, attributes) {
        const children: Array<XmlNode> = []
        open.at(-1)?.push({ name: name.slice(name.indexOf(":") + 1), attributes, children })
        open.push(children)
        isTooLarge ||= ++tags > MAX_TAGS || open.length > MAX_DEPTH
        if (isTooLarge) parser.pause()
      },
      ontext: (text) => open.at(-1)?.push(text),
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  )
  // Rich text is XHTML, which has this entity too.
  parser.write(xml.replaceAll("&nbsp;", "&#160;"))
  if (isTooLarge || open.length > 1) return undefined
  parser.end()
  return open[0]
}

export const elementsOf = (nodes: ReadonlyArray<XmlNode>): Array<XmlElement> =>
  nodes.filter((node) => typeof node !== "string")

export const childNamed = (nodes: ReadonlyArray<XmlNode>, name: string): XmlElement | undefined =>
  nodes.find((node): node is XmlElement => typeof node !== "string" && node.name === name)

/** The text within the nodes, with a line break after each XHTML paragraph. */
export const innerText = (nodes: ReadonlyArray<XmlNode>): string =>
  nodes
    .map((node) =>
      typeof node === "string" ? node : innerText(node.children) + (BREAKS_LINE.has(node.name) ? "\n" : ""),
    )
    .join("")
