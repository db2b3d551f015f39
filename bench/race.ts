/** Times contenders in turns, each in its own process, so that a slow spell of the machine falls on all alike. */
import { execFile, fork } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { promisify } from "node:util"
import type { Task } from "./contenders.ts"

export interface Sample {
  readonly millis: number
  readonly cpuMillis: number
  readonly peakMb: number
}

export interface Runner {
  /** A file that any contender refuses is added to `refused`, and left out for them all. */
  readonly run: (refused: Set<string>) => Promise<Sample>
  readonly stop?: () => void
}

const ROUNDS = { least: 3, most: 21 }
/** A quick race gets more rounds, both to warm up and to count, until it has taken so long. */
const WARM_UP_MILLIS = 2500
const RACE_MILLIS = 6000
/** Lets the last contender's compiler and collector finish. */
const REST_MILLIS = 20

/** No key of the user's is in reach, and no proxy. */
const env = { PATH: process.env["PATH"], HOME: process.env["HOME"] }

export const inBench = (path: string): string => join(import.meta.dirname, path)

/** A process that stays up, and does the whole task in each round. */
export const warm = (contender: string, task: Task): Runner => {
  const child = fork(inBench("child.ts"), [contender, JSON.stringify(task)], { env })
  const ended = once(child, "exit").then(() => Promise.reject(new Error(`${contender} stopped.`)))
  ended.catch(() => {})
  return {
    async run(refused) {
      child.send(task.files.filter((pdf) => !refused.has(pdf)))
      const [[sample, failed]] = (await Promise.race([once(child, "message"), ended])) as [[Sample, Array<string>]]
      for (const pdf of failed) refused.add(pdf)
      return sample
    },
    stop: () => child.kill(),
  }
}

export const node = (args: ReadonlyArray<string>): Promise<{ stdout: string; stderr: string }> =>
  promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity })

/** A new process in each round. */
export const cold = (script: string, ...args: Array<string>): Runner => ({
  async run() {
    const start = performance.now()
    const { stderr } = await node(["--require", inBench("usage.cjs"), inBench(script), ...args])
    const millis = performance.now() - start
    const usage = JSON.parse(stderr.trim().split("\n").at(-1) ?? "") as NodeJS.ResourceUsage
    return { millis, cpuMillis: (usage.userCPUTime + usage.systemCPUTime) / 1000, peakMb: usage.maxRSS / 1024 }
  },
})

const median = (values: ReadonlyArray<number>): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

/** The median of each runner's rounds. */
export const race = async (runners: Record<string, Runner>): Promise<Record<string, Sample>> => {
  const entries = Object.entries(runners)
  const refused = new Set<string>()
  const rounds = async (least: number, millis: number): Promise<Array<Array<Sample>>> => {
    const samples = entries.map((): Array<Sample> => [])
    const end = performance.now() + millis
    for (let round = 0; round < least || (round < ROUNDS.most && performance.now() < end); round++) {
      for (const [index, [, { run }]] of entries.entries())
        samples[index]?.push(await setTimeout(REST_MILLIS).then(() => run(refused)))
    }
    return samples
  }
  try {
    await rounds(1, WARM_UP_MILLIS)
    const samples = await rounds(ROUNDS.least, RACE_MILLIS)
    const medians = samples.map((own) => ({
      millis: median(own.map(({ millis }) => millis)),
      cpuMillis: median(own.map(({ cpuMillis }) => cpuMillis)),
      peakMb: median(own.map(({ peakMb }) => peakMb)),
    }))
    return Object.fromEntries(entries.map(([name], index) => [name, medians[index] as Sample]))
  } finally {
    for (const [, { stop }] of entries) stop?.()
  }
}
