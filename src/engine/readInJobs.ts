/** Spreads the reading of pages over jobs, so that one page that brings a worker down does not cost the others. */
import * as Array from "effect/Array"
import * as Effect from "effect/Effect"
import type { EngineFailed } from "./errors.ts"
import type { Page } from "./model.ts"

/** Small enough that workers finish together and calls take turns; large enough that messages cost little. */
const PAGES_PER_JOB = 6
/** Each worker parses the fonts anew, so a short file is quicker on one. */
const LEAST_PAGES_PER_WORKER = 12
/** Each costs a new worker and perhaps a minute, so past this the file is given up. */
const MAX_FAILED_PAGES = 3

type Read = (pages: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<Page>, EngineFailed>

const unreadable = (page: number, { problem }: EngineFailed): Page => ({
  page,
  label: String(page),
  markdown: "",
  picture: "none",
  hiddenCharacters: 0,
  omissions: [`the PDF engine failed, so nothing was read (${problem})`],
  width: 0,
  height: 0,
})

export const readInJobs = (wanted: ReadonlyArray<number>, workers: number, runJob: Read): ReturnType<Read> =>
  Effect.suspend(() => {
    const concurrency = Math.min(workers, Math.ceil(wanted.length / LEAST_PAGES_PER_WORKER))
    let failed = 0
    const readAlone = (page: number): ReturnType<Read> =>
      Effect.catch(runJob([page]), (error) =>
        ++failed > MAX_FAILED_PAGES || failed === wanted.length
          ? Effect.fail(error)
          : Effect.succeed([unreadable(page, error)]),
      )
    const readJob: Read = (pages) =>
      Effect.catch(runJob(pages), () => Effect.map(Effect.forEach(pages, readAlone), Array.flatten))
    return Effect.map(Effect.forEach(Array.chunksOf(wanted, PAGES_PER_JOB), readJob, { concurrency }), Array.flatten)
  })
