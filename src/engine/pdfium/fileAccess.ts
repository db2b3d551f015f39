/** Lets PDFium read a file where it lies. A copy in its own memory, which never shrinks, would outlast the file. */
import type { AddFunction, Api, Pointer } from "./api.ts"
import type { Memory } from "./memory.ts"

/** A range of a file's bytes. */
export interface Block {
  readonly start: number
  readonly end: number
}

export interface Loan {
  readonly bytes: Uint8Array
  /** Gives the result of a call into PDFium, and the blocks that it read. */
  readonly watch: <A>(call: () => A) => [A, ReadonlyArray<Block>]
  /** An FPDF_FILEACCESS. */
  readonly access: Pointer
  readonly end: () => void
}

export type Lend = (bytes: Uint8Array) => Loan

export const fileLender = (api: Api, memory: Memory, addFunction: AddFunction): Lend => {
  const files = new Map<number, Uint8Array>()
  let lastId = 0
  let watched: Array<Block> | undefined
  const getBlock = addFunction((id, position, buffer, size) => {
    const block = files.get(id)?.subarray(position, position + size)
    watched?.push({ start: position, end: position + size })
    if (block) memory.view(buffer, size).set(block)
    return Number(block?.length === size)
  }, "iiiii")

  return (bytes) => {
    const id = ++lastId
    files.set(id, bytes)
    const access = memory.struct([bytes.length, getBlock, id])
    return {
      bytes,
      access,
      watch(call) {
        const blocks = (watched = [])
        const result = call()
        watched = undefined
        return [result, blocks]
      },
      end() {
        files.delete(id)
        api.free(access)
      },
    }
  }
}
