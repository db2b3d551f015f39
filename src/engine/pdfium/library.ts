/** Starts one instance of PDFium. */
import { PDFiumModule } from "@hyzyla/pdfium"
import type { Api } from "./api.ts"
import { type AddFunction, installFonts } from "./fonts.ts"
import { Memory } from "./memory.ts"

export interface Library {
  readonly api: Api
  readonly memory: Memory
}

/** What the module holds beyond the little that its package declares. */
interface Instance {
  readonly wasmExports: Api
  readonly addFunction: AddFunction
}

const silence = (): void => {}

export const loadLibrary = async (compiled: WebAssembly.Module): Promise<Library> => {
  const options = {
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
      done(new WebAssembly.Instance(compiled, imports)),
    print: silence,
    printErr: silence,
  }
  const { wasmExports: api, addFunction } = (await PDFiumModule(options)) as unknown as Instance
  const library = { api, memory: new Memory(api) }
  api.FPDF_InitLibrary()
  installFonts(library, addFunction)
  return library
}
