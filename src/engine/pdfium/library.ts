/** Starts one instance of PDFium. */
import { PDFiumModule } from "@hyzyla/pdfium"
import type { Api } from "./api.ts"
import { type AddFunction, installFonts } from "./fonts.ts"
import { Memory } from "./memory.ts"

export interface Library {
  readonly api: Api
  readonly memory: Memory
  readonly addFunction: AddFunction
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

const silence = (): void => {}

export const loadLibrary = async (compiled: WebAssembly.Module): Promise<Library> => {
  const options = {
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
      done(new WebAssembly.Instance(compiled, imports)),
    print: silence,
    printErr: silence,
  }
  const { wasmExports: api, addFunction } = (await PDFiumModule(options)) as unknown as Instance
  const library = { api, memory: new Memory(api), addFunction, unsupported: new Set<number>() }
  api.FPDF_InitLibrary()
  installFonts(library, addFunction)
  const onUnsupported = addFunction((_self, feature) => void library.unsupported.add(feature), "vii")
  api.FSDK_SetUnSpObjProcessHandler(library.memory.struct([STRUCT_VERSION, onUnsupported]))
  return library
}
