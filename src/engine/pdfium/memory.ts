/** Moves numbers, strings and bytes in and out of the module's memory. */
import type { Api, Pointer } from "./api.ts"

const SCRATCH_BYTES = 64

/** A C function that fills a buffer, if given one, and gives the size it needs. */
type Filler = (buffer: Pointer, size: number) => number

/** Views of all of the memory. */
export interface Heap {
  readonly bytes: Buffer
  readonly words: Uint32Array<ArrayBuffer>
  readonly floats: Float32Array
}

const heapOf = (buffer: ArrayBuffer): Heap => ({
  bytes: Buffer.from(buffer),
  words: new Uint32Array(buffer),
  floats: new Float32Array(buffer),
})

export class Memory {
  /** Room for a call's out-parameters. Read them before the next call. */
  readonly scratch: Pointer
  readonly #api: Api
  readonly #constants = new Map<string, Pointer>()
  #floats = new Float32Array()
  #doubles = new Float64Array()
  #integers = new Int32Array()
  #heap: Heap = heapOf(new ArrayBuffer())

  constructor(api: Api) {
    this.#api = api
    this.scratch = api.malloc(SCRATCH_BYTES)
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
    return new Uint8Array(this.heap.words.buffer, pointer, size)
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

  bytes(fill: Filler, size = fill(0, 0)): Uint8Array {
    return this.#filled(fill, size, (start) => this.view(start, size).slice())
  }

  utf8(fill: Filler): string {
    return this.#string(fill, "utf8", 1)
  }

  utf16(fill: Filler): string {
    return this.#string(fill, "utf16le", 2).toWellFormed()
  }

  /** Adapts the C functions that write the size they need to a pointer, and give whether they succeeded. */
  sized(fill: (buffer: Pointer, size: number, needed: Pointer) => number): Filler {
    return (buffer, size) => (fill(buffer, size, this.scratch) ? this.integer(0) : 0)
  }

  #string(fill: Filler, encoding: BufferEncoding, terminator: number): string {
    const size = fill(0, 0)
    if (size <= terminator) return ""
    return this.#filled(fill, size, (start) => this.heap.bytes.toString(encoding, start, start + size - terminator))
  }

  /** The size is asked for first, because some functions abort on a buffer that is too small. */
  #filled<A>(fill: Filler, size: number, read: (start: Pointer) => A): A {
    const buffer = this.allocate(size)
    fill(buffer, size)
    const result = read(buffer)
    this.#api.free(buffer)
    return result
  }

  #renewViews(): this {
    const { buffer } = this.#api.memory
    this.#floats = new Float32Array(buffer, this.scratch)
    this.#doubles = new Float64Array(buffer, this.scratch)
    this.#integers = new Int32Array(buffer, this.scratch)
    this.#heap = heapOf(buffer)
    return this
  }
}
