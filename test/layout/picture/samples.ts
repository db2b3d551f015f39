/** Readable text, and the ways in which a PDF spoils it. */
export const LINES = [
  "The keeper climbs the tower every evening before the sun goes down,",
  "polishes the lens, and writes the state of the weather in the log.",
  "When fog rolls in from the sea, the signal is started and left to run",
  "until the fishing boats have all returned to their moorings inside",
  "the harbour wall, which sometimes takes the greater part of a night.",
]
export const PROSE = LINES.join(" ")

/** What a font gives when its glyph numbers are taken for characters. */
export const shifted = (text: string, by: number) =>
  text.replace(/\p{L}/gu, (letter) => String.fromCharCode(letter.charCodeAt(0) + by))

export const misdecoded = (text: string) => Buffer.from(text).toString("latin1")
