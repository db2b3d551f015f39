/** What `ask` and `read` return. */
import type { OutlineEntry, PictureNeed } from "./engine/model.ts"
import type { Attempt, Outcome } from "./Fallback.ts"
import * as PageRanges from "./pageRanges.ts"
import { nameOf } from "./providers/model.ts"
import type { Origin } from "./sources/location.ts"
import { type Delivery, omittedFrom, pictureOf } from "./stages/delivery.ts"
import type { Answer } from "./stages/NativeSend.ts"
import type { Pictures } from "./stages/Render.ts"
import type { Selection } from "./stages/Select.ts"
import { oneLine } from "./text.ts"

/** The last three are in the `pages` grammar, with `""` for none. */
export interface Coverage {
  readonly pdf: string
  readonly pageCount: number
  /** Every page sent in any form. */
  readonly read: string
  readonly pictured: string
  readonly unread: string
}

/** It has `pdf` for one file, and `pdfs` for several. */
export interface AskDetails extends Partial<Origin> {
  readonly pdfs?: ReadonlyArray<Origin>
  readonly text: string
  /** `provider/model` */
  readonly model: string
  readonly native: boolean
  readonly attempts: ReadonlyArray<Attempt>
  readonly coverage: ReadonlyArray<Coverage>
}

export interface AskResult {
  readonly content: readonly [{ readonly type: "text"; readonly text: string }]
  readonly details: AskDetails
}

const coverageOf = ({ pdf: { origin, document }, read, pictured }: Delivery): Coverage => {
  const sent = new Set(read)
  return {
    pdf: origin.pdf,
    pageCount: document.pageCount,
    read: PageRanges.format(read),
    pictured: PageRanges.format(pictured),
    unread: PageRanges.format(PageRanges.allPages(document.pageCount).filter((page) => !sent.has(page))),
  }
}

/** Agents often see only the text, so whatever was left out or cut is said there, in one last line. */
const withClosingLine = ({ reply, deliveries }: Answer): string => {
  const sentences = deliveries
    .filter(({ gaps }) => gaps.length > 0)
    .map(
      ({ pdf, gaps }) =>
        `${pdf.name}: ${gaps.map(({ what, remedy }) => (remedy ? `${what} (${remedy})` : what)).join("; ")}.`,
    )
  if (reply.truncated) {
    sentences.push("The answer was cut short at the model's output limit (ask for less, or raise pdf.maxOutputTokens).")
  }
  return sentences.length === 0 ? reply.text : `${reply.text}\n\nNote: ${oneLine(sentences.join(" "))}`
}

export const askResult = ({ answer, candidate, route, attempts }: Outcome<Answer>): AskResult => {
  const text = withClosingLine(answer)
  const origins = answer.deliveries.map(({ pdf }) => pdf.origin)
  return {
    content: [{ type: "text", text }],
    details: {
      text,
      model: nameOf(candidate),
      native: route === "native",
      ...(origins.length === 1 ? origins[0] : { pdfs: origins }),
      attempts,
      coverage: answer.deliveries.map(coverageOf),
    },
  }
}

export interface ReadPage {
  readonly page: number
  readonly label: string
  readonly markdown: string
  readonly picture: PictureNeed
  /** What this page holds and the result lacks, such as hidden text. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
  readonly png?: Uint8Array
}

/** It has `pdf` and `rewrittenFrom` only where a sandbox mapped the reference to another path. */
export interface ReadResult extends Partial<Origin> {
  readonly pageCount: number
  readonly title: string
  readonly outline: ReadonlyArray<OutlineEntry>
  /** What was asked for and the file cannot give. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
  readonly pages: ReadonlyArray<ReadPage>
}

const omittedField = (omitted: ReadonlyArray<string>): Pick<ReadPage, "omitted"> =>
  omitted.length > 0 ? { omitted } : {}

export const readResult = (
  { pdf: { origin, document, omissions }, pages }: Selection,
  pictures?: Pictures,
): ReadResult => ({
  ...(origin.rewrittenFrom !== undefined && origin),
  pageCount: document.pageCount,
  title: document.title,
  outline: document.outline,
  ...omittedField(omissions),
  pages: pages.map((page) => {
    const png = pictureOf(pictures, page)?.png
    const { label, markdown, picture } = page
    return {
      page: page.page,
      label,
      markdown,
      picture,
      ...omittedField(omittedFrom(page, pictures?.get(page))),
      ...(png && { png }),
    }
  }),
})
