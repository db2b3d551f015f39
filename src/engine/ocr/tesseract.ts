/** Tesseract in WebAssembly, as a reader of single lines. Only this file touches it. */
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { gunzipSync } from "node:zlib"
import type { GreyImage } from "../../domain/ocr.ts"
import type { Languages } from "./languages.ts"

export interface ReadWord {
  readonly text: string
  /** From 0 to 100. */
  readonly confidence: number
}

/** Reads an image of one line of black text on white. */
export type ReadLine = (line: GreyImage) => Array<ReadWord>

interface Core {
  readonly FS: { writeFile(path: string, data: Uint8Array): void }
  readonly OEM_LSTM_ONLY: number
  readonly TessBaseAPI: new () => {
    Init(folder: string, languages: string, engine: number): number
    SetVariable(name: string, value: string): boolean
    SetImageFile(orientation: number, angle: number): number
    Recognize(monitor: null): number
    GetTSVText(page: number): string
  }
}

const VARIABLES = {
  // One line, as it is given: Tesseract's own search for lines drops lone figures and text on colour.
  tessedit_pageseg_mode: "13",
  tessedit_do_invert: "0",
  user_defined_dpi: "200",
}

const TSV = { level: 0, confidence: 10, text: 11 }
const WORD_LEVEL = "5"

/** A word is as sure as its least sure letter, so a long web address scores like junk although it is nearly right. */
const ADDRESS = /^https?:\/\/|[a-z]{3,}[/_-][a-z]{2,}[/_-][a-z]{2,}/i
const ADDRESS_CONFIDENCE = 70

export const loadTesseract = async (languages: Languages["files"]): Promise<ReadLine> => {
  // This build uses a faster dot product where the processor has one, and the usual one elsewhere.
  const create = createRequire(import.meta.url)("tesseract.js-core/tesseract-core-relaxedsimd-lstm.js")
  // It would print its remarks to the host's terminal.
  const core: Core = await create({ print: () => {}, printErr: () => {} })
  for (const [code, path] of Object.entries(languages)) {
    const bytes = readFileSync(path)
    core.FS.writeFile(`/${code}.traineddata`, path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
  }
  const api = new core.TessBaseAPI()
  if (api.Init("/", Object.keys(languages).join("+"), core.OEM_LSTM_ONLY) !== 0)
    throw new Error(`Tesseract cannot use the language data in ${Object.values(languages).join(" or ")}`)
  for (const [name, value] of Object.entries(VARIABLES)) api.SetVariable(name, value)

  return ({ data, width, height }) => {
    core.FS.writeFile("/input", Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]))
    api.SetImageFile(1, 0)
    api.Recognize(null)
    return api
      .GetTSVText(0)
      .split("\n")
      .map((row) => row.split("\t"))
      .filter((row) => row[TSV.level] === WORD_LEVEL && row[TSV.text]?.trim())
      .map((row) => ({
        text: row[TSV.text]!.trim(),
        confidence: Math.max(Number(row[TSV.confidence]), ADDRESS.test(row[TSV.text]!) ? ADDRESS_CONFIDENCE : 0),
      }))
  }
}
