/** Writes a page's blocks, and a table's cells, as Markdown. */
import { concatenated, gather, groupsOf, median, share } from "../../internal/collections.ts"
import { boundsOf, rowsOf, width } from "../geometry.ts"
import type { Marker } from "../markers.ts"
import { isLeader, isStandIn, type Phrase, phrasesOf, textOfAll, wordsOfAll } from "../phrases.ts"
import { hasRightToLeft, hasUnspaced } from "../scripts.ts"
import type { Word } from "../word.ts"
import { type Block, isParagraph } from "./blocks.ts"
import { escapeInline, escapeStart, fenced } from "./escape.ts"
import { headingLevel, type Setting } from "./headings.ts"
import { leadingInto, type Vocabulary } from "./hyphens.ts"
import { merged, type Stretch, type TextLine, textLineOf } from "./lines.ts"
import type { Paragraph } from "./paragraphs.ts"

/** In ems: an item is nested when it is indented by more than this, and in another column when by more than that. */
const NESTING = 0.6
const OTHER_COLUMN = 8
const DEEPEST_INDENT = 40
/** In a listing that is set on a grid wider than its font, a long word has a wider pitch than a short one. */
const UNEVENNESS = 0.05

/** Fonts claim a fixed pitch that they do not have, so the words must bear it out. */
function isCode({ monospace, style, text, phrases }: TextLine): boolean {
  if (!monospace || style.ocr || hasUnspaced(text) || hasRightToLeft(text)) return false
  const words = wordsOfAll(phrases)
  const pitches = words.filter((word) => word.text.length > 1).map(pitchOf)
  const pitch = median(pitches)
  const isEven = share(pitches, (own) => Math.abs(own - pitch) >= UNEVENNESS * pitch) < 0.2
  return isEven && words.every((word) => !word.url && !word.struck)
}

const pitchOf = (word: Word): number => width(word) / word.text.length

