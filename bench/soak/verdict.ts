/** Judges how a call ended. */
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import type { Failure, Result } from "./calls.ts"
import { mark, marksIn, type Plan } from "./plan.ts"

const FILE_ERRORS = ["InvalidPdf", "NoReadableText", "EngineFailed", "NativePdfUnsuitable", "AllModelsFailed"]
const PROVIDER_ERRORS = ["ProviderError", "AllModelsFailed"]

const asksModel = ({ kind }: Plan): boolean => kind !== "read" && kind !== "search"
const isDamaged = ({ files }: Plan): boolean => files.some(({ damage }) => damage !== undefined)

/** A damaged file may have lost its mark or its pages, but no result may hold another call's mark or a broken reply. */
const isRight = (plan: Plan, { text, sound }: Result): boolean => {
  const own = [...(asksModel(plan) ? [mark("call", plan.id)] : []), ...plan.files.map(({ id }) => mark("file", id))]
  const seen = marksIn(text)
  if (text.includes("broken reply") || seen.some((found) => !own.includes(found))) return false
  return isDamaged(plan) || (sound && seen.length === own.length)
}

/** An outcome that fails the soak has a `problem`. */
export const verdictOn = (
  plan: Plan,
  exit: Exit.Exit<Result, Failure> | "hang",
): { readonly outcome: string; readonly problem?: string } => {
  if (exit === "hang") return { outcome: "hang", problem: "It did not end." }
  if (Exit.isSuccess(exit))
    return isRight(plan, exit.value)
      ? { outcome: "right" }
      : { outcome: "wrong answer", problem: JSON.stringify(exit.value) }
  const interrupted = Cause.hasInterruptsOnly(exit.cause)
  if (interrupted && plan.cancelAfterMs !== undefined) return { outcome: "cancelled" }
  if (interrupted || Cause.hasDies(exit.cause)) return { outcome: "defect", problem: Cause.pretty(exit.cause) }
  const { _tag } = Cause.squash(exit.cause) as Failure
  if (isDamaged(plan) && FILE_ERRORS.includes(_tag)) return { outcome: "bad file" }
  if (asksModel(plan) && PROVIDER_ERRORS.includes(_tag)) return { outcome: "provider failed" }
  return { outcome: "needless error", problem: Cause.pretty(exit.cause) }
}
