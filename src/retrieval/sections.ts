/** The pages under each title of an outline, and the section that a name or a prompt means. */
import { type Designation, designationOf, isCaptioned } from "../domain/designations.ts"
import type { OutlineEntry } from "../domain/page.ts"
import { analysisOf, type PageText } from "./analysis.ts"
import { type Document, nameOf, pageCountOf, printedOutline } from "./outline.ts"
import { subjectWords } from "./query.ts"
import { type Term, termOf, termsOf, wordsOf } from "./terms.ts"

export interface Section {
  readonly title: string
  readonly level: number
  readonly first: number
  /** The page on which the next section starts, since the two may share it. */
  readonly last: number
  /** The title of that next section. */
  readonly next?: string
}

/** In terms: room for a running head above a title. */
const TOP_MARGIN = 8
const LONGEST_OPEN = 15
const MOST_NEAR = 8
/** The share of a prompt's subject that a title must make up for the prompt to be about that section. */
const ABOUT = 0.5

export const sectionsOf = (outline: ReadonlyArray<OutlineEntry>, lastPage: number): Array<Section> => {
  type Open = { -readonly [Key in keyof Section]: Section[Key] }
  const [sections, open]: [Array<Section>, Array<Open>] = [[], []]
  for (const { title, level, page } of outline) {
    if (page === undefined) continue
    while ((open.at(-1)?.level ?? 0) >= Math.max(1, level)) {
      const ended = open.pop() as Open
      Object.assign(ended, { last: Math.max(ended.first, page), next: title })
    }
    const section = { title, level, first: page, last: Math.max(page, lastPage) }
    open.push(section)
    sections.push(section)
  }
  return sections
}

/** The sections of the file's own outline, then those that its pages show: an outline often leaves out their numbers. */
export const allSectionsOf = (document: Document): Array<Section> =>
  [document.outline, printedOutline(document.pages)].flatMap((outline) => sectionsOf(outline, pageCountOf(document)))

/** A last heading with many pages after it, and no number, more likely ends unseen than covers them all. */
export const hasSureEnd = ({ title, first, last, next }: Section): boolean =>
  next !== undefined || last - first < LONGEST_OPEN || designationOf(title, true) !== undefined

const contains = (terms: ReadonlyArray<Term>, phrase: ReadonlyArray<Term>): boolean =>
  phrase.length > 0 && `,${terms.join()},`.includes(`,${phrase.join()},`)

/** A section's pages. Its last is left out when the next section opens that page, which `pages` must then hold to show. */
export const pagesOf = ({ first, last, next }: Section, pages: ReadonlyArray<PageText>): Array<number> => {
  const shared = pages.find(({ page }) => page === last)
  const opening = shared && next !== undefined ? termsOf(next).slice(0, TOP_MARGIN) : []
  const top = shared ? Array.from(analysisOf(shared).terms.subarray(0, TOP_MARGIN + opening.length)) : []
  const end = last > first && contains(top, opening) ? last - 1 : last
  return Array.from({ length: end - first + 1 }, (_, index) => first + index)
}

/** What a page may print for a part, surest first: "Figure 2" for "Figure 2b", and "8. Debt" for "Note 8". */
export const spellingsOf = ({ kind, id }: Designation): ReadonlyArray<Designation> => [
  { kind, id },
  isCaptioned({ kind, id }) ? { kind, id: id.replace(/(?<=\d)[a-z]$/, "") } : { kind: "numbered", id },
  ...(kind === "section" || kind === "numbered"
    ? (["section", "chapter"] as const).map((as) => ({ kind: as, id }))
    : []),
]

/** Of sections with the same title, the highest, and then the longest: the others are mentions and summaries. */
const mainOf = (sections: ReadonlyArray<Section>): Section | undefined =>
  sections.toSorted((a, b) => a.level - b.level || b.last - b.first - (a.last - a.first))[0]

export const designatedSection = (sections: ReadonlyArray<Section>, wanted: Designation): Section | undefined => {
  const designated = sections.flatMap((section) => {
    const designation = designationOf(section.title, true)
    return designation ? { ...designation, section } : []
  })
  // A title such as "5 Year Plan" has no number, unless the one before or after it is numbered 4 or 6.
  const counted = designated.filter(({ kind, id }) => kind === "numbered" && /^\d+$/.test(id))
  const strays = new Set(
    counted.filter(({ id }, at) => Number(counted[at - 1]?.id) !== +id - 1 && Number(counted[at + 1]?.id) !== +id + 1),
  )
  return spellingsOf(wanted)
    .map(({ kind, id }) => designated.filter((one) => one.kind === kind && one.id === id && !strays.has(one)))
    .map((found) => mainOf(found.map(({ section }) => section)))
    .find((section) => section !== undefined)
}

/** `"exactly"`: by its whole title or its number. `"in part"`: by words that no other title of its level has. */
export const findSection = (
  sections: ReadonlyArray<Section>,
  name: string,
  how: "exactly" | "in part",
): Section | undefined => {
  const [words, terms] = [wordsOf(name).join(), termsOf(name)]
  const designation = designationOf(name.trim().replace(/^[\d.]+$/, "Section $&"), true)
  if (words === "") return undefined
  if (how === "exactly") {
    const isIt = (title: string): boolean =>
      wordsOf(title).join() === words || (terms.length > 0 && nameOf(title).join() === terms.join())
    return (
      mainOf(sections.filter(({ title }) => isIt(title))) ?? (designation && designatedSection(sections, designation))
    )
  }
  const partly = sections.filter(({ title }) => contains(termsOf(title), terms))
  const main = mainOf(partly)
  return partly.some(({ level, first }) => level === main?.level && first !== main.first) ? undefined : main
}

/** The titles that share most words with `name`; or, if none does, the highest. */
export const nearTitles = (sections: ReadonlyArray<Section>, name: string): Array<string> => {
  const stems = (text: string): Array<string> => subjectWords(text).map((word) => word.slice(0, 4))
  const wanted = stems(name)
  const scored = sections.map((section) => {
    const own = stems(section.title)
    return { ...section, shared: wanted.filter((stem) => own.includes(stem)).length }
  })
  const near = scored.some(({ shared }) => shared > 0) ? scored.filter(({ shared }) => shared > 0) : scored
  const titles = near.sort((a, b) => b.shared - a.shared || a.level - b.level).map(({ title }) => title)
  return [...new Set(titles)].slice(0, MOST_NEAR)
}

/** The sections whose titles the prompt spells out, and either calls sections or has little else to ask. */
export const sectionsAbout = (sections: ReadonlyArray<Section>, prompt: string): Array<Section> => {
  const [terms, subject] = [
    termsOf(prompt),
    subjectWords(prompt)
      .filter((word) => !/^\d/.test(word))
      .map(termOf),
  ]
  const isCalledSection = (name: ReadonlyArray<Term>): boolean =>
    termsOf("section chapter").some((word) => contains(terms, [...name, word]) || contains(terms, [word, ...name]))
  const about = sections.filter(hasSureEnd).filter(({ title }) => {
    const name = nameOf(title)
    if (!contains(terms, name)) return false
    const share = subject.filter((term) => name.includes(term)).length / subject.length
    return isCalledSection(name) || (name.length > 1 ? share >= ABOUT : share === 1)
  })
  return [...Map.groupBy(about, ({ title }) => nameOf(title).join()).values()].flatMap((same) => mainOf(same) ?? [])
}
