/** What the rows of the benchmark's tables share. */
import type { Corpus, Sampled } from "./corpus.ts"
import type { Task } from "./task.ts"

export interface Bench extends Corpus {
  /** Its settings turn the cache and OCR off. */
  readonly task: Omit<Task, "files">
  readonly settingsWithCache: string
}

export type Lines = Array<ReadonlyArray<string>>
export type Row = (bench: Bench) => Promise<Lines>

export const CLI = "../dist/cli/bin.js"

export const rounded = (value: number): string =>
  value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString("en")
export const verdict = (isMet: boolean): string => (isMet ? "met" : "**missed**")

export const described = (work: string, files: ReadonlyArray<Sampled>): string =>
  `${work} (${files.length > 1 ? `${files.length} files, ` : ""}${files.reduce((sum, file) => sum + file.pageCount, 0)} pages)`

export const taskOn = ({ task }: Bench, files: ReadonlyArray<Pick<Sampled, "pdf">>, more?: Partial<Task>): Task => ({
  ...task,
  files: files.map(({ pdf }) => pdf),
  ...more,
})
