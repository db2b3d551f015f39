/** What the process holds while it is idle, and whether that grows. */
import { readdirSync } from "node:fs"
import { setTimeout } from "node:timers/promises"

const MB = 1024 * 1024

/** How far each figure may rise over the second half of a run. Resident memory covers the workers, and is noisy. */
const ALLOWANCE = { heapMb: 5, buffersMb: 10, residentMb: 100, descriptors: 4, keepingAlive: 2 }

export type Resources = Record<keyof typeof ALLOWANCE, number>

export const measure = async (): Promise<Resources> => {
  // Finalisers and closing sockets run after a collection, and free more for the next.
  for (let pass = 0; pass < 3; pass++) {
    gc!()
    await setTimeout(100)
  }
  const { heapUsed, external, rss } = process.memoryUsage()
  return {
    heapMb: Number((heapUsed / MB).toFixed(1)),
    buffersMb: Number((external / MB).toFixed(1)),
    residentMb: Math.round(rss / MB),
    descriptors: readdirSync("/dev/fd").length,
    keepingAlive: process.getActiveResourcesInfo().length,
  }
}

/** The first half of the rounds fills the caches and compiles the code. */
export const growthIn = (rounds: ReadonlyArray<Resources>): Array<string> =>
  (Object.keys(ALLOWANCE) as Array<keyof Resources>).flatMap((figure) => {
    const values = rounds.map((round) => round[figure])
    const [early, last] = [Math.max(...values.slice(0, values.length / 2)), values.at(-1)!]
    return last > early + ALLOWANCE[figure] ? [`${figure} grew from ${early} to ${last}`] : []
  })
