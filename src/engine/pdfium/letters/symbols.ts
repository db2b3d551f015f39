/** What the codes of symbol fonts stand for. Such fonts tend to give a private-use code, or a letter, in its place. */

/** Windows keeps a symbol font's 256 codes here. */
const PRIVATE_BLOCK = 0xf000

const from = (first: number, characters: string): Array<[number, string]> =>
  Array.from(characters, (character, index) => [first + index, character])

const SYMBOL = new Map([
  ...from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
  ...from(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
  ...from(0xa0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
  ...from(0xf1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
])

const WINGDINGS = new Map([
  ...from(0x28, "☎✆✉✉"),
  ...from(0x4a, "☺😐☹"),
  ...from(0x6f, "☐☐❑❒"),
  ...from(0x78, "☒"),
  ...from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
  ...from(0xa1, "○"),
  ...from(0xa8, "☐"),
  ...from(0xab, "★"),
  ...from(0xdf, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩"),
  ...from(0xfb, "✗✓☒☑"),
])

const WINGDINGS_2 = new Map([...from(0x4f, "✗✓☒☑☒☒"), ...from(0xa3, "☐")])

const DINGBATS = new Map([...from(0x33, "✓✔✕✖✗✘"), ...from(0x48, "★"), ...from(0x6f, "❏❐❑❒")])

const ORNAMENT_FONTS: ReadonlyArray<readonly [RegExp, ReadonlyMap<number, string>]> = [
  [/wingdings\W?2/i, WINGDINGS_2],
  [/wingdings\W?3|webdings/i, new Map()],
  [/wingdings/i, WINGDINGS],
  [/dingbats/i, DINGBATS],
]

/** The glyphs of TeX's maths fonts whose names PDFium does not know. */
const MATHS_FONTS: ReadonlyArray<readonly [RegExp, ReadonlyMap<number, string>]> = [
  [/cmb?sy\d|mathsymbols/i, new Map([...from(0x1c, "≪≫"), ...from(0x30, "′"), ...from(0x62, "⌊⌋⌈⌉{}⟨⟩|‖")])],
  [
    /cmex\d|mathextension/i,
    new Map([
      ...from(0x10, "()()[]"),
      ...from(0x20, "()[]"),
      ...from(0x50, "∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂"),
      ...from(0x68, "[]"),
      ...from(0x70, "√√√√"),
    ]),
  ],
  [/cmmib?\d|mathitalic/i, new Map([...from(0x0f, "ϵ"), ...from(0x60, "ℓ")])],
]

/** Adobe keeps old-style figures and small capitals this far above the plain characters. Icon fonts use the place too. */
const VARIANT_OFFSET = 0xf700
const HAS_VARIANT = /^[$\da-zà-öø-ÿ]$/

const variantOf = (fontName: string, code: number): string | undefined => {
  const plain = String.fromCharCode(code - VARIANT_OFFSET)
  return HAS_VARIANT.test(plain) && !/awesome|icon/i.test(fontName) ? plain : undefined
}

/** Word's two bullets keep these codes even when their font loses its name. */
const BULLETS = new Set([0xf0a7, 0xf0b7])

/** Undefined when the code can be taken as it is. An ornament with no meaning of its own is a bullet. */
export const symbolFor = (fontName: string, code: number, unmapped: boolean): string | undefined => {
  if ((code & ~0xff) === VARIANT_OFFSET) return variantOf(fontName, code)
  const maths = unmapped ? MATHS_FONTS.find(([name]) => name.test(fontName)) : undefined
  if (maths) return maths[1].get(code)
  const isPrivate = (code & ~0xff) === PRIVATE_BLOCK
  const byte = code & 0xff
  if (byte <= 0x20 || (!isPrivate && code !== byte)) return code === PRIVATE_BLOCK + 0x20 ? " " : undefined
  const ornaments = ORNAMENT_FONTS.find(([name]) => name.test(fontName))
  if (ornaments) return ornaments[1].get(byte) ?? "•"
  if ((isPrivate || unmapped) && /(^|\+)symbol/i.test(fontName)) return SYMBOL.get(byte)
  return BULLETS.has(code) ? "•" : undefined
}
