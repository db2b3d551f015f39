/** Times contenders in turns, so that a slow spell of the machine falls on all of them alike. */
const ROUNDS = Number(process.env.ROUNDS ?? 5)

const median = (times: ReadonlyArray<number>): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN

/** The median milliseconds of each, after one round that is not counted. */
export const race = async (contenders: Record<string, () => unknown>): Promise<Record<string, number>> => {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] as Array<number> }))
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { run, times } of entries) {
      const start = performance.now()
      await run()
      if (round > 0) times.push(performance.now() - start)
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, Number(median(times).toFixed(1))]))
}
