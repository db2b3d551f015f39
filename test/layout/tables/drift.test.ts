/**
 * Tables hang on many thresholds, more than cases with known answers can hold in place. So pages are generated with
 * gaps, sizes and rules on both sides of them, and a digest of each page's Markdown is kept. It says nothing of what
 * is right, only that something changed: score the change on real files, and then run with `-u`.
 */
import { expect, it } from "@effect/vitest"
import { hash } from "node:crypto"
import { layOut } from "../../../src/layout/page.ts"
import { makeWord } from "../../../src/layout/word.ts"
import { box, page, seeded, styleOf } from "../support.ts"

const WORDS = "berth dues and fuel of the pilot launch harbour for winter storage telecommunications net rope".split(
  " ",
)
const times = (length, make) => Array.from({ length }, (_, index) => make(index))

function generated(seed) {
  const { next, between, pick } = seeded(seed)
  const real = (low, high) => low + next() * (high - low)
  const [words, rules, fills, drawings] = [[], [], [], []]
  const em = real(6, 11)
  const monospace = next() < 0.1
  const pitch = monospace ? 0.6 : 0.5
  const widthOf = (text, size = em) => text.length * pitch * size
  const put = (text, x, top, { size = em, bold = false, flushRight = false } = {}) => {
    const parts = text.split(" ")
    const gaps = parts.map(() => size * (next() < 0.04 ? real(0.3, 3.5) : monospace ? pitch : 0.25))
    let left = flushRight ? x - widthOf(parts.join(""), size) - gaps.slice(1).reduce((a, b) => a + b, 0) : x
    for (const [index, part] of parts.entries()) {
      const right = left + (part === "…" ? real(1, 5) * size : widthOf(part, size))
      words.push(makeWord(box(left, top, right, top + size), part, styleOf({ size, bold, monospace })))
      left = right + (gaps[index + 1] ?? 0)
    }
  }
  const prose = (most) => times(between(1, most), () => pick(WORDS)).join(" ")
  const title = (most) => prose(most).replace(/^./, (letter) => (next() < 0.85 ? letter.toUpperCase() : letter))
  const figure = () =>
    pick([`${between(1, 99)}`, `${between(1, 9)},${between(100, 999)}`, `(${between(1, 9)})`, "$ 4.5", "12 %", "—"])
  const KINDS = [
    figure,
    figure,
    figure,
    figure,
    () => title(2),
    () => title(5),
    () => pick(["x = 2", "Yes ☐", "• net", "– rope", "7, 12", "a()"]),
  ]
  const floor = (top, from, to) => rules.push(box(from, top - 0.2, to, top + 0.2))

  let top = real(30, 120)
  for (let tables = between(1, 3); tables > 0; tables--) {
    const kinds = times(between(1, 5), () => pick(KINDS))
    const edges = [real(30, 60)]
    for (const kind of [title, ...kinds]) edges.push(edges.at(-1) + em * (kind === figure ? real(3.5, 8) : real(9, 18)))
    const [left, right] = [edges[0], edges.at(-1)]
    const [leading, spacing, ruling] = [
      real(1.05, 1.5),
      pick([0, 0, real(0, 1.5)]),
      pick(["none", "none", "head", "rows", "grid", "shades"]),
    ]
    const start = top
    const line = (draw) => (draw(), (top += leading * em))
    const across = (make, setting) =>
      kinds.forEach((kind, index) => {
        if (next() < 0.12) return
        const flushRight = kind === figure
        const x = flushRight ? edges[index + 2] - em / 2 : edges[index + 1] + em / 2
        put(
          make(kind, index),
          x + (next() < 0.1 ? real(-2, 2) * em : 0),
          top + (next() < 0.05 ? real(-0.6, 0.6) * em : 0),
          { flushRight, ...setting },
        )
      })
    if (next() < 0.3)
      line(() =>
        put(pick(["Table 2", `${title(9)}:`, title(3)]), real(left, right / 2), top, {
          size: em * pick([1, real(1, 2)]),
        }),
      )
    top += pick([0, real(0, 6)]) * em
    if (ruling !== "none") floor(top - 1, left, right)
    const bold = next() < 0.5
    for (let tiers = between(0, 3); tiers > 0; tiers--)
      line(() => across((_, index) => pick([title(2), title(1), `${2020 + index}`]), { bold }))
    if (ruling !== "none") floor(top - 1, left, right)
    for (let row = between(1, 12); row > 0; row--) {
      const rowTop = top - 1
      if (next() < 0.15) {
        top += pick([0, real(0, 7)]) * em
        for (let lines = pick([1, 1, 2, 5]); lines > 0; lines--)
          line(() =>
            put(title(pick([4, 14])) + pick(["", ":"]), left + 2, top, { size: em * pick([1, 1, real(0.7, 1.1)]) }),
          )
      }
      line(() => {
        if (next() < 0.92)
          put(
            pick([title(3), title(3), title(2), `${row}.`]) + pick(["", "", "", " …"]),
            left + 2 + pick([0, 0, em]),
            top,
          )
        across((kind) => kind())
      })
      while (next() < 0.15) line(() => (next() < 0.5 ? put(prose(3), left + 2, top) : across((kind) => kind())))
      top += spacing * em
      if (ruling === "rows" || ruling === "grid") floor(top - 1, pick([left, left, left, edges[1]]), right)
      if (ruling === "shades" && row % 2)
        for (const [index, x] of edges.slice(1).entries())
          fills.push({ ...box(edges[index], rowTop, x - pick([0, 0, real(0, 0.8)]), top - 1), colour: 0xddeeff })
    }
    if (ruling === "head") floor(top - 1, left, right)
    if (ruling === "grid")
      for (const x of edges) if (next() < 0.85) rules.push(box(x - 0.2, start - 1, x + 0.2, top - 1))
    if (next() < 0.15)
      drawings.push(...times(2, () => ({ ...box(left, start, left + real(1, 4) * em, start + em), segments: 9 })))
    if (next() < 0.25)
      for (let y = start + real(0, 1) * em; y < top; y += 1.2 * em)
        put(prose(1) + " " + times(between(3, 5), () => pick(WORDS)).join(" "), right + 2 * em, y)
    top += real(0, 5) * em
  }
  return page({ words, rules, fills, drawings })
}

it("lays out generated pages as before", async () => {
  const digestOf = (seed) => {
    const { markdown, doubts } = layOut(generated(seed))
    return hash("sha1", markdown + doubts.join()).slice(0, 4)
  }
  const lines = times(40, (row) => `${row * 20}: ${times(20, (index) => digestOf(row * 20 + index)).join(" ")}\n`)
  await expect(lines.join("")).toMatchFileSnapshot("../../../fixtures/golden/generated.txt")
})
