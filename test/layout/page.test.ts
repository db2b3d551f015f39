import { describe, expect, it } from "@effect/vitest"
import { asShown } from "../../src/layout/frame.ts"
import { box, grid, markdown, page, seeded, text, turned } from "./support.ts"

const LATIN = "abcdefghijklmnopqrstuvwxyzABCDEFG0123456789.,%$"
const ALPHABETS = [LATIN, LATIN, LATIN, "אבגדהוזחטיכלמנ0123", "ابتثجحخدذرزس12", "春夏秋冬山川あいうえお"]

/** Blocks of prose, lists, tables and scattered labels, in columns, each turned and drawn in any order. */
const randomPage = (seed) => {
  const { between, next, pick } = seeded(seed)
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
  const pageAlphabet = pick(ALPHABETS)
  const pageTurn = pick([0, 0, 0, 1, 2, 3])
  const word = () => {
    const alphabet = next() < 0.9 ? pageAlphabet : pick(ALPHABETS)
    return times(between(1, 8), () => pick(Array.from(alphabet))).join("")
  }
  const line = (length) => times(12, word).join(" ").slice(0, length)
  const columns = between(1, 3)
  const pitch = 520 / columns

  const blocks = times(columns * 4, (index) => {
    const left = 40 + pitch * (index % columns)
    const top = 50 + 125 * Math.floor(index / columns)
    const setting = { size: pick([6, 10, 10, 10, 14]), bold: next() < 0.2, monospace: next() < 0.1, ocr: next() < 0.1 }
    const length = Math.floor((2 * (pitch - 20)) / setting.size)
    const rows = times(between(1, 7), (row) => top + row * 1.3 * setting.size)
    const edges = [left, left + pitch / 3, left + (2 * pitch) / 3]
    const cells = () =>
      rows.flatMap((y) => edges.map((x) => (next() < 0.85 ? text(word(), x + 2, y + 1, setting) : [])))
    return pick([
      () => ({ lines: rows.map((y) => text(line(length) + pick(["", "", "-"]), left, y, setting)) }),
      () => ({
        lines: rows.map((y) => text(`${pick(["•", "–", "1.", "(a)"])} ${line(12)}`, left + pick([0, 12]), y, setting)),
      }),
      () => ({ lines: rows.map((y) => text(`${word()} ........ ${between(1, 99)}`, left, y, setting)) }),
      () => ({ lines: rows.map(() => text(word(), between(0, 560), between(0, 600), setting)) }),
      () => ({ lines: cells() }),
      () => ({
        lines: cells(),
        rules: grid([...edges, left + pitch - 10], [...rows, top + rows.length * 1.3 * setting.size]),
      }),
    ])()
  }).map(({ lines, rules = [] }) => {
    const turn = next() < 0.9 ? pageTurn : pick([0, 1, 2, 3])
    return {
      lines: lines.map((glyphs) => turned(glyphs, turn)),
      rules: rules.map((rule) => asShown(rule, turn, page())),
    }
  })

  const lines = blocks.flatMap((block) => block.lines)
  const shuffled = lines.map((glyphs) => ({ glyphs, key: next() })).sort((a, b) => a.key - b.key)
  const fields = times(between(0, 3), () => {
    const [left, top] = [between(0, 500), between(0, 700)]
    return { ...box(left, top, left + 80, top + 12), name: "", value: word() }
  })
  return {
    lines: next() < 0.3 ? shuffled.map(({ glyphs }) => glyphs) : lines,
    rules: blocks.flatMap((block) => block.rules),
    fields,
  }
}

/**
 * The characters that must come through, sorted. Left out are white space, Markdown's own marks, and what layout
 * rewrites on purpose: hyphens, which it mends; bullets, which become hyphens; dots, which as leaders shrink; and
 * the arrows of merged cells.
 */
const kept = (content) =>
  Array.from(content.normalize("NFKC").replace(/[\s#|\\`^_•–.←↑-]/g, ""))
    .sort((a, b) => (a < b ? -1 : 1))

    .join("")

const isWithin = (part, whole) => {
  let at = 0
  return Array.from(part).every((character) => (at = whole.indexOf(character, at) + 1) > 0)
}

describe("any page", () => {
  it("keeps every character, and repeats only headings, over each of their columns and parts", () => {
    for (let seed = 0; seed < 300; seed++) {
      const { lines, rules, fields } = randomPage(seed)
      const drawn = [...lines.flat().map((glyph) => glyph.text), ...fields.map((field) => field.value)].join("")
      const output = markdown(lines, { rules, fields })
      const rows = output.split("\n").filter((line, index, all) => !line.startsWith("|") || all.indexOf(line) === index)
      const unrepeated = rows.join("\n").replace(/(\| [^|\n]+ )\1+(?=\|)/g, "$1")
      expect([isWithin(kept(drawn), kept(output)), isWithin(kept(unrepeated), kept(drawn))], `seed ${seed}`).toEqual([
        true,
        true,
      ])
    }
  })

  it("keeps text whose position or size makes no sense", () => {
    const broken = (content, change) => text(content, 100, 300).map((glyph) => ({ ...glyph, ...change }))
    const glyphs = [
      text("fine", 100, 200),
      broken("abc", { left: NaN }),
      broken("def", { bottom: Infinity }),
      text("ghi", 50, 50, { size: 0 }),
      text("jk", 9, 9, { size: NaN }),
    ]
    expect(kept(markdown(glyphs))).toBe(kept("fineabcdefghijk"))
  })

  it.each([
    ["scattered", (random) => [random.between(0, 5000), random.between(0, 5000)]],
    ["in one line", (_, index) => [index * 7, 100]],
    ["in one column", (_, index) => [100, index * 12]],
    ["on one spot", () => [100, 100]],
  ])("copes with 100,000 glyphs %s", (_, place) => {
    const random = seeded(1)
    const glyphs = Array.from({ length: 100_000 }, (_, index) => text("z", ...place(random, index)))
    expect(markdown(glyphs).replace(/[^z]/g, "")).toHaveLength(100_000)
  })

  it("is one page when two page numbers stand on the same half of it", () => {
    const written = markdown([text("Page 1 of 2", 10, 100), text("Page 2 of 2", 240, 100)])
    expect(written).toMatch(/Page 1 of 2\s+Page 2 of 2/)
  })

  it("is empty when it has no text", () => {
    expect(markdown([])).toBe("")
  })
})
