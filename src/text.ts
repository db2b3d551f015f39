/** Keeps text from a file, a server or a user from acting as anything but text. */

/** Drops what a terminal would obey rather than show: control codes and direction overrides. */
export const printable = (text: string): string => text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "")

/** One printable line, ending in an ellipsis where it is cut. */
export const oneLine = (text: string, maxLength = Infinity): string => {
  const line = printable(text.replace(/\s+/g, " ")).trim()
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line
}

export const withoutUser = (url: string): string => url.replace(/\/\/[^/?#]*@/g, "//")

/** A URL without the parts that may hold a secret: its user, password, query and fragment. */
export const withoutSecrets = (url: string): string => withoutUser(url).replace(/[?#].*/s, "")
