/** Writes wrapped lines as one line of Markdown. */
import { groupsOf } from "../collections.ts"
import { escapeInline } from "./escape.ts"
import { leadingInto, type Vocabulary } from "./hyphens.ts"
import type { Line, Span } from "./lines.ts"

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

/** `skip` is the number of characters to leave off the start: a list item's marker. */
export const inlineMarkdown = (lines: ReadonlyArray<Line>, vocabulary: Vocabulary, skip = 0): string => {
  const spans: Array<Span> = []
  lines.forEach((line, index) => {
    const next = lines[index + 1]
    for (const span of line.spans) {
      const own = spans.length === 0 ? span.text.slice(skip).trimStart() : span.text
      const text = span !== line.spans.at(-1) ? own && `${own} ` : next ? leadingInto(own, next.text, vocabulary) : own
      spans.push({ text, url: span.url })
    }
  })
  return groupsOf(spans, (span, previous) => span.url !== previous.url)
    .map((group) => {
      const text = group.map((span) => span.text).join("")
      return group[0].url === undefined ? escapeInline(text) : linked(text, group[0].url)
    })
    .join("")
}
