/** Starts one instance of PDFium. */
import { PDFiumModule } from "@hyzyla/pdfium"
import type { Api } from "./api.ts"
import { Memory } from "./memory.ts"

/** The module's in-memory file system, where PDFium looks for fonts. */
export interface FileSystem {
  mkdirTree(path: string): void
  writeFile(path: string, bytes: Uint8Array): void
  unlink(path: string): void
}

export interface Library {
  readonly api: Api
  readonly memory: Memory
  readonly FS: FileSystem
}

/** What the module holds beyond the little that its package declares. */
interface Instance {
  readonly wasmExports: Api
  readonly FS: FileSystem
}

const silence = (): void => {}

export const loadLibrary = async (compiled: WebAssembly.Module): Promise<Library> => {
  const options = {
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
      done(new WebAssembly.Instance(compiled, imports)),
    print: silence,
    printErr: silence,
  }
  const { wasmExports: api, FS } = (await PDFiumModule(options)) as unknown as Instance
  const library = { api, memory: new Memory(api), FS }
  api.FPDF_InitLibrary()
  return library
}
