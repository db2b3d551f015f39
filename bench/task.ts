/** What a contender is given to do. */
import { join } from "node:path"

export type Call = "ask" | "read" | "search"

export interface Task {
  readonly files: ReadonlyArray<string>
  /** The paths of a scratch folder, and of a settings file that names a model on loopback. */
  readonly scratch: string
  readonly settings: string
  readonly call?: Call
  readonly options?: object
  /** The pixels of each page's picture, by file. */
  readonly pixels?: Record<string, ReadonlyArray<number>>
}

export const QUESTION = "What are the main risks that it names?"

export const inBench = (path: string): string => join(import.meta.dirname, path)
