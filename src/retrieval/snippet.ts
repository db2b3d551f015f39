/** The line of a page that a search shows for it. */
import { textOf } from "../domain/markdown.ts"
import { oneLine } from "../internal/text.ts"
import { exactPhrasesOf, literalsOf } from "./literals.ts"
import { matchWords } from "./match.ts"

/** A stretch that ends between words where it can. */
const PIECE = /.{1,80}(?: |$)|.{1,80}/gu
const CONTEXT = 60
/** A snippet is placed for every hit, so a long query is cut. */
const LONGEST_QUERY = 500

/** Where in `text` the query matches best; the opening, if it matches nowhere. */
const bestStretch = (text: string, query: string): RegExpExecArray | undefined => {
  const patterns = [...exactPhrasesOf(query), ...literalsOf(query).map(({ pattern }) => pattern)]
  const literal = patterns.map((pattern) => pattern.exec(text)).find((found) => found !== null)
  if (literal) return literal
  const pieces = Array.from(text.matchAll(PIECE))
  const pages = pieces.map(([markdown], page) => ({ page, markdown }))
  const scores = matchWords(query, { pages, sections: [] }).map(({ score }) => score)
  return pieces[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0))]
}

export const snippetOf = (markdown: string, query: string): string => {
  const text = oneLine(textOf(markdown))
  const { 0: best = "", index = 0 } = bestStretch(text, query.slice(0, LONGEST_QUERY)) ?? {}
  const [start, end] = [Math.max(0, index - CONTEXT), index + best.length + CONTEXT]
  const before = start === 0 ? text.slice(0, index) : `…${text.slice(start, index).replace(/^\S{0,20} /, "")}`
  const after = text.slice(index + best.length, end)
  return `${before}${best}${end >= text.length ? after : `${after.replace(/ \S{0,20}$/, "")}…`}`.toWellFormed()
}
