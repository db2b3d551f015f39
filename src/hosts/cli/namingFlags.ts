/** The library's messages name arguments. On the command line they name the flags that stand for them. */

/** Each place where a message names an argument. Elsewhere, "pages" or "mode" is a plain word or part of a file's name. */
const ARGUMENT = new RegExp(
  [
    /(?<=(?:^|[\s(])(?:[Rr]aise|[Ss]et|[Gg]ive) )(?:maxBytesMb|mode|pixels|limit|region|section)(?=[\s,.)])/,
    /(?<=[\s(])(?:mode|scope|pages|section|images)(?= ")/,
    /(?<=^Invalid argument: )(?:maxBytesMb|pixels|limit|region|concurrency|stored)\b/,
    /^(?:pages|password)(?= is not supported)/,
    /the password argument/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
)

const flagFor = (name: string): string =>
  name === "the password argument"
    ? "--password or EFFECT_PDF_PASSWORD"
    : `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`

export const namingFlags = (message: string): string => message.replace(ARGUMENT, flagFor)
