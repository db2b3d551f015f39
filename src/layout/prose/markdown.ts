/** Writes a page's blocks as Markdown. */
import { concatenated, count, groupsOf, median } from "../collections.ts"
import { boundsOf, type Box, width } from "../geometry.ts"
import type { Marker } from "../markers.ts"
import type { Inset } from "../order/items.ts"
import { wordsOfAll } from "../phrases.ts"
import { hasRightToLeft, hasUnspaced } from "../scripts.ts"
import { escapeStart, fenced } from "./escape.ts"
import { type Body, headingLevel } from "./headings.ts"
import type { Vocabulary } from "./hyphens.ts"
import { inlineMarkdown } from "./inline.ts"
import type { TextLine } from "./lines.ts"
import { type Block, isParagraph, type Paragraph } from "./paragraphs.ts"

export interface Setting {
  readonly body: Body
  readonly vocabulary: Vocabulary
  readonly writeInset: (inset: Inset) => string
  /** Whether a line is in a running head or foot. */
  readonly isRunning: (line: Box) => boolean
}

type Part =
  | { readonly kind: "written"; readonly markdown: string }
  | { readonly kind: "code"; readonly lines: ReadonlyArray<TextLine> }
  | { readonly kind: "item"; readonly paragraph: Paragraph; readonly marker: Marker }

/** In ems: an item is nested when it is indented by more than this, and in another column when by more than that. */
const NESTING = 0.6
const OTHER_COLUMN = 8
const DEEPEST_INDENT = 40

/** Fonts claim a fixed pitch that they do not have, so the words must bear it out. */
const isCode = ({ monospace, ocr, text, phrases }: TextLine): boolean => {
  if (!monospace || ocr || hasUnspaced(text) || hasRightToLeft(text)) return false
  const words = wordsOfAll(phrases)
  const pitches = words.map((word) => width(word) / word.text.length)
  const pitch = median(pitches)
  return (
    words.every((word) => !word.url && !word.struck) &&
    count(pitches, (each) => Math.abs(each - pitch) < pitch / 50) > 0.8 * words.length
  )
}

const passageLines = (paragraph: Paragraph, vocabulary: Vocabulary, skip: number): Array<string> =>
  paragraph.map((passage, index) => escapeStart(inlineMarkdown(passage, vocabulary, index === 0 ? skip : 0)))

const partOf = (block: Block, { body, vocabulary, writeInset, isRunning }: Setting): Part => {
  if (!isParagraph(block)) return { kind: "written", markdown: writeInset(block) }
  const lines = block.length === 1 ? block[0] : concatenated(block)
  const level = headingLevel(lines, body, isRunning)
  if (level > 0)
    return {
      kind: "written",
      markdown: `${"#".repeat(level)} ${inlineMarkdown(lines, vocabulary).replace(/ (#+)$/, " \\$1")}`,
    }
  if (!body.monospace && lines.every(isCode) && (lines.length > 1 || /[=(){}$#;]/.test(block[0][0].text)))
    return { kind: "code", lines }
  const [[{ marker }]] = block
  if (marker) return { kind: "item", paragraph: block, marker }
  return { kind: "written", markdown: passageLines(block, vocabulary, 0).join("\n") }
}

const codeMarkdown = (lines: ReadonlyArray<TextLine>): string => {
  const { left } = boundsOf(lines)
  const indentOf = ({
    phrases: [
      {
        words: [word],
      },
    ],
    left: start,
  }: TextLine): number => (width(word) > 0 ? Math.round(((start - left) * word.text.length) / width(word)) : 0)
  return fenced(lines.map((line) => " ".repeat(Math.min(indentOf(line), DEEPEST_INDENT)) + line.text).join("\n"))
}

const listMarkdown = (items: ReadonlyArray<Extract<Part, { kind: "item" }>>, vocabulary: Vocabulary): string => {
  let parents: Array<{ left: number; indent: string }> = []
  return items
    .map(({ paragraph, marker }) => {
      const [[{ left, size }]] = paragraph
      if (left - (parents.at(-1)?.left ?? left) > OTHER_COLUMN * size) parents = []
      parents = parents.filter((parent) => left - parent.left > NESTING * size)
      // Markdown numbers only with digits, so any other numbering stays in the item's text.
      const isNumeral = /^\d/.test(marker.text)
      const start = `${parents.at(-1)?.indent ?? ""}${isNumeral ? marker.text : "-"} `
      const indent = " ".repeat(start.length)
      parents.push({ left, indent })
      const skip = marker.kind === "number" && !isNumeral ? 0 : marker.text.length
      return start + passageLines(paragraph, vocabulary, skip).join(`\n${indent}`)
    })
    .join("\n")
}

/** Each string is a block of Markdown. */
export const markdownOf = (blocks: ReadonlyArray<Block>, setting: Setting): Array<string> =>
  groupsOf(
    blocks.map((block) => partOf(block, setting)),
    (part, previous) => part.kind === "written" || part.kind !== previous.kind,
  ).map((parts) => {
    if (parts[0].kind === "written") return parts[0].markdown
    if (parts[0].kind === "code") return codeMarkdown(parts.flatMap((part) => (part.kind === "code" ? part.lines : [])))
    return listMarkdown(
      parts.filter((part) => part.kind === "item"),
      setting.vocabulary,
    )
  })
