/** Lets PDFium read a file where it lies. A copy in its own memory, which never shrinks, would outlast the file. */
import type { Api, Pointer } from "./api.ts"
import type { AddFunction } from "./fonts.ts"
import type { Memory } from "./memory.ts"

export interface Loan {
  /** An FPDF_FILEACCESS. */
  readonly access: Pointer
  readonly end: () => void
}

export type Lend = (bytes: Uint8Array) => Loan

export const fileLender = (api: Api, memory: Memory, addFunction: AddFunction): Lend => {
  const files = new Map<number, Uint8Array>()
  let lastId = 0
  const getBlock = addFunction((id, position, buffer, size) => {
    const block = files.get(id)?.subarray(position, position + size)
    if (block) memory.view(buffer, size).set(block)
    return Number(block?.length === size)
  }, "iiiii")

  return (bytes) => {
    const id = ++lastId
    files.set(id, bytes)
    const access = memory.struct([bytes.length, getBlock, id])
    return {
      access,
      end() {
        files.delete(id)
        api.free(access)
      },
    }
  }
}
