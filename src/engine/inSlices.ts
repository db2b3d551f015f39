/** Goes through a large file without holding up the event loop. */
import * as Effect from "effect/Effect"

const SLICE_BYTES = 4_000_000

export const inSlices = Effect.fnUntraced(function* (
  bytes: Uint8Array,
  use: (slice: Uint8Array, offset: number) => unknown,
): Effect.fn.Return<void> {
  for (let offset = 0; offset < bytes.length; offset += SLICE_BYTES) {
    if (offset > 0) yield* Effect.yieldNow
    use(bytes.subarray(offset, offset + SLICE_BYTES), offset)
  }
})
