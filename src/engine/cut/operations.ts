/** Splits a content stream, given as Latin-1, into its operators and their operands. */

export interface Operation {
  readonly operator: string
  /** As written. The brackets of an array or dictionary are operands of their own. */
  readonly operands: ReadonlyArray<string>
  /** Where its first operand starts and its operator ends. */
  readonly start: number
  readonly end: number
}

const REGULAR = String.raw`[^\0\t\n\f\r /[\]<>(){}%]`
const TOKEN = String.raw`%[^\r\n]*|<<|>>|<[^>]*>|[[\](]|/${REGULAR}*|${REGULAR}+`
const OPERAND = /^([[\]<>(/]|[\d+.-]+$|(true|false|null)$)/
/** An inline image does not give its length. It ends at the first EI that text follows, and no more binary data. */
const END_OF_IMAGE = /EI(?=\s[\s -~]{10}|\s[\s -~]*$|$)/g
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" }

const endOfString = (content: string, start: number): number => {
  for (let at = start, depth = 0; at < content.length; at++) {
    if (content[at] === "\\") at++
    else if (content[at] === "(") depth++
    else if (content[at] === ")" && --depth === 0) return at + 1
  }
  return content.length
}

const endOfImage = (content: string, start: number): number => {
  END_OF_IMAGE.lastIndex = start
  return END_OF_IMAGE.test(content) ? END_OF_IMAGE.lastIndex : content.length
}

export function* operationsIn(content: string): Generator<Operation> {
  const tokens = new RegExp(TOKEN, "g")
  let operands: Array<string> = []
  let start = 0
  for (let match = tokens.exec(content); match; match = tokens.exec(content)) {
    const [token] = match
    if (token.startsWith("%")) continue
    if (operands.length === 0) start = match.index
    if (token === "(") tokens.lastIndex = endOfString(content, match.index)
    if (token === "ID") tokens.lastIndex = endOfImage(content, tokens.lastIndex)
    if (OPERAND.test(token)) operands.push(content.slice(match.index, tokens.lastIndex))
    else {
      yield { operator: token, operands, start, end: tokens.lastIndex }
      operands = []
    }
  }
}

/** The bytes of a string operand. Undefined for an operand of any other type. */
export const bytesOf = (operand: string): Buffer | undefined => {
  if (/^<(?!<)/.test(operand)) {
    const digits = operand.replaceAll(/[^\da-f]/gi, "")
    return Buffer.from(digits.length % 2 === 0 ? digits : `${digits}0`, "hex")
  }
  if (!operand.startsWith("(")) return undefined
  const plain = operand
    .slice(1, -1)
    .replaceAll(/\\(?:([0-7]{1,3})|\r\n?|\n|(.))/gs, (_, octal?: string, sign: string = "") =>
      octal ? String.fromCharCode(parseInt(octal, 8) & 0xff) : (ESCAPES[sign] ?? sign),
    )
  return Buffer.from(plain, "latin1")
}
