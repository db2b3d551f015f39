/** What each call of a soak does. All of it follows from the seed, so a run can be repeated. */
import { hash } from "node:crypto"

/** A number from 0 up to 1 that depends on the keys alone. */
export const chance = (...keys: Array<string | number>): number =>
  hash("sha1", keys.join(), "buffer").readUInt32BE() / 2 ** 32

export const pick = <A>(items: ReadonlyArray<A>, ...keys: Array<string | number>): A =>
  items[Math.floor(chance(...keys) * items.length)]!

/** Marks go into files and prompts, and come back in answers. They are all of one length. */
export const mark = (kind: "call" | "file", id: number): string => `${kind}${String(id).padStart(7, "0")}`

export const marksIn = (text: string): Array<string> => [...new Set(text.match(/(?:call|file)\d{7}/g))].sort()

export const sheetMark = (page: number, file: string): string => `sheet ${page} of ${file}`

export const sheetsIn = (text: string): Array<string> => [...new Set(text.match(/sheet \d+ of file\d{7}/g))]

const KINDS = ["native", "cut", "extraction", "all", "cite", "stream", "extract", "read", "search"] as const
const DAMAGE = ["cut off", "scrambled", "html", "empty"] as const
const POPULAR_FILES = 8

export interface PlannedFile {
  readonly id: number
  readonly remote: boolean
  readonly damage: (typeof DAMAGE)[number] | undefined
}

export interface Plan {
  readonly id: number
  readonly kind: (typeof KINDS)[number]
  /** Undefined for the configured chain, with its fallbacks. */
  readonly model: string | undefined
  readonly files: ReadonlyArray<PlannedFile>
  readonly cancelAfterMs: number | undefined
}

export const MODELS = ["anthropic/soak", "google/soak", "openai/soak", "responses/soak"]

export const planCall = (seed: number, id: number): Plan => {
  const roll = (what: string): number => chance(seed, id, what)
  const kind = pick(KINDS, seed, id, "kind")
  // Most files are new, so that whatever is kept for each must be let go; a few are read by many calls at once.
  const file = (slot: number): PlannedFile => ({
    id: slot === 0 && roll("popular") < 0.2 ? id % POPULAR_FILES : POPULAR_FILES + 2 * id + slot,
    remote: roll(`remote ${slot}`) < 0.3,
    damage: roll(`damaged ${slot}`) < 0.08 ? pick(DAMAGE, seed, id, "damage") : undefined,
  })
  return {
    id,
    kind,
    model: pick([...(kind === "native" ? MODELS.slice(0, 2) : MODELS), undefined], seed, id, "model"),
    files: kind !== "read" && roll("two") < 0.2 ? [file(0), file(1)] : [file(0)],
    cancelAfterMs: roll("cancelled") < 0.1 ? 1000 * roll("when") ** 3 : undefined,
  }
}
