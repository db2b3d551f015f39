/** The ways that people, shells and chat clients write a reference. */
import * as Option from "effect/Option"
import { unescape } from "node:querystring"
import { fileURLToPath, pathToFileURL } from "node:url"

/** Takes off the marks that chat clients and "copy as path" put around a reference, visible or not. */
export const unwrap = (reference: string): string =>
  reference
    .replace(/^\p{Cf}|\p{Cf}$/gu, "")
    .replace(/^MEDIA:(?!\/\/)\s*/i, "")
    .replace(/^\[[^\]]*\]\((.+)\)$/, "$1")
    .replace(/^(?:"(.+)"|'(.+)'|`(.+)`|“(.+)”|‘(.+)’|<(.+)>)$/, "$1$2$3$4$5$6")
    .trim()

/** An accent is one character or two, and a file may have come from another system than its folder. */
export const accentForms = (path: string): Array<string> => {
  const forms = (text: string): Array<string> => [text, text.normalize("NFC"), text.normalize("NFD")]
  const nameAt = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1
  return forms(path.slice(0, nameAt)).flatMap((folder) => forms(path.slice(nameAt)).map((name) => folder + name))
}

/** What a path may stand for, starting with itself: it may be escaped for a shell, or be a link's target. */
export const pathReadings = (path: string): Array<string> => [
  path,
  path.replaceAll("'\\''", "'").replace(/\\([^\w./])/g, "$1"),
  unescape(path),
  unescape(path.replace(/(?<=\.pdf)#.*/is, "")),
]

const filePathOf = Option.liftThrowable((url: string) => fileURLToPath(url.replace(/%(?![\da-f]{2})/gi, "%25")))

/** What a file URL may stand for: its `#` or `?` may be part of a name that no one encoded. Empty if it is malformed. */
export const fileUrlReadings = (url: string): Array<string> => {
  const literal = url.replace(/[#?]/g, encodeURIComponent)
  const readings = /\.pdf[#?]/i.test(url) ? [url, literal] : [literal, url]
  return readings.flatMap((reading) => Option.toArray(filePathOf(reading)))
}

/** A URL names a file exactly, whatever spaces or quotes its name has. */
export const fileReference = (path: string): string => pathToFileURL(path).href
