/** One worker thread. It imports no Effect, so that the executable can start one while the rest of it loads. */
import { createRequire } from "node:module"
import { availableParallelism } from "node:os"
import { dirname, join } from "node:path"
import { Worker } from "node:worker_threads"
import type { Job, Reply, Results, Startup, WorkerFile } from "./protocol.ts"

/** A larger young generation is quicker, but unbounded it takes about 200 MB in each thread. More threads get less each. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 768, maxYoungGenerationSizeMb: availableParallelism() > 2 ? 48 : 96 }
/** PDFium's memory never shrinks, so a thread that has needed more than this is replaced. */
const MAX_KEPT_HEAP_BYTES = 256_000_000
/** How long a job that is no longer wanted may take to end. A new thread is slow until it has warmed up. */
const GRACE_MILLIS = 60

/** Found by the package's name, so that it is also found from inside a bundle. */
export const defaultEntry = (): string => {
  const root = dirname(createRequire(import.meta.url ?? process.argv[1]).resolve("effect-pdf/package.json"))
  return join(root, import.meta.url?.endsWith(".ts") ? "src/engine/worker.ts" : "dist/engine/worker.js")
}

export class Thread {
  /** Gives the compiled PDFium. */
  readonly ready: Promise<WebAssembly.Module>
  readonly #worker: Worker
  readonly #files = new Set<number>()
  #reply = Promise.withResolvers<unknown>()
  #isWorking = false
  #isHealthy = true

  constructor(entry: string, workerData: Startup) {
    // The host's flags, such as --input-type or a loader, are not meant for this entry.
    this.#worker = new Worker(entry, { execArgv: [], workerData, resourceLimits: RESOURCE_LIMITS })
      .on("message", ({ result, heapBytes }: Reply<unknown>) => {
        this.#isWorking = false
        this.#isHealthy &&= heapBytes <= MAX_KEPT_HEAP_BYTES
        this.#reply.resolve(result)
      })
      .on("error", (error) => this.#fail(error))
      .on("exit", () => this.#fail(new Error("its thread stopped")))
    this.#worker.unref()
    this.ready = this.#reply.promise as Promise<WebAssembly.Module>
    this.ready.catch(() => {})
  }

  get isUsable(): boolean {
    return this.#isHealthy && !this.#isWorking
  }

  has(id: number): boolean {
    return this.#files.has(id)
  }

  /** The thread keeps the process alive only from here until it is released. */
  hold(): this {
    this.#worker.ref()
    return this
  }

  /** The file's bytes are moved, not copied. */
  run<J extends Job>(id: number, file: WorkerFile | undefined, job: J): Promise<Results[J["kind"]]> {
    if (!this.isUsable) return Promise.reject(new Error("its thread stopped"))
    this.#reply = Promise.withResolvers()
    this.#isWorking = true
    this.#files.add(id)
    this.#worker.postMessage({ id, file, job }, file ? [file.bytes.buffer] : [])
    return this.#reply.promise as Promise<Results[J["kind"]]>
  }

  close(id: number): void {
    if (this.#files.delete(id)) this.#worker.postMessage({ id })
  }

  /** Running WebAssembly cannot be interrupted, so a job that does not end soon is ended with its thread. */
  async release(): Promise<void> {
    if (this.#isWorking) {
      const timer = setTimeout(() => void this.stop(), GRACE_MILLIS)
      await Promise.allSettled([this.#reply.promise])
      clearTimeout(timer)
    }
    if (this.isUsable) this.#worker.unref()
    else await this.stop()
  }

  async stop(): Promise<void> {
    this.#isHealthy = false
    await this.#worker.terminate()
  }

  #fail(error: unknown): void {
    this.#isHealthy = false
    this.#reply.reject(error)
  }
}

/** Threads on the default entry that were started ahead of their pool. */
export const startedEarly: Array<Thread> = []

export const startEarly = (): void => void startedEarly.push(new Thread(defaultEntry(), { hasSpareTime: true }))
