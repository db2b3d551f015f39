/** Writes wrapped lines as one line of Markdown. */
import { gather } from "../collections.ts"
import { rowsOf } from "../geometry.ts"
import { isLeader, isStandIn, type Phrase, phrasesOf, textOfAll, wordsOfAll } from "../phrases.ts"
import { escapeInline } from "./escape.ts"
import { leadingInto, type Vocabulary } from "./hyphens.ts"
import { merged, type Stretch, type TextLine, textLineOf } from "./lines.ts"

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
export function inlineMarkdown(lines: ReadonlyArray<TextLine>, vocabulary: Vocabulary, skip = 0): string {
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
