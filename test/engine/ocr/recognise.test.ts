import { describe, expect, it } from "vitest"
import { recognise } from "../../../src/engine/ocr/recognise.ts"
import { text } from "../pdfium/support.ts"
import { imageOf, lines } from "./scans.ts"

const sure = (...texts) => texts.map((text) => ({ text, confidence: 95 }))

describe("recognise", () => {
  it("joins Chinese words, and keeps a space before a figure", async () => {
    const { words } = recognise(await imageOf(text("HHHHHHHH HHHH")), () =>
      sure("建设", "用地", "标准", "使用", "2020"),
    )
    expect(words.map(({ text }) => text)).toEqual(["建设用地标准使用", "2020"])
  })

  it("joins a figure that is read with a space where it has none", async () => {
    const { words } = recognise(await imageOf(text("44,484")), () => sure("44", "484"))
    expect(words.map(({ text }) => text)).toEqual(["44,484"])
  })

  it.each([
    ["only the word in doubt", 60, "aaaaaaaa right cccccccc"],
    ["the whole line, if that is mostly in doubt", 0, "all read again"],
  ])("reads a dense page narrow, and then at full width %s", async (_, confidence, expected) => {
    const image = await imageOf(lines(Array(12).fill("HHHHHHHH HHHHHHHH HHHHHHHH")))
    const widths = []
    const { words } = recognise(image, ({ width, height }) => {
      widths.push(width / height)
      const share = width / height / widths[0]
      if (share < 0.8) return sure("right")
      if (share > 1.3) return sure("all", "read", "again")
      return sure("aaaaaaaa", "cccccccc").toSpliced(1, 0, { text: "bbbbbbbb", confidence })
    })
    expect(words.map(({ text }) => text).join(" ")).toBe(Array(12).fill(expected).join(" "))
  })

  it("keeps a first reading that a surer one leaves most of out", async () => {
    const readings = [[{ text: "example.org/2021/report", confidence: 70 }], sure("example")]
    const { words } = recognise(await imageOf(text("HHHHHHHHHHHH")), () => readings.shift() ?? [])
    expect(words.map(({ text }) => text)).toEqual(["example.org/2021/report"])
  })

  it("gives right-to-left words as they are seen", async () => {
    const { words } = recognise(await imageOf(text("HHHHHHH HHHHHHH")), () => sure("אבגדהוז", "חטיכלמנ"))
    expect(words.map(({ text }) => text)).toEqual(["נמלכיטח", "זוהדגבא"])
  })

  it("gives words with a place on the page, whatever the image and whatever is read in it", () => {
    let seed = 7
    const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit
    const tokens = ["1", "92.9", "(3,", ":", "‘", "®", "word", "|", "用", "אב"]
    const readLine = () =>
      Array.from({ length: below(5) }, () => ({ text: tokens[below(tokens.length)], confidence: below(2) * 95 }))
    for (let run = 0; run < 60; run++) {
      const [width, height] = run < 10 ? [1 + below(6), 1 + below(6)] : [600, 200]
      const data = new Uint8Array(width * height).fill(255)
      for (let blots = below(400); blots > 0; blots--) {
        const [at, across, down] = [20 * width * below(10) + below(width), 1 + below(run % 2 ? 12 : 90), 1 + below(14)]
        for (let row = 0; row < down; row++) data.fill(below(2) * 60, at + row * width, at + row * width + across)
      }
      for (const { text, left, top, right, bottom } of recognise({ data, width, height }, readLine).words)
        expect(text !== "" && left < right && top < bottom).toBe(true)
    }
  })

  it("reads only a little of a halftone", async () => {
    const image = await imageOf(text("HHHHHHHHHHHHHHHH", 100, 700, 24))
    const dots = (x, y) => x % 10 < 5 && y % 14 < 7
    for (let y = 800; y < 1500; y++)
      for (let x = 100; x < 1500; x++) if (dots(x, y)) image.data[y * image.width + x] = 0
    // In line heights. The halftone has 50 lines, each 116 long.
    let read = 0
    const { words } = recognise(image, (line) => {
      if (line.height > 40) return sure("HHHHHHHHHHHHHHHH")
      read += line.width / line.height
      return []
    })
    expect([words.length, read < (50 * 116) / 3]).toEqual([1, true])
  })
})
