/** How much of one page is read. Each limit is far above what a real page holds, and bounds time and memory. */

export const MAX_ANNOTATIONS = 5000

class Limit {
  readonly #most: number
  readonly #loss: string
  #spent = 0

  /** In `loss`, # stands for the limit. */
  constructor(most: number, loss: string) {
    this.#most = most
    this.#loss = loss
  }

  /** Gives whether that much was left. */
  spend(amount: number): boolean {
    return (this.#spent += amount) <= this.#most
  }

  /** For a limit on a level, and not on a sum. */
  reach(level: number): void {
    this.#spent = Math.max(this.#spent, level)
  }

  omissions(): Array<string> {
    if (this.#spent <= this.#most) return []
    return [`the page is over a limit, so ${this.#loss.replace("#", this.#most.toLocaleString("en"))}`]
  }
}

/** Keeps count for one page. */
export class Allowance {
  readonly characters = new Limit(500_000, "text after the first # characters was left out")
  readonly shapes = new Limit(200_000, "shapes and images after the first # were not examined")
  readonly annotations = new Limit(MAX_ANNOTATIONS, "links, fields and comments after the first # were left out")
  readonly annotationText = new Limit(
    500_000,
    "links, fields and comments after their first # characters were left out",
  )
  /** PDFium's own limit. */
  readonly nesting = new Limit(40, "content in forms nested over # deep was left out")

  omissions(): Array<string> {
    return Object.values(this).flatMap((limit: Limit) => limit.omissions())
  }
}
