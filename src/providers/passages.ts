/** The built-in `local/passages` model. It writes nothing of its own: it quotes what best fits the prompt. */
import * as Effect from "effect/Effect"
import { blocksOf, split } from "../domain/markdown.ts"
import type { Quote, Reply, Request, SentPage } from "../domain/model.ts"
import { hasSubject } from "../retrieval/query.ts"
import { hitsOf, rank } from "../retrieval/rank.ts"

const MAX_PASSAGES = 5
/** A shorter block, such as a heading or a label, is joined to what follows it. */
const SHORTEST_PASSAGE = 100
const LONGEST_PASSAGE = 900

/** `markdown` is what is shown. `quote` is one unbroken stretch of the page, so it lacks a repeated table header. */
type Passage = SentPage & Quote

const passagesOf = ({ name, page, markdown }: SentPage): Array<Passage> => {
  const passages: Array<Passage> = []
  for (const { header, text } of blocksOf(markdown).flatMap(({ source }) => split(source, { size: LONGEST_PASSAGE }))) {
    const short = (passages.at(-1)?.markdown.length ?? SHORTEST_PASSAGE) < SHORTEST_PASSAGE ? passages.pop() : undefined
    const after = (before: string | undefined, own: string): string => (before ? `${before}\n\n${own}` : own).trim()
    passages.push({ name, page, markdown: after(short?.markdown, header + text), quote: after(short?.quote, text) })
  }
  return passages
}

const blockQuote = ({ name, page, markdown }: Passage): string =>
  `${name}, page ${page}:\n${markdown.replace(/^/gm, "> ").replace(/ $/gm, "")}`

export const quotePassages = Effect.fnUntraced(function* ({ pages, prompt, cite }: Request): Effect.fn.Return<Reply> {
  const files = [...Map.groupBy(pages.flatMap(passagesOf), ({ name }) => name).values()]
  const documents = files.map((passages) => ({ pages: passages.sort((a, b) => a.page - b.page), outline: [] }))
  const hits = hasSubject(prompt) ? hitsOf(yield* rank(documents, prompt)) : undefined
  const [lead, passages] = hits?.length
    ? ["Passages that best fit the prompt, quoted as they are", hits.slice(0, MAX_PASSAGES).map(({ page }) => page)]
    : [
        `${hits ? "No passage shares a word with the prompt" : "The prompt names no subject"}. These are the opening passages`,
        files.flatMap((all) => all.slice(0, Math.ceil(MAX_PASSAGES / files.length))),
      ]
  return {
    text: [`${lead} (no model wrote an answer):`, ...passages.map(blockQuote)].join("\n\n"),
    truncated: false,
    ...(cite && { quotes: passages.map(({ name, page, quote }) => ({ name, page, quote })) }),
  }
})
