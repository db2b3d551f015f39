/** The messages between the pool and a worker. A worker runs one job at a time, and replies once to each. */
import type { Bitmap, OpenFailure, Page, Summary } from "./model.ts"

/** Every job carries its file, so that any worker can take it. The bytes are shared, not copied. */
export interface SharedFile {
  readonly id: number
  readonly bytes: Uint8Array<SharedArrayBuffer>
  readonly password: string | undefined
}

export type Job =
  | { readonly kind: "open"; readonly file: SharedFile }
  | { readonly kind: "read"; readonly file: SharedFile; readonly pages: ReadonlyArray<number> }
  | { readonly kind: "render"; readonly file: SharedFile; readonly page: number; readonly pixels: number }
  | { readonly kind: "cut"; readonly file: SharedFile; readonly pages: ReadonlyArray<number> }

export interface Replies {
  readonly cut: Uint8Array
  readonly open: Summary | OpenFailure
  readonly read: ReadonlyArray<Page>
  readonly render: Bitmap
}

/** It gets no reply. */
export interface Close {
  readonly kind: "close"
  readonly id: number
}
