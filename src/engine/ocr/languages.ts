/** Finds Tesseract's data for each language, on this machine alone. */
import * as Result from "effect/Result"
import { statSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"

export interface Languages {
  /** The path of each language's data, by its code. */
  readonly files: Readonly<Record<string, string>>
  /** Differs when the data does. */
  readonly version: string
}

const fileSize = (path: string): number | undefined => Result.getOrUndefined(Result.try(() => statSync(path).size))

/** The package may be installed beside this library, or in the project that the command is run in. */
const inPackage = (code: string): Array<string> =>
  [import.meta.url ?? process.argv[1], join(process.cwd(), "index.js")].flatMap((from) => {
    const resolve = (): string =>
      createRequire(from).resolve(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`)
    return Result.getOrUndefined(Result.try(resolve)) ?? []
  })

/** `dataDir` comes first, and the installed packages second. A failure says what to do. */
export const findLanguages = (codes: ReadonlyArray<string>, dataDir?: string): Result.Result<Languages, string> => {
  const files: Record<string, string> = {}
  for (const code of codes.flatMap((code) => code.split("+")).map((code) => code.trim())) {
    const inFolder = dataDir === undefined ? [] : ["", ".gz"].map((end) => join(dataDir, `${code}.traineddata${end}`))
    const path = /^\w+$/.test(code) ? (inFolder.find(fileSize) ?? inPackage(code)[0]) : undefined
    if (path === undefined) {
      const remedy = /^[a-z]{3}(_\w+)?$/.test(code)
        ? `install @tesseract.js-data/${code}, or put ${code}.traineddata in pdf.ocr.dataDir`
        : "pdf.ocr.languages takes Tesseract's codes, such as eng, deu or chi_sim"
      return Result.fail(`there is no data for the language "${code}"; ${remedy}`)
    }
    files[code] = path
  }
  const version = Object.entries(files).map(([code, path]) => `${code} ${fileSize(path)}`)
  return Result.succeed({ files, version: version.join() })
}
