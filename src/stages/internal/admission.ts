/** Holds calls back while the PDFs of those under way fill a budget of bytes, so that memory levels off. */
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type { Scope } from "effect/Scope"
import * as Semaphore from "effect/Semaphore"

/** A file's size is known only once it is read, so the budget can be passed by this many calls. */
const CONCURRENT = { local: 4, remote: 16 }

/** Waits for room, reads, and counts the bytes until the scope closes. */
export type Admit = <Files extends ReadonlyArray<{ readonly bytes: Uint8Array }>, E>(
  kind: keyof typeof CONCURRENT,
  read: Effect.Effect<Files, E>,
) => Effect.Effect<Files, E, Scope>

export const makeAdmission = (budget: number): Admit => {
  // Two separate limits, so that slow downloads do not delay local files.
  const readers = { local: Semaphore.makeUnsafe(CONCURRENT.local), remote: Semaphore.makeUnsafe(CONCURRENT.remote) }
  const room = Latch.makeUnsafe(true)
  let held = 0

  const count = (bytes: number): Effect.Effect<boolean> =>
    Effect.suspend(() => ((held += bytes) < budget ? room.open : room.close))

  return (kind, read) =>
    room.whenOpen(read).pipe(
      Effect.tap((files) => {
        const total = files.reduce((sum, { bytes }) => sum + bytes.length, 0)
        // One very large call must not stop all others for as long as its model takes.
        const share = Math.min(total, Math.ceil(budget / 2))
        return Effect.acquireRelease(count(share), () => count(-share))
      }),
      readers[kind].withPermits(1),
    )
}
