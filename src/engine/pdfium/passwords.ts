/** The bytes that a typed password may have been when a file was locked with it. */

/** PDFDocEncoding's own signs, from code 24 and from code 128. Its other codes are those of Latin-1. */
const PDF_DOC = { accents: "˘ˇˆ˙˝˛˚˜", signs: "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u009f€" }
/** RC4 and AES-128 call for PDFDocEncoding, but many writers take the code page of their system. */
const CODE_PAGES = ["macintosh", ...[1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874].map((n) => `windows-${n}`)]
const MAX_AES_256_BYTES = 127

/** For each encoding, its 256 characters in the order of their codes. */
const alphabets = (): Array<string> => {
  const codes = Buffer.from(Array.from({ length: 256 }, (_, code) => code))
  const latin = (from: number, to?: number): string => codes.toString("latin1", from, to)
  const pdfDoc = latin(0, 24) + PDF_DOC.accents + latin(32, 128) + PDF_DOC.signs + latin(161)
  // Without `stream`, some versions of Node read Windows-1252 as Latin-1.
  return [pdfDoc, ...CODE_PAGES.map((name) => new TextDecoder(name).decode(codes, { stream: true }))]
}

/** AES-256 takes a password in this form (SASLprep), which PDFium leaves to its caller. */
const prepared = (password: string): Buffer =>
  Buffer.from(password.replaceAll(/\p{Default_Ignorable_Code_Point}/gu, "").normalize("NFKC")).subarray(
    0,
    MAX_AES_256_BYTES,
  )

const inSingleBytes = (password: string): Array<Buffer> =>
  alphabets()
    .map((alphabet) => Array.from(password.normalize("NFC"), (character) => alphabet.indexOf(character)))
    .filter((codes) => !codes.includes(-1))
    .map((codes) => Buffer.from(codes))

/** One password serves all the files of a call, so the last is empty: a file that needs none opens in spite of it. */
export const spellingsOf = (password: string): Array<Buffer> => {
  const unicode = [password, password.normalize("NFC"), password.normalize("NFD")].map((form) => Buffer.from(form))
  const legacy = /[^ -~]/.test(password) ? inSingleBytes(password) : []
  const all = [...unicode, prepared(password), ...legacy, Buffer.alloc(0)]
  return all.filter((spelling, index) => all.findIndex((other) => other.equals(spelling)) === index)
}
