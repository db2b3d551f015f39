/** Lends out a bitmap in PDFium's memory to draw on. */
import type { Handle } from "./api.ts"
import type { Library } from "./library.ts"

export const CHANNELS = 4
/** 0xAARRGGBB */
export const WHITE = 0xffffffff

export interface Canvas {
  readonly columns: number
  readonly rows: number
  readonly alpha: boolean
  /** 0xAARRGGBB */
  readonly paper: number
}

/** The pixels that `use` gets are good only for the length of its call. */
export const withCanvas = <A>(
  { api, memory }: Library,
  { columns, rows, alpha, paper }: Canvas,
  draw: (bitmap: Handle) => void,
  use: (pixels: Uint8Array) => A,
): A => {
  const bitmap = api.FPDFBitmap_Create(columns, rows, alpha ? 1 : 0)
  if (bitmap === 0) throw new WebAssembly.RuntimeError(`PDFium has no room for ${columns} x ${rows} pixels`)
  try {
    api.FPDFBitmap_FillRect(bitmap, 0, 0, columns, rows, paper)
    draw(bitmap)
    return use(memory.view(api.FPDFBitmap_GetBuffer(bitmap), columns * rows * CHANNELS))
  } finally {
    api.FPDFBitmap_Destroy(bitmap)
  }
}
