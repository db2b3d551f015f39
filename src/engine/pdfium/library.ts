/** Starts one instance of PDFium. */
import { PDFiumModule } from "@hyzyla/pdfium"
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import type { AddFunction, Api } from "./api.ts"
import { fileLender, type Lend } from "./fileAccess.ts"
import { installFonts } from "./fonts.ts"
import { checkInternals } from "./internals.ts"
import { Memory } from "./memory.ts"

export interface Library {
  readonly api: Api
  readonly memory: Memory
  readonly addFunction: AddFunction
  readonly lend: Lend
  /** The features that PDFium has met and cannot show. This is the only way in which it tells of a portfolio. */
  readonly unsupported: Set<number>
}

/** What the module holds beyond the little that its package declares. */
interface Instance {
  readonly wasmExports: Api
  readonly addFunction: AddFunction
}

/** The first member of each of PDFium's structs of callbacks. */
export const STRUCT_VERSION = 1

/** This is what stops a small stream that unpacks to gigabytes. */
const MAX_HEAP_MB = 768

const silence = (): void => {}

/** A mere refusal would let PDFium go on without the image or stream, in silence. */
const capHeap = (imports: WebAssembly.Imports): WebAssembly.Imports => {
  const env = imports["env"] as { emscripten_resize_heap: (bytes: number) => boolean }
  const resize = env.emscripten_resize_heap
  env.emscripten_resize_heap = (bytes) => {
    if (bytes >>> 0 > MAX_HEAP_MB * 2 ** 20) throw new RangeError(`it needs more than ${MAX_HEAP_MB} MB of memory`)
    return resize(bytes)
  }
  return imports
}

export const compilePdfium = (): WebAssembly.Module =>
  new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("@hyzyla/pdfium/pdfium.wasm")))

export const loadLibrary = async (compiled: WebAssembly.Module): Promise<Library> => {
  const options = {
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
      done(new WebAssembly.Instance(compiled, capHeap(imports))),
    print: silence,
    printErr: silence,
  }
  const { wasmExports: api, addFunction } = (await PDFiumModule(options)) as unknown as Instance
  const memory = new Memory(api)
  const library = {
    api,
    memory,
    addFunction,
    lend: fileLender(api, memory, addFunction),
    unsupported: new Set<number>(),
  }
  api.FPDF_InitLibrary()
  installFonts(api, memory, addFunction)
  checkInternals(api, memory)
  const onUnsupported = addFunction((_self, feature) => void library.unsupported.add(feature), "vii")
  api.FSDK_SetUnSpObjProcessHandler(memory.struct([STRUCT_VERSION, onUnsupported]))
  return library
}
