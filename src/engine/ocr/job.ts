/** OCR in a worker thread, which loads this module, and Tesseract, at its first such job. */
import type { GreyImage, Recognition } from "../../domain/ocr.ts"
import type { Languages } from "./languages.ts"
import { recognise } from "./recognise.ts"
import { loadTesseract, type ReadLine } from "./tesseract.ts"

let tesseract: Promise<ReadLine> | undefined

/** A thread serves one pool, and so one set of languages. */
export const recogniseIn = async (image: GreyImage, languages: Languages["files"]): Promise<Recognition> =>
  recognise(image, await (tesseract ??= loadTesseract(languages)))
