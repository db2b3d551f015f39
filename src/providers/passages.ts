/** The built-in `local/passages` model. It writes nothing of its own: it quotes what best fits the prompt. */
import { hasSubject } from "../retrieval/query.ts"
import { hitsOf, rank } from "../retrieval/rank.ts"
import type { Quote, Reply, Request, SentPage } from "../domain/model.ts"

const MAX_PASSAGES = 5
/** A shorter block, such as a heading or a label, is joined to what follows it. */
const MIN_LENGTH = 100
const MAX_LENGTH = 900

/** `markdown` is what is shown. `quote` is one unbroken stretch of the page, so it lacks a repeated table header. */
type Passage = SentPage & Quote
type Piece = Pick<Passage, "markdown" | "quote">

/** Cuts a long block between lines or sentences. Each piece of a table keeps the table's header. */
const piecesOf = (block: string): Array<Piece> => {
  if (block.length <= MAX_LENGTH) return [{ markdown: block, quote: block }]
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
  return [...pieces, piece].map((text, index) => {
    const markdown = header + text.trim()
    return { markdown, quote: index === 0 ? markdown : text.trim() }
  })
}

const passagesOf = ({ name, page, markdown }: SentPage): Array<Passage> => {
  const pieces: Array<Piece> = []
  for (const piece of markdown.split(/\n{2,}/).flatMap(piecesOf)) {
    const last = pieces.at(-1)
    if (last !== undefined && last.markdown.length < MIN_LENGTH) {
      pieces[pieces.length - 1] = {
        markdown: `${last.markdown}\n\n${piece.markdown}`,
        quote: `${last.quote}\n\n${piece.quote}`,
      }
    } else if (piece.markdown.trim() !== "") pieces.push(piece)
  }
  return pieces.map((piece) => ({ name, page, ...piece }))
}

const choose = ({ pages, prompt }: Request): { readonly lead: string; readonly passages: ReadonlyArray<Passage> } => {
  const files = [...Map.groupBy(pages.flatMap(passagesOf), ({ name }) => name).values()]
  const documents = files.map((passages) => ({ pages: passages.sort((a, b) => a.page - b.page), outline: [] }))
  const pointed = hasSubject(prompt)
  const best = pointed ? hitsOf(rank(documents, prompt)).slice(0, MAX_PASSAGES) : []
  if (best.length > 0) {
    return { lead: "Passages that best fit the prompt, quoted as they are", passages: best.map(({ sheet }) => sheet) }
  }
  return {
    lead: `${pointed ? "No passage shares a word with the prompt" : "The prompt names no subject"}. These are the opening passages`,
    passages: documents.flatMap(({ pages }) => pages.slice(0, Math.ceil(MAX_PASSAGES / files.length))),
  }
}

const blockQuote = ({ name, page, markdown }: Passage): string =>
  `${name}, page ${page}:\n${markdown.replace(/^/gm, "> ").replace(/ $/gm, "")}`

export const answerWithPassages = (request: Request): Reply => {
  const { lead, passages } = choose(request)
  return {
    text: [`${lead} (no model wrote an answer):`, ...passages.map(blockQuote)].join("\n\n"),
    truncated: false,
    ...(request.cite && { quotes: passages.map(({ name, page, quote }) => ({ name, page, quote })) }),
  }
}
