/** Tells the files of a `search` command from the words of its query. */
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { oneLine } from "../../internal/text.ts"

const isPdfOrUrl = (word: string): boolean => /\.pdf$|^\w\w+:\/\//i.test(word)
const isFromAFolder = (word: string): boolean => /^(?:\.\.?|~)[/\\]/.test(word)
const isPathOrGlob = (word: string): boolean => /^\S*[/\\*]|^\.\.?$/.test(word)

/** The files come first, or else last as with grep. A plain word that also names a file or folder is refused. */
export const splitArguments = Effect.fnUntraced(function* (
  given: ReadonlyArray<string>,
): Effect.fn.Return<{ pdfs: Array<string>; query: string }, InvalidArgument, FileSystem> {
  const fs = yield* FileSystem
  const exists = (word: string): Effect.Effect<boolean> =>
    word === "" ? Effect.succeed(false) : Effect.orElseSucceed(fs.exists(resolveFrom(".", word)), () => false)
  const [first, ...others] = given
  if (first === undefined) return { pdfs: [], query: "" }

  const queryIsFirst =
    others.some((word) => /\.pdf$|\w\/$/i.test(word) || isFromAFolder(word)) &&
    !isPdfOrUrl(first) &&
    !isPathOrGlob(first) &&
    first !== "-" &&
    !(yield* exists(first))
  const [pdfs, words]: [Array<string>, Array<string>] = queryIsFirst ? [[], [first]] : [[first], []]
  for (const [index, word] of others.entries()) {
    const beforeQuery = words.length === 0 && index < others.length - 1
    const isThere = (beforeQuery || queryIsFirst || /\w[/\\]/.test(word)) && (yield* exists(word))
    const isFile =
      /\.pdf$/i.test(word) ||
      isFromAFolder(word) ||
      (beforeQuery && (word === "-" || isPdfOrUrl(word) || /\*|\/$/.test(word)))
    if (isFile || (isThere && isPathOrGlob(word))) pdfs.push(word)
    else if (!isThere) words.push(word)
    else {
      const shown = oneLine(word)
      return yield* new InvalidArgument({
        problem: `${shown} may be a path or a word of the query (write ./${shown} for the path, or put the whole query in quotes)`,
      })
    }
  }
  return { pdfs, query: words.join(" ") }
})
