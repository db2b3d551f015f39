/** Times contenders in turns, each in its own process, so that a slow spell of the machine falls on all alike. */
import { execFile, fork } from "node:child_process"
import { once } from "node:events"
import { setTimeout } from "node:timers/promises"
import { promisify } from "node:util"
import { inBench, type Task } from "./task.ts"

export interface Sample {
  readonly millis: number
  readonly cpuMillis: number
  readonly peakMb: number
}

export interface Runner {
  /** A file that any contender refuses is added to `refused`, and left out for them all. */
  readonly run: (refused: Set<string>) => Promise<Sample>
  /** Only a process that stays up has this. */
  readonly stop?: () => void
}

/** Quick work gets more rounds than the least, until it has taken so long. Each contender warms up alone. */
export type Rounds = Record<"warmUp" | "counted", Record<"least" | "most" | "millis", number>>

const USUAL_ROUNDS: Rounds = {
  warmUp: { least: 1, most: 20, millis: 5000 },
  counted: { least: 3, most: 21, millis: 10_000 },
}
/** Lets the last contender's compiler and collector finish. */
const REST_MILLIS = 20

/** No key of the user's is in reach, and no proxy. */
const env = { PATH: process.env["PATH"], HOME: process.env["HOME"] }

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

/** A new process in each round. Its first pass is timed, from when its library has been imported. */
export const fresh = (contender: string, task: Task): Runner => ({
  run(refused) {
    const { run, stop } = warm(contender, task)
    return run(refused).finally(stop)
  },
})

export const node = (args: ReadonlyArray<string>): Promise<{ stdout: string; stderr: string }> =>
  promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity })

/** A new process in each round. */
export const cold = (script: string, ...args: Array<string>): Runner => ({
  async run() {
    const start = performance.now()
    const { stderr } = await node(["--require", inBench("usage.cjs"), inBench(script), ...args])
    const millis = performance.now() - start
    return { ...(JSON.parse(stderr.split("\n").at(-1) ?? "") as Sample), millis }
  },
})

const median = (values: ReadonlyArray<number>): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

const medianOf = (samples: ReadonlyArray<Sample>): Sample => ({
  millis: median(samples.map(({ millis }) => millis)),
  cpuMillis: median(samples.map(({ cpuMillis }) => cpuMillis)),
  peakMb: median(samples.map(({ peakMb }) => peakMb)),
})

const repeat = async ({ least, most, millis }: Rounds["counted"], round: () => Promise<unknown>): Promise<void> => {
  const end = performance.now() + millis
  for (let count = 0; count < least || (count < most && performance.now() < end); count++) await round()
}

/** The median of each runner's rounds. */
export const race = async (
  runners: Record<string, Runner>,
  { warmUp, counted } = USUAL_ROUNDS,
): Promise<Record<string, Sample>> => {
  const entries = Object.entries(runners).map(([name, runner]) => ({ name, ...runner, samples: [] as Array<Sample> }))
  const refused = new Set<string>()
  try {
    for (const { run, stop } of entries) await (stop ? repeat(warmUp, () => run(refused)) : run(refused))
    await repeat(counted, async () => {
      for (const { run, samples } of entries) samples.push(await setTimeout(REST_MILLIS).then(() => run(refused)))
    })
    return Object.fromEntries(entries.map(({ name, samples }) => [name, medianOf(samples)]))
  } finally {
    for (const { stop } of entries) stop?.()
  }
}
