/** Tidies the strings that a file holds outside its pages' content. */
import { plainText } from "../../layout/glyphs/characters.ts"

/** Line breaks of any kind become "\n", and other control codes go. */
export const tidy = (text: string): string =>
  text
    .replaceAll(/\r\n?|[\u2028\u2029]/g, "\n")
    .replaceAll("\t", " ")
    .replaceAll(/[^\P{Cc}\n]|[\uFEFF\uFFFE\uFFFF]/gu, "")
    .toWellFormed()
    .trim()

export const oneLine = (text: string): string => plainText(text).toWellFormed().trim()

const MAX_TITLE_LENGTH = 1000

/** For a title, label or file name. One that is shortened shows it. */
export const asTitle = (text: string): string =>
  oneLine(text.length > MAX_TITLE_LENGTH ? `${text.slice(0, MAX_TITLE_LENGTH - 1)}…` : text)
