/** A short account of the pages that a model was not sent, from which it can tell which to ask for. */
import { blocksOf, rowsOf } from "../domain/markdown.ts"
import type { OutlineEntry } from "../domain/page.ts"
import { format } from "../domain/pageRanges.ts"
import { oneLine } from "../internal/text.ts"
import { analysisOf, type PageText } from "./analysis.ts"
import { runningLines } from "./outline.ts"
import { sectionsOf } from "./sections.ts"

interface Entry {
  readonly page: number
  readonly title: string
  readonly shows: ReadonlyArray<string>
}

/** In characters. Titles are shortened before pages are folded together. */
const TITLE_LENGTHS = [100, 75, 50]
const SHORTEST_TITLE = Math.min(...TITLE_LENGTHS)
/** The best few pages keep a line of their own for as long as a section of `span` pages does. */
const BEST = { pages: 10, span: 4 }
/** Running heads and feet are looked for in this many lines at each end of a page. */
const MARGIN_LINES = 3
const CHART_NUMBERS = 8
/** In terms. A scan with more has text for its content, and a page with fewer than `short` is shown beyond its headings. */
const LENGTH = { scannedText: 24, short: 60 }

/** A chart is told from a photo or drawing by the numbers on its axes. */
const showsOf = (page: PageText, title: string): Array<string> => {
  const { hasTable, terms } = analysisOf(page)
  const prose = blocksOf(page.markdown).flatMap((block) => (block.kind === "table" ? [] : block.text.split("\n")))
  const labels = prose.flatMap((line) => (line.replace(/\P{L}/gu, "").length < 30 && line.match(/\d[\d.,]*/g)) || [])
  const shows = hasTable ? ["table"] : []
  if ((page.picture ?? "none") === "none") return title === "" && !hasTable ? ["blank"] : shows
  if (labels.length >= CHART_NUMBERS) return [...shows, "chart"]
  if (page.photo) return [...shows, "photo"]
  if (page.unsure || (page.ocr && terms.length > LENGTH.scannedText)) return shows
  return [...shows, title === "" ? "picture, no text" : "picture"]
}

const isBlank = ({ shows }: Entry): boolean => shows.includes("blank")

/** A page is known by its headings, or else by its first words. */
const entriesOf = (pages: ReadonlyArray<PageText>): Array<Entry> => {
  const lines = pages.map(({ markdown }) =>
    blocksOf(markdown)
      .flatMap(rowsOf)
      .map((cells) => cells.join(" ").trim()),
  )
  const isRunning = runningLines(lines.map((own) => [...own.slice(0, MARGIN_LINES), ...own.slice(-MARGIN_LINES)]))
  const says = (line: string): boolean => /\p{L}{2}/u.test(line) && !isRunning(line)
  return pages.map((page, index) => {
    const { headings, terms } = analysisOf(page)
    const titles = headings.map(({ text }) => text).filter(says)
    const isShort = terms.length < LENGTH.short
    const opening = (lines[index] ?? []).filter((line) => says(line) && !titles.includes(line)).slice(0, 6)
    const title = oneLine([...new Set([...titles, ...(titles.length === 0 || isShort ? opening : [])])].join("; "), 200)
    return { page: page.page, title, shows: showsOf(page, title) }
  })
}

/**
 * Lines such as `41-43 Balance sheets [table]`, in page order, within `maxTokens`. Where a line for each page is too much,
 * pages are folded into their sections, the shortest first. `unsent` is best first. Titles are the PDF's own text.
 */
export const pageMap = (
  unsent: ReadonlyArray<PageText>,
  outline: ReadonlyArray<OutlineEntry>,
  maxTokens: number,
  tokensOf: (text: string) => number,
): string => {
  const entries = entriesOf(unsent.toSorted((a, b) => a.page - b.page))
  const sections = sectionsOf(outline, entries.at(-1)?.page ?? 0).sort((a, b) => a.first - b.first)
  const best = new Set(unsent.slice(0, BEST.pages).flatMap(({ page }) => [page, page + 1]))

  let next = 0
  let current = ""
  const places = entries.map((entry, index) => {
    const [from, before] = [next, entries[index - 1]]
    while ((sections[next]?.first ?? Infinity) <= entry.page) next++
    const [started] = sections.slice(from, next).sort((a, b) => b.last - a.last)
    const section = started?.title ?? current
    current = sections[next - 1]?.title ?? ""
    const span = Math.max(started ? started.last - started.first : 0, best.has(entry.page) ? BEST.span : 0)
    return {
      ...entry,
      index,
      section,
      span,
      repeats: entry.title === before?.title && entry.shows.join() === before.shows.join(),
    }
  })
  // Among equals, those whose index has most factors of two come first, which spreads them evenly.
  const starts = places.slice(1).sort((a, b) => b.span - a.span || (b.index & -b.index) - (a.index & -a.index))

  const write = (count: number, length: number): string => {
    const cuts = starts
      .slice(0, count)
      .flatMap(({ index, repeats }) => (repeats && count === starts.length ? [] : index))
    return [0, ...cuts.sort((a, b) => a - b)]
      .map((start, at, all) => {
        const run = places.slice(start, all[at + 1])
        const { title = "", section = "" } = run[0] ?? {}
        const name = run.every((place) => place.title === title) ? title || section : section || title
        const shows = [...new Set(run.flatMap((place) => place.shows))].join(", ")
        return [
          format(run.map(({ page }) => page)),
          !run.every(isBlank) && oneLine(name, length),
          shows && `[${shows}]`,
        ]
          .filter(Boolean)
          .join(" ")
      })
      .join("\n")
  }

  const fits = (text: string): boolean => tokensOf(text) <= maxTokens
  const whole = TITLE_LENGTHS.map((length) => write(starts.length, length)).find(fits)
  if (whole !== undefined) return whole
  let [most, over] = [-1, starts.length]
  while (over - most > 1) {
    const count = (most + over) >> 1
    if (fits(write(count, SHORTEST_TITLE))) most = count
    else over = count
  }
  return most < 0 ? "" : write(most, SHORTEST_TITLE)
}
