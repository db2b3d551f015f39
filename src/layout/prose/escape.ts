/** Keeps a PDF's text from turning into Markdown or HTML, and changes as little as that takes. */
import { plainText } from "../glyphs/characters.ts"

/** An HTML tag, comment or autolink, the join of a link or image, and a strike's tildes; with the backslashes that would undo an escape. */
const INLINE = /(\\*)(<(?=[A-Za-z/!?])|(?<=\])\(|~(?=~)|(?<=~)~)/g
/** A heading, quotation, table row, bullet, fence or link definition, and a line that would underline or rule. */
const BLOCK = /^(?:#{1,6}(?: |$)|[>|]|[-+*](?: |$)|```|~~~|\[[^\]]+\]:|[-=_*:| ]+$)/
const NUMBERED = /^(\d{1,9})([.)])(?= |$)/

export const escapeInline = (text: string): string =>
  text.includes("<") || text.includes("](") || text.includes("~~") ? text.replace(INLINE, "$1$1\\$2") : text

/** For text that has been through `escapeInline` and will begin a line. */
export const escapeStart = (text: string): string => (BLOCK.test(text) ? `\\${text}` : text.replace(NUMBERED, "$1\\$2"))

/** A fence longer than any run of backticks in the code. */
export const fenced = (code: string): string => {
  const longest = (code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2)
  const fence = "`".repeat(longest + 1)
  return `${fence}\n${code}\n${fence}`
}

/** Any text from a PDF, as one line of Markdown that says just that. */
export const escapeLine = (text: string): string => escapeStart(escapeInline(plainText(text).trim()))
