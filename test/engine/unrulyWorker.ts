/** Answers with its thread's id. It can also crash, grow, or raise a flag and spin for as long as the flag is up. */
import { parentPort, threadId } from "node:worker_threads"

parentPort.on("message", ({ job }) => {
  if (job === undefined) return
  if (job.kind === "crash") throw new Error("unreachable executed")
  if (job.kind === "exit") process.exit()
  if (job.kind === "spin") {
    Atomics.store(job.flag, 0, 1)
    Atomics.notify(job.flag, 0)
    while (Atomics.load(job.flag, 0) === 1);
  }
  parentPort.postMessage({ result: threadId, heapBytes: job.kind === "grow" ? 1e9 : 0 })
})
parentPort.postMessage({ heapBytes: 0 })
