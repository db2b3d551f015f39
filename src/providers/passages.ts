/** The built-in `local/passages` model. It writes nothing of its own: it quotes what best fits the prompt. */
import { rank } from "../retrieval/rank.ts"
import { termsOf } from "../retrieval/terms.ts"
import type { Reply, Request, SentPage } from "./model.ts"

const MAX_PASSAGES = 5
/** A shorter block, such as a heading or a label, is joined to what follows it. */
const MIN_LENGTH = 100
const MAX_LENGTH = 900

/** Cuts a long block between lines or sentences. Each piece of a table keeps the table's header. */
const piecesOf = (block: string): Array<string> => {
  if (block.length <= MAX_LENGTH) return [block]
  const header = /^\|.*\n\|[-| :]+\n/.exec(block)?.[0] ?? ""
  const pieces: Array<string> = []
  let piece = ""
  for (const unit of block.slice(header.length).split(header === "" ? /(?<=\n|[.!?] |。)/ : /(?<=\n)/)) {
    if (piece !== "" && piece.length + unit.length > MAX_LENGTH) {
      pieces.push(piece)
      piece = ""
    }
    piece += unit
  }
  return [...pieces, piece].map((text) => header + text.trim())
}

const passagesOf = (page: SentPage): Array<SentPage> => {
  const passages: Array<string> = []
  for (const piece of page.markdown.split(/\n{2,}/).flatMap(piecesOf)) {
    const last = passages.at(-1)
    if (last !== undefined && last.length < MIN_LENGTH) passages[passages.length - 1] = `${last}\n\n${piece}`
    else if (piece.trim() !== "") passages.push(piece)
  }
  return passages.map((markdown) => ({ ...page, markdown }))
}

const quote = ({ name, page, markdown }: SentPage): string =>
  `${name}, page ${page}:\n${markdown.replace(/^/gm, "> ").replace(/ $/gm, "")}`

export const quotePassages = ({ pages, prompt }: Request): string => {
  const passages = pages.flatMap(passagesOf)
  const best = rank(passages, prompt).slice(0, MAX_PASSAGES)
  if (best.length > 0) {
    return [
      "Passages that best fit the prompt, quoted as they are (no model wrote an answer):",
      ...best.map(quote),
    ].join("\n\n")
  }
  const files = [...Map.groupBy(passages, ({ name }) => name).values()]
  const openings = files.flatMap((file) => file.slice(0, Math.ceil(MAX_PASSAGES / files.length)))
  const why = termsOf(prompt).length === 0 ? "The prompt names no subject" : "No passage shares a word with the prompt"
  return [`${why}. These are the opening passages (no model wrote an answer):`, ...openings.map(quote)].join("\n\n")
}

export const answerWithPassages = (request: Request): Reply => ({ text: quotePassages(request), truncated: false })
