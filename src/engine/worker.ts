/**
 * The worker thread's entry. It imports no Effect, so that it starts quickly, and catches nothing: after a fault
 * PDFium's memory cannot be trusted, so the thread ends and the pool starts another.
 */
import { once } from "node:events"
import { parentPort } from "node:worker_threads"
import type { OpenFailure } from "./model.ts"
import { type OpenDocument, openDocument } from "./pdfium/document.ts"
import { loadLibrary } from "./pdfium/library.ts"
import type { Close, Job, SharedFile } from "./protocol.ts"

if (parentPort === null) throw new Error("This module runs only as a worker thread.")
const port = parentPort

const [compiled] = (await once(port, "message")) as [WebAssembly.Module]
const library = await loadLibrary(compiled)
const documents = new Map<number, OpenDocument>()

const documentOf = ({ id, bytes, password }: SharedFile): OpenDocument | OpenFailure => {
  const document = documents.get(id) ?? openDocument(library, bytes, password)
  if (typeof document !== "string") documents.set(id, document)
  return document
}

const run = (job: Job): void => {
  const document = documentOf(job.file)
  if (job.kind === "open") return port.postMessage(typeof document === "string" ? document : document.summary())
  if (typeof document === "string") throw new Error(`the file did not open a second time (${document})`)
  if (job.kind === "read") return port.postMessage(job.pages.map((page) => document.readPage(page)))
  if (job.kind === "cut") {
    const parts = document.saveOnly(job.pages)
    document.close()
    documents.delete(job.file.id)
    return void import("./assemble.ts").then(async ({ assemble }) => port.postMessage(await assemble(parts)))
  }
  const bitmap = document.renderPage(job.page, job.pixels)
  port.postMessage(bitmap, [bitmap.data.buffer])
}

port.on("message", (message: Job | Close) => {
  if (message.kind !== "close") return run(message)
  documents.get(message.id)?.close()
  documents.delete(message.id)
})
port.postMessage("ready")
