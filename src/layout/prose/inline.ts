/** Writes wrapped lines as one line of Markdown. */
import { escapeInline } from "./escape.ts"
import { leadingInto, type Vocabulary } from "./hyphens.ts"
import type { Stretch, TextLine } from "./lines.ts"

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

const spanMarkdown = ({ text, url, struck }: Stretch): string => {
  const written = url === undefined ? escapeInline(text) : linked(text, url)
  return struck ? written.replace(/\S(?:.*\S)?/, "~~$&~~") : written
}

/** `skip` is the number of characters to leave off the start: a list item's marker. */
export const inlineMarkdown = (lines: ReadonlyArray<TextLine>, vocabulary: Vocabulary, skip = 0): string => {
  let markdown = ""
  let open: Stretch = { text: "", url: undefined, struck: false }
  lines.forEach((line, index) => {
    const next = lines[index + 1]
    const spans = line.spans ?? [{ text: line.text, url: undefined, struck: false }]
    spans.forEach(({ text: whole, url, struck }, place) => {
      const own = skip > 0 && index + place === 0 ? whole.slice(skip).trimStart() : whole
      const text = next && place === spans.length - 1 ? leadingInto(own, next.text, vocabulary) : own
      const goesOn = url === open.url && struck === open.struck
      if (!goesOn) markdown += spanMarkdown(open)
      open = { text: goesOn ? open.text + text : text, url, struck }
    })
  })
  return markdown + spanMarkdown(open)
}
