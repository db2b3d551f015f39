/**
 * The worker thread's entry. It imports no Effect, so that it starts quickly, and catches nothing: after a fault
 * PDFium's memory cannot be trusted, so the thread ends and the pool starts another.
 */
import { parentPort, workerData } from "node:worker_threads"
import type { OpenFailure, Page } from "../domain/page.ts"
import { free } from "../internal/bytes.ts"
import { type PageQueue, takePage } from "./pageQueue.ts"
import { cutPages } from "./pdfium/cut.ts"
import { type OpenDocument, openDocument } from "./pdfium/document.ts"
import { compilePdfium, loadLibrary } from "./pdfium/library.ts"
import type { Job, Reply, Request, Startup, WorkerFile } from "./protocol.ts"
import { warmUp } from "./warmUp.ts"

/** Long enough that messages cost little. Short enough that an interrupted job ends before its thread is stopped. */
const SLICE_MILLIS = 40

if (parentPort === null) throw new Error("This module runs only as a worker thread.")
const port = parentPort

const { compiled = compilePdfium(), hasSpareTime } = workerData as Startup
const library = await loadLibrary(compiled)
const files = new Map<number, WorkerFile>()
const documents = new Map<number, OpenDocument | OpenFailure>()

const reply = (result: unknown, transfer: Array<ArrayBuffer> = []): void =>
  port.postMessage({ result, heapBytes: library.api.memory.buffer.byteLength } satisfies Reply<unknown>, transfer)

const documentOf = (id: number, { bytes, password }: WorkerFile): OpenDocument | OpenFailure => {
  const document = documents.get(id) ?? openDocument(library, bytes, password)
  documents.set(id, document)
  return document
}

const close = (id: number): void => {
  const document = documents.get(id)
  if (typeof document === "object") document.close()
  documents.delete(id)
  const file = files.get(id)
  if (file) free(file.bytes)
  files.delete(id)
}

const readForOneSlice = (document: OpenDocument, queue: PageQueue): Array<Page> => {
  const read: Array<Page> = []
  for (const end = performance.now() + SLICE_MILLIS; performance.now() < end;) {
    const page = takePage(queue)
    if (page === undefined) break
    read.push(document.readPage(page))
  }
  return read
}

const run = (id: number, file: WorkerFile, job: Job): void => {
  if (job.kind === "cut") return void cutPages(library, file.bytes, file.password, job.pages, job.hiddenOn).then(reply)
  if (job.kind === "recognise") {
    const image = { data: file.bytes, width: job.width, height: job.height }
    return void import("./ocr/job.ts").then(({ recogniseIn }) => recogniseIn(image, job.languages)).then(reply)
  }
  const document = documentOf(id, file)
  if (job.kind === "open") return reply(typeof document === "string" ? document : document.summary())
  if (typeof document === "string") throw new Error(`the file did not open a second time (${document})`)
  if (job.kind === "read") return reply(readForOneSlice(document, job.queue))
  if (job.kind === "readRecognised") return reply(document.readPage(job.page, job.recognised))
  if (job.kind === "drawForOcr") {
    const image = document.imageForOcr(job.page, job.box)
    return reply(image, image && [image.data.buffer])
  }
  const { page, view, drawn } = job
  const picture = drawn ? document.renderPage(page, view.pixels, view) : document.pictureOf(page, view)
  reply(picture, [("jpeg" in picture ? picture.jpeg : picture.data).buffer as ArrayBuffer])
}

port.on("message", ({ id, file, job }: Request) => {
  if (file) files.set(id, file)
  if (job) run(id, files.get(id)!, job)
  else close(id)
})
reply(compiled)
if (hasSpareTime) warmUp(library)
