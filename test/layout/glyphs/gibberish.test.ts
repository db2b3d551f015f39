import { describe, expect, it } from "@effect/vitest"
import { isGibberish } from "../../../src/layout/glyphs/gibberish.ts"
import { misdecoded, PROSE, shifted } from "../picture/samples.ts"
import { seeded } from "../support.ts"

const { between, pick } = seeded(1)
const random = (alphabet: string, length: number) => Array.from({ length }, () => pick(Array.from(alphabet))).join("")
const several = (count: number, make: () => string) => Array.from({ length: count }, make).join(" ")
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
const RUSSIAN = "Смотритель маяка каждый вечер поднимается по лестнице и зажигает лампу."

const LANGUAGES = {
  English: PROSE,
  capitals: PROSE.toUpperCase(),
  French: "L'été dernier, le gardien a réparé l'échelle déjà usée, près de la jetée où s'arrêtent les pêcheurs.",
  Polish:
    "Każdego wieczoru przychodzący z wybrzeża strażnik wspina się po krętych schodach, czyści szkła i sprawdza, czy wszystkie przyrządy wskazują właściwy kierunek. Gdy zbliża się mgła, włącza buczek, żeby przepływający rybacy mogli bezpiecznie wrócić do przystani.",
  Czech: "Čtvrtý strážce vždycky zkontroluje všechny přístroje, když přijde bouřka, a pak zapíše výsledky do knihy.",
  Welsh: "Bydd ceidwad y goleudy yn dringo'r grisiau bob hwyr, ac wedyn bydd yn gwylio'r cychwyr yn dychwelyd.",
  Icelandic: "Það þýðir að vörðurinn þarf að þrífa glerið áður en þokan færist yfir fjörðinn og bátarnir róa.",
  Vietnamese: "Người gác hải đăng thường xuyên kiểm tra ngọn đèn trước khi những chiếc thuyền trở về bến.",
  Swahili: "Mlinzi wa mnara hupanda ngazi kila jioni kuwasha taa ili wavuvi waweze kufika bandarini kwa usalama.",
  Russian: RUSSIAN,
  Greek: "Ο φύλακας του φάρου ανεβαίνει κάθε βράδυ τη σκάλα και ανάβει τη λάμπα.",
  Arabic: "يصعد حارس المنارة الدرج كل مساء ويشعل المصباح قبل عودة القوارب.",
  Hebrew: "שומר המגדלור עולה בכל ערב במדרגות ומדליק את המנורה.",
  Hindi: "प्रकाशस्तंभ का रखवाला हर शाम सीढ़ियाँ चढ़कर दीपक जलाता है।",
  Thai: "ผู้ดูแลประภาคารขึ้นบันไดทุกเย็นเพื่อจุดตะเกียง",
  Chinese: "灯塔的看守每天傍晚登上楼梯，用LED灯为返航的渔船指引方向。",
  Japanese: "灯台守は毎晩らせん階段を上り、レンズを磨いてからランプを点けます。",
  Korean: "등대지기는 매일 저녁 계단을 올라가 燈火를 밝히고 날씨를 기록합니다.",
}

const NOTATIONS = {
  code: "const maxDepth = getTideTable(portName).findLast((row) => row.isHighWater && row.heightAboveDatum > minDepth)",
  shell: `[ "$#" -gt 0 ] && printf '%s!' "\${name%%.*}" || echo "usage: $0 name" >&2`,
  maths: "∑ᵢxᵢ² ≤ ‖x‖·‖y‖ f(x,y)=αx+βy ∂f/∂x ∫∫dxdy xyz ijk (p+q)(p−q) ∀ε>0 ∃δ>0",
  accounts: "$1,204.50 (12.5%) $(3,118) 45.0% €9,870 2,450,118 (0.75) $12,000 100.0% #4417",
  leaders: "Tides ············································ 12 Winds .............................. 14",
  DNA: several(40, () => random("ACGT", 10)),
  hashes: several(12, () => random("0123456789abcdef", 40)),
  tickers: several(80, () => random(CAPITALS, between(3, 4))),
  bullets: several(30, () => "\uF0B7"),
  "lost ligatures": "The \uFFFDrst o\uFFFDcer \uFFFDnished the di\uFFFDcult climb before the lamp was lit.",
}

const KEYS = {
  base64: several(12, () => random(`${CAPITALS}${CAPITALS.toLowerCase()}0123456789+/`, 64)),
  proteins: several(40, () => random("ACDEFGHIKLMNPQRSTVWY", 10)),
}

const firstSeen = [...new Set(PROSE)]

const GARBLED = {
  "letters shifted down": shifted(PROSE, -29),
  "letters shifted up": shifted(PROSE, 3),
  "private-use characters": shifted(PROSE, 0xf000),
  "replacement characters": PROSE.replace(/[a-p]/g, "\uFFFD"),
  "glyphs numbered as they first appear": PROSE.replace(/./g, (letter) =>
    String.fromCharCode(0x21 + firstSeen.indexOf(letter)),
  ),
  "glyph numbers of a large font": several(8, () =>
    String.fromCharCode(...Array.from({ length: 12 }, () => between(0x400, 0x1800))),
  ),
  "Russian UTF-8 read as Latin-1": misdecoded(RUSSIAN),
  "Chinese UTF-8 read as Latin-1": misdecoded(LANGUAGES.Chinese),
  "Windows-1251 read as Latin-1": RUSSIAN.replace(/[А-я]/g, (letter) => shifted(letter, 0xc0 - 0x410)),
}

describe("isGibberish", () => {
  it.each(Object.entries({ ...LANGUAGES, ...NOTATIONS }))("passes %s, even from a doubtful source", (_, text) => {
    expect([isGibberish(text), isGibberish(text, true)]).toEqual([false, false])
  })

  it.each(Object.entries(KEYS))("passes %s from a font that names its characters", (_, text) => {
    expect(isGibberish(text)).toBe(false)
  })

  it.each(Object.entries(GARBLED))("catches %s", (_, text) => {
    expect(isGibberish(text)).toBe(true)
  })

  it("catches OCR that read the wrong alphabet", () => {
    expect(isGibberish("CMoTpHTenb MaRKa Ka>KAbiH Be4ep noAHHMaeTCR no necTHHue H 3a>KHraeT naMny Ha6awHe", true)).toBe(
      true,
    )
  })

  it("catches glyph numbers that read as rare Latin letters, where the font names none", () => {
    const numbers = shifted(PROSE.replaceAll(" ", ""), 0x150)
    expect([isGibberish(numbers), isGibberish(numbers, true)]).toEqual([false, true])
  })

  it("needs less text to condemn a doubtful source", () => {
    const heading = shifted("Keeping the lighthouse lantern clean during storms", 3)
    expect([isGibberish(heading), isGibberish(heading, true)]).toEqual([false, true])
  })
})
