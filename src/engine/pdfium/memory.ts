/** Moves numbers, strings and bytes in and out of the module's memory. */
import type { Api, Pointer } from "./api.ts"

const SCRATCH_BYTES = 64

/** A C function that fills a buffer, if given one, and gives the size it needs. */
type Filler = (buffer: Pointer, size: number) => number

/** All of the memory, in steps of four bytes. */
export interface Heap {
  readonly words: Uint32Array
  readonly floats: Float32Array
}

const utf8 = new TextDecoder()
const utf16 = new TextDecoder("utf-16le")

export class Memory {
  /** Room for a call's out-parameters. Read them before the next call. */
  readonly scratch: Pointer
  readonly #api: Api
  readonly #constants = new Map<string, Pointer>()
  #floats = new Float32Array()
  #doubles = new Float64Array()
  #integers = new Int32Array()
  #heap: Heap = { words: new Uint32Array(), floats: new Float32Array() }

  constructor(api: Api) {
    this.#api = api
    this.scratch = this.allocate(SCRATCH_BYTES)
  }

  /** The nth `float` of the scratch area. A view is emptied when the memory grows, so a miss renews it. */
  float(n: number): number {
    return this.#floats[n] ?? this.#renewViews().float(n)
  }

  double(n: number): number {
    return this.#doubles[n] ?? this.#renewViews().double(n)
  }

  integer(n: number): number {
    return this.#integers[n] ?? this.#renewViews().integer(n)
  }

  /** Good until the next call into PDFium. */
  get heap(): Heap {
    return this.#heap.words.length > 0 ? this.#heap : this.#renewViews().#heap
  }

  /** A view that is good until the next call into PDFium. */
  view(pointer: Pointer, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#api.memory.buffer, pointer, size)
  }

  /** Zeroed memory, which the caller frees. */
  allocate(size: number): Pointer {
    const pointer = this.#api.malloc(size)
    if (pointer === 0) throw new WebAssembly.RuntimeError(`PDFium has no room for ${size} more bytes`)
    this.view(pointer, size).fill(0)
    return pointer
  }

  /** A copy that ends in a zero byte, which the caller frees. */
  copy(content: Uint8Array | string): Pointer {
    const bytes = typeof content === "string" ? Buffer.from(content) : content
    const pointer = this.allocate(bytes.length + 1)
    this.view(pointer, bytes.length).set(bytes)
    return pointer
  }

  /** A struct of 32-bit members, which the caller frees. */
  struct(members: ReadonlyArray<number>): Pointer {
    return this.copy(new Uint8Array(Int32Array.from(members).buffer))
  }

  /** A C string that is never freed, for dictionary keys. */
  constant(text: string): Pointer {
    const pointer = this.#constants.get(text) ?? this.copy(text)
    this.#constants.set(text, pointer)
    return pointer
  }

  /** Asks for the size first, because some functions abort on a buffer that is too small. */
  bytes(fill: Filler, size = fill(0, 0)): Uint8Array {
    if (size === 0) return new Uint8Array()
    const buffer = this.allocate(size)
    fill(buffer, size)
    const bytes = this.view(buffer, size).slice()
    this.#api.free(buffer)
    return bytes
  }

  utf8(fill: Filler): string {
    return utf8.decode(this.bytes(fill).subarray(0, -1))
  }

  utf16(fill: Filler): string {
    return utf16.decode(this.bytes(fill).subarray(0, -2))
  }

  /** Adapts the C functions that write the size they need to a pointer, and give whether they succeeded. */
  sized(fill: (buffer: Pointer, size: number, needed: Pointer) => number): Filler {
    return (buffer, size) => (fill(buffer, size, this.scratch) ? this.integer(0) : 0)
  }

  #renewViews(): this {
    const { buffer } = this.#api.memory
    this.#floats = new Float32Array(buffer, this.scratch)
    this.#doubles = new Float64Array(buffer, this.scratch)
    this.#integers = new Int32Array(buffer, this.scratch)
    this.#heap = { words: new Uint32Array(buffer), floats: new Float32Array(buffer) }
    return this
  }
}
