/** Keeps text from a file, a server or a user from acting as anything but text. */

/** Drops what a terminal would obey rather than show: control codes and direction overrides. */
export const printable = (text: string): string => text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "")

/** One printable line, ending in an ellipsis where it is cut. */
export const oneLine = (text: string, maxLength = Infinity): string => {
  // Far more than can be shown, so that megabytes are not cleaned for nothing.
  const line = printable(text.slice(0, maxLength + 100_000).replace(/\s+/g, " ")).trim()
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line
}

/** A well-formed URL without the parts that may hold a secret: its user, password, query, session id and fragment. */
export const withoutSecrets = (url: string): string =>
  url.replace(/\/\/[^/?#]*@/, "//").replace(/(?:[?#]|;\w+=).*/s, "")

const MAX_SHOWN = 4096

/** A reference as one line that is safe to log or store. It may be any path or URL, even a mistyped one. */
export const redacted = (reference: string): string => {
  const url = URL.parse(reference)
  if (url?.host) return oneLine(withoutSecrets(url.href), MAX_SHOWN)
  const text = oneLine(reference, MAX_SHOWN)
  // A mistyped URL is taken for a path, and may still hold a token or password.
  if (!/^[a-z][a-z\d+.-]+:/i.test(text)) return text.replace(/\?.*=.*|(?<=https?:?\/)[^/]*@/gi, "")
  // With no host to go by, all before an @ may be a password, and all after a ? a token.
  return withoutSecrets(text.replace(/(?<=^[^:]*:\/*)(?!\/)(?:[^?#]*[?#].*@.*|.*@)/, ""))
}

const MOST_LISTED = 10

/** The first few of a list, and how many more there are. */
export const listed = (items: ReadonlyArray<string>): string =>
  items.slice(0, MOST_LISTED).join(", ") +
  (items.length > MOST_LISTED ? `, and ${items.length - MOST_LISTED} more` : "")
