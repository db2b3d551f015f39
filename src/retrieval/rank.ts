/** Ranks pieces of Markdown by how well they fit a prompt, with BM25. */
import MiniSearch from "minisearch"
import { termOf, termsOf, wordsOf } from "./terms.ts"

const HEADING_WEIGHT = 2

const withPairs = (terms: ReadonlyArray<string>): Array<string> =>
  terms.flatMap((term, index) => (index === 0 ? [term] : [term, `${terms[index - 1]} ${term}`]))

/** The items that share a term with the prompt, best first. */
export const rank = <Item extends { readonly markdown: string }>(
  items: ReadonlyArray<Item>,
  prompt: string,
): Array<Item> => {
  const query = new Set(withPairs(termsOf(prompt)))
  if (query.size === 0) return []
  const known = new Map<string, string | undefined>()

  const tokenize = (text: string): Array<string> => {
    const tokens: Array<string> = []
    let previous = ""
    for (const word of wordsOf(text)) {
      if (!known.has(word)) known.set(word, termOf(word))
      const term = known.get(word)
      if (term === undefined) continue
      tokens.push(term)
      if (query.has(term) && query.has(`${previous} ${term}`)) tokens.push(`${previous} ${term}`)
      previous = term
    }
    return tokens
  }

  // The index serves this one query, so only the query's terms go into it.
  const index = new MiniSearch({
    fields: ["body", "headings"],
    tokenize,
    processTerm: (term) => query.has(term) && term,
  })
  index.addAll(
    items.map(({ markdown }, id) => ({ id, body: markdown, headings: markdown.match(/^#+ .*/gm)?.join("\n") })),
  )
  return index
    .search(prompt, { tokenize: () => [...query], boost: { headings: HEADING_WEIGHT } })
    .flatMap(({ id }) => items[id as number] ?? [])
}
