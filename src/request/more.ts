/** The `pdf_more` tags, by which a model asks for pages that it was not given. */
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { TextSink } from "../domain/model.ts"
import type { Selection } from "../domain/pdf.ts"
import { withoutFence } from "./fence.ts"

export interface MoreRequest {
  readonly file: string | undefined
  /** In the `pages` grammar, or `all`. */
  readonly pages: string | undefined
  readonly search: string | undefined
}

export const PAGES_PER_SEARCH = 8

/** A server that enforces a schema lets the model write nothing else, so the tags get a key of their own. */
const KEY = "pdf_more"

export const moreInstructions = (pagesLeft: number, typed: boolean): string =>
  [
    `You have only some of the pages, and can ask for up to ${pagesLeft} more of each PDF. A pdf_map or pdf_outline tag shows what the rest hold. If the pages given settle the request, answer it and ask for nothing. Ask first whenever you would otherwise guess, count or list across a whole document, say that something is absent or may be on a page that you lack, or rest on a page that points to a note, table or section that you lack. A search gives the ${PAGES_PER_SEARCH} pages that best match its words. A few pages too many cost less than asking again, and the map shows only titles, so name every page that may bear on the request. Where no title points to the answer, add a search in the document's own terms. To ask, reply with nothing but one or more of these tags:`,
    '<pdf_more file="name.pdf" pages="41-43,57"/>',
    '<pdf_more file="name.pdf" pages="all"/>',
    '<pdf_more search="words that those pages would hold"/>',
    ...(typed
      ? [
          `If you can write only JSON, put the tags in its "${KEY}" key; its other keys are then ignored. Otherwise leave that key out.`,
        ]
      : []),
  ].join("\n")

export const NO_MORE_INSTRUCTIONS =
  "No further pages can be given. Answer from those that you have, and say what you could not check."

export const withMoreKey = (schema: JsonSchema): JsonSchema => ({
  ...schema,
  properties: {
    [KEY]: { type: "string", description: "pdf_more tags, only to ask for more pages" },
    ...(Predicate.isObject(schema.properties) && schema.properties),
  },
})

const OPENINGS = ["<pdf_more", "</pdf_more"]
/** A tag that is never closed ends with its line, so that it does not swallow the rest of an answer. */
const TAG = /<\/?pdf_more\b(?:[^<>]*>|[^<>\n]*)/gi
const ATTRIBUTE = /(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|“([^”]*)”|([^\s/>]+))/g

const requestsIn = (text: string): Array<MoreRequest> =>
  (text.match(TAG) ?? []).flatMap((tag) => {
    const attributes = new Map(
      Array.from(tag.matchAll(ATTRIBUTE), ([, name, ...values]) => [name?.toLowerCase(), values.join("")]),
    )
    const [file, pages, search] = [
      attributes.get("file"),
      attributes.get("pages") ?? attributes.get("page"),
      attributes.get("search"),
    ]
    return tag.startsWith("</") ? [] : [{ file, pages, search }]
  })

const parseObject = Schema.decodeOption(Schema.fromJsonString(Schema.Record(Schema.String, Schema.Unknown)))

/**
 * Splits a reply into its requests and its text. Tags count when they are the whole reply. Models often put a sentence
 * before them, so tags on lines of their own count too, unless a PDF holds such a tag that the model may be quoting.
 */
export const readMore = (
  reply: string,
  selections: ReadonlyArray<Selection>,
): { readonly text: string; readonly more: ReadonlyArray<MoreRequest> } => {
  if (!/pdf_more/i.test(reply)) return { text: reply, more: [] }
  const json = Option.getOrUndefined(parseObject(withoutFence(reply)))
  if (json !== undefined) {
    const { [KEY]: tags, ...answer } = json
    const text = JSON.stringify(answer, (_, value: unknown) =>
      Predicate.isString(value) ? value.replace(TAG, "") : value,
    )
    return { text, more: requestsIn([tags].flat().filter(Predicate.isString).join("\n")) }
  }
  const text = reply.replace(TAG, "").trim()
  if (withoutFence(text).replaceAll("`", "").trim() === "") return { text: "", more: requestsIn(reply) }
  const mayBeQuoted = selections.some(({ pages }) => pages.some(({ markdown }) => /pdf\\?_more/i.test(markdown)))
  const ownLines = reply.split("\n").filter((line) => line.replace(TAG, "").trim() === "")
  return { text, more: mayBeQuoted ? [] : requestsIn(ownLines.join("")) }
}

/** Keeps the tags out of a streamed reply, by holding back whatever may be the start of one. */
export const withoutTags = (onText: TextSink): TextSink => {
  let held = ""
  return (text) =>
    Effect.suspend(() => {
      held += text
      const start = held.lastIndexOf("<")
      const tail = start < 0 ? "" : held.slice(start).toLowerCase()
      const mayBeTag =
        !tail.includes(">") && OPENINGS.some((opening) => opening.startsWith(tail) || tail.startsWith(opening))
      const end = mayBeTag && start >= 0 ? start : held.length
      const ready = held.slice(0, end).replace(TAG, "")
      held = held.slice(end)
      return ready === "" ? Effect.void : onText(ready)
    })
}
