/** How much of one page is read. Each limit is far above what a real page holds, and bounds time and memory. */
import type { Omission, PageLimit } from "../../domain/omission.ts"

export const MAX_ANNOTATIONS = 5000

class Limit {
  readonly #most: number
  #spent = 0

  constructor(most: number) {
    this.#most = most
  }

  /** Gives whether that much was left. */
  spend(amount: number): boolean {
    return (this.#spent += amount) <= this.#most
  }

  /** For a limit on a level, and not on a sum. */
  reach(level: number): void {
    this.#spent = Math.max(this.#spent, level)
  }

  omissions(limit: PageLimit): Array<Omission> {
    return this.#spent <= this.#most ? [] : [{ _tag: "OverLimit", limit, most: this.#most }]
  }
}

/** Keeps count for one page. */
export class Allowance implements Record<PageLimit, Limit> {
  readonly characters = new Limit(500_000)
  readonly shapes = new Limit(200_000)
  readonly annotations = new Limit(MAX_ANNOTATIONS)
  readonly annotationText = new Limit(500_000)
  /** PDFium's own limit. */
  readonly nesting = new Limit(40)

  omissions(): Array<Omission> {
    return (Object.keys(this) as Array<PageLimit>).flatMap((name) => this[name].omissions(name))
  }
}
