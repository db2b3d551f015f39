/** How much of one page is read. Each limit is far above what a real page holds, and bounds time and memory. */

const LIMITS = {
  characters: { most: 500_000, omission: "text after the first # characters was left out" },
  shapes: { most: 200_000, omission: "shapes and images after the first # were not examined" },
  annotations: { most: 5000, omission: "links, fields and comments after the first # were left out" },
  annotationText: {
    most: 500_000,
    omission: "links, fields and comments after their first # characters were left out",
  },
  /** PDFium's own. */
  nesting: { most: 40, omission: "content in forms nested over # deep was left out" },
} as const

type Limit = keyof typeof LIMITS

export const MAX_ANNOTATIONS = LIMITS.annotations.most

/** Keeps count for one page, and remembers the limits that it met. */
export class Allowance {
  readonly #spent = { characters: 0, shapes: 0, annotations: 0, annotationText: 0, nesting: 0 }

  /** Gives whether that much was left. */
  spend(limit: Limit, amount = 1): boolean {
    return (this.#spent[limit] += amount) <= LIMITS[limit].most
  }

  /** For a limit on a level, and not on a sum. */
  reach(limit: Limit, level: number): void {
    this.#spent[limit] = Math.max(this.#spent[limit], level)
  }

  omissions(): Array<string> {
    return Object.entries(LIMITS)
      .filter(([limit, { most }]) => this.#spent[limit as Limit] > most)
      .map(
        ([, { most, omission }]) => `the page is over a limit, so ${omission.replace("#", most.toLocaleString("en"))}`,
      )
  }
}