/** A heading's kind is its level. */
function kindOf(block: Block, setting: Setting): number | "code" | "item" | "text" {
  if (!isParagraph(block)) return "text"
  const lines = concatenated(block)
  const { marker, text } = block[0][0]
  const isListing = !setting.body.monospace && lines.every(isCode) && (lines.length > 1 || /[=(){}$#;]/.test(text))
  return headingLevel(lines, setting) || (isListing ? "code" : marker ? "item" : "text")
}

function codeMarkdown(lines: ReadonlyArray<TextLine>): string {
  const { left } = boundsOf(lines)
  const indentOf = (line: TextLine) => Math.round((line.left - left) / (pitchOf(line.phrases[0].words[0]) || Infinity))
  return fenced(lines.map((line) => " ".repeat(Math.min(indentOf(line), DEEPEST_INDENT)) + line.text).join("\n"))
}

const passageLines = (paragraph: Paragraph, vocabulary: Vocabulary, skip = 0): Array<string> =>
  paragraph.map((passage, index) => escapeStart(inlineMarkdown(passage, vocabulary, index === 0 ? skip : 0)))

function listMarkdown(items: ReadonlyArray<Paragraph>, vocabulary: Vocabulary): string {
  let parents: Array<{ left: number; indent: string }> = []
  const written = items.map((item) => {
    const { left, size } = item[0][0]
    const marker = item[0][0].marker as Marker
    if (left - (parents.at(-1)?.left ?? left) > OTHER_COLUMN * size) parents = []
    parents = parents.filter((parent) => left - parent.left > NESTING * size)
    // Markdown numbers only with digits, so any other numbering stays in the item's text.
    const isNumeral = /^\d/.test(marker.text)
    const start = `${parents.at(-1)?.indent ?? ""}${isNumeral ? marker.text : "-"} `
    const indent = " ".repeat(start.length)
    parents.push({ left, indent })
    const skip = marker.kind === "number" && !isNumeral ? 0 : marker.text.length
    return start + passageLines(item, vocabulary, skip).join(`\n${indent}`)
  })
  return written.join("\n")
}

/** Neighbouring items make one list, and neighbouring code one listing. */
export function markdownOf(blocks: ReadonlyArray<Block>, setting: Setting, vocabulary: Vocabulary): string {
  const groups = groupsOf(
    blocks.map((block) => ({ block, kind: kindOf(block, setting) })),
    ({ kind }, above) => kind !== above.kind || (kind !== "code" && kind !== "item"),
  )
  const written = groups.map((group) => {
    const { block, kind } = group[0]
    if (!isParagraph(block)) return block.write()
    if (kind === "text") return passageLines(block, vocabulary).join("\n")
    const paragraphs = group.map((each) => each.block as Paragraph)
    if (kind === "item") return listMarkdown(paragraphs, vocabulary)
    const lines = gather(paragraphs, concatenated)
    if (kind === "code") return codeMarkdown(lines)
    return `${"#".repeat(kind)} ${inlineMarkdown(lines, vocabulary).replace(/ (#+)$/, " \\$1")}`
  })
  return written.join("\n\n")
}

const bare = (address: string): string =>
  address.toLowerCase().replace(/^(?:https?:\/\/|mailto:|tel:)?(?:www\.)?|\/$|\s/g, "")

/** Whether the text already shows the address, or a piece of an address that was wrapped. */
const showsAddress = (text: string, url: string): boolean => {
  const shown = bare(text.replace(/^[<(["“]+|[>)\]"”]+$/g, ""))
  return shown === bare(url) || (/\w\/\w/.test(shown) && bare(url).includes(shown))
}

const percentEncoded = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`

const linked = (text: string, url: string): string => {
  const label = text.slice(0, text.search(/[^.,;: ][.,;: ]*$/) + 1)
  if (label === "" || showsAddress(label, url)) return escapeInline(text)
  const safeLabel = label.replace(/[\\[\]<]/g, "\\$&")
  return `[${safeLabel}](${url.replace(/[ ()<>\\|`]/g, percentEncoded)})${text.slice(label.length)}`
}

const stretchMarkdown = ({ text, url, struck }: Stretch): string => {
  const written = url === undefined ? escapeInline(text) : linked(text, url)
  return struck ? written.replace(/\S(?:.*\S)?/, "~~$&~~") : written
}

/** `skip` is the number of characters to leave off the start: a list item's marker. */
function inlineMarkdown(lines: ReadonlyArray<TextLine>, vocabulary: Vocabulary, skip = 0): string {
  const stretches = gather(lines, (line, index) => {
    const next = lines[index + 1]
    return line.stretches.map(({ text: whole, url, struck }, place) => {
      const text = skip > 0 && index + place === 0 ? whole.slice(skip).trimStart() : whole
      const isLast = next && place === line.stretches.length - 1
      return { text: isLast ? leadingInto(text, next.text, vocabulary) : text, url, struck }
    })
  })
  return merged(stretches).reduce((markdown, stretch) => markdown + stretchMarkdown(stretch), "")
}

/** Writes a table's cell, or any other few phrases. Turned text comes after the upright, in its own order. */
export function cellMarkdown(cell: ReadonlyArray<Phrase>, vocabulary: Vocabulary): string {
  const isPlain = cell.every(({ plain }) => plain)
  if (isPlain && cell.length < 2) return escapeInline(textOfAll(cell))
  const words = wordsOfAll(cell).filter((word) => !isLeader(word))
  const turned = gather(words.filter(isStandIn), (standIn) => standIn.words)
  const parts = isPlain ? [cell] : [phrasesOf(words.filter((word) => !isStandIn(word))), phrasesOf(turned)]
  const lines = gather(parts, (phrases) => rowsOf(phrases)).map((row) => textLineOf(row, false))
  return inlineMarkdown(lines, vocabulary).replaceAll("  ", " ")
}
