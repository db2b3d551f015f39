import { describe, expect, it } from "@effect/vitest"
import { escapeLine } from "../../src/layout/prose/escape.ts"
import { leadingInto, vocabularyOf } from "../../src/layout/prose/hyphens.ts"
import { box, lines, markdown, text } from "./support.ts"

const BODY = ["The harbour closes at dusk in winter and", "opens again when the pilot boat is back."]
const body = (top) => lines(BODY, 100, top)
const set = (...contents) => markdown([lines(contents, 100, 200)])

describe("paragraphs", () => {
  it("joins wrapped lines, and parts paragraphs at a gap or an indent", () => {
    const sentence = BODY.join(" ")
    expect(set(...BODY, "", ...BODY)).toBe(`${sentence}\n\n${sentence}`)
    expect(
      markdown([body(200), text("Ships wait outside, and at anchor they", 110, 224), text("ride it out.", 100, 236)]),
    ).toBe(`${sentence}\n\nShips wait outside, and at anchor they ride it out.`)
  })

  it("joins double-spaced lines", () => {
    expect(markdown([text(BODY[0], 100, 200), text(BODY[1], 100, 224)])).toBe(BODY.join(" "))
  })

  it("keeps the breaks of an address and of verse", () => {
    const address = ["Harbour Office", "12 Quay Street", "Whitby"]
    const verse = [
      "The tide is out,",
      "The gulls are loud above the empty bay,",
      "The boats lie still,",
      "And night comes on.",
    ]
    expect(set(...address)).toBe(address.join("\n"))
    expect(set(...verse)).toBe(verse.join("\n"))
  })

  it("keeps the entries of an index apart", () => {
    const index = ["anchors and chains, 12", "bells and whistles, 40", "cargo in the holds, 7-9"]
    expect(set(...index)).toBe(index.join("\n"))
  })

  it("fences code and keeps its indentation", () => {
    const code = { monospace: true }
    const output = markdown([body(200), text("# ``` loop", 100, 240, code), text("go(x)", 110, 252, code)])
    expect(output).toContain("````\n# ``` loop\n  go(x)\n````")
  })

  it("reads a listing whose tokens are each spread over a grid wider than the font", () => {
    const cell = 5.75
    const listed = (line, top) =>
      Array.from(line.matchAll(/\w+|[^\w ]+/g)).flatMap(({ 0: token, index }) => {
        const tracking = ((cell - 5) * token.length) / (token.length + 1)
        return text(token, 100 + cell * index + tracking, top, { monospace: true, tracking })
      })
    const code = ["unpack harbour-charts.tar.gz a", "moorings = count(berths, tides)"]
    expect(markdown([body(200), listed(code[0], 240), listed(code[1], 252)])).toContain(
      ["```", ...code, "```"].join("\n"),
    )
  })

  it("joins Japanese lines with no space", () => {
    expect(set("港は冬のあいだ日が暮れると閉じ", "朝になるとまた開きます。")).toBe(
      "港は冬のあいだ日が暮れると閉じ朝になるとまた開きます。",
    )
  })
})

describe("hyphens at the end of a line", () => {
  it.each([
    ["an exam-", "ple", "", "an example"],
    ["high-", "er", "", "higher"],
    ["INTRODUC-", "TION", "", "INTRODUCTION"],
    ["under-", "stand", "under a stand", "understand"],
    ["well-", "come", "wellcome", "wellcome"],
    ["a twin-", "engine", "a twin-engine plane", "a twin-engine"],
    ["a river-", "crossing", "the river", "a river-crossing"],
    ["a dual-", "encoder", "", "a dual-encoder"],
    ["rule-", "based", "", "rule-based"],
    ["state-of-the-", "art", "", "state-of-the-art"],
    ["Anglo-", "Saxon", "", "Anglo-Saxon"],
    ["COVID-", "19", "", "COVID-19"],
    ["short-", "and long-term", "", "short- and long-term"],
    ["example.org/annu-", "al", "", "example.org/annu-al"],
    ["files.eu-", "west.example", "", "files.eu-west.example"],
    ["a dash -", "then", "", "a dash - then"],
  ])("%s %s", (line, next, elsewhere, joined) => {
    expect(
      leadingInto(
        line,
        next,
        vocabularyOf(() => [line, next, elsewhere]),
      ) + next,
    ).toBe(joined)
  })
})

describe("headings", () => {
  it("gives levels by size, weight and numbering", () => {
    const output = markdown([
      text("Ports", 100, 100, { size: 20 }),
      text("Winter", 100, 140, { size: 14 }),
      text("2.1.1 Hours", 100, 170, { size: 14 }),
      text("At night", 100, 200, { bold: true }),
      body(212),
    ])
    expect(output.split("\n\n").slice(0, 4)).toEqual(["# Ports", "## Winter", "#### 2.1.1 Hours", "#### At night"])
  })

  it("believes a heading tag, unless it is on a whole paragraph", () => {
    const tag = { role: "heading", block: 0, level: 2 }
    expect(markdown([text("Winter", 100, 170, { tag }), body(200)])).toMatch(/^## Winter\n/)
    expect(markdown([lines(BODY, 100, 200, { tag })])).toBe(BODY.join(" "))
  })
})

describe("lists", () => {
  it("nests items by their indent, and joins their wrapped lines", () => {
    const output = markdown([
      text("1. Check the moorings before you go and", 100, 200),
      text("after you return", 115, 212),
      text("• bow line", 115, 224),
      text("– and its knot", 130, 236),
      text("2. Sign out", 100, 248),
      text("(a) in ink", 115, 260),
    ])
    expect(output.split("\n")).toEqual([
      "1. Check the moorings before you go and after you return",
      "   - bow line",
      "     - and its knot",
      "2. Sign out",
      "   - (a) in ink",
    ])
  })

  it("does not begin an item at a number that was only wrapped", () => {
    expect(set("The harbour closes at dusk, as in clause", "12. It opens at dawn.")).toBe(
      "The harbour closes at dusk, as in clause 12. It opens at dawn.",
    )
  })

  it("takes an o in a font of its own for a bullet", () => {
    expect(markdown([text("o", 100, 200, { font: 1 }), text("stern line", 118, 200)])).toBe("- stern line")
    expect(set("o bien")).toBe("o bien")
  })

  it("does not take a minus sign or a footnote's asterisk for a bullet", () => {
    expect(set("* Estimated")).toBe("\\* Estimated")
    expect(set("– 5 degrees")).toBe("– 5 degrees")
  })
})

describe("links", () => {
  const linked = (content, url, right = 600) =>
    markdown([text(content, 100, 200)], { links: [{ ...box(118, 199, right, 211), url }] })

  it("writes the address after the words that it covers", () => {
    expect(linked("See tide tables, daily", "https://example.org/a (b)", 180)).toBe(
      "See [tide tables](https://example.org/a%20%28b%29), daily",
    )
  })

  it("leaves an address that is already shown, and one that would run code", () => {
    expect(linked("See www.example.org.", "https://www.example.org/")).toBe("See www.example.org.")
    expect(linked("See this", "javascript:alert(1)")).toBe("See this")
  })

  it("shows where a link goes when its text names another place", () => {
    expect(linked("See example.org", "https://example.org.test/")).toBe("See [example.org](https://example.org.test/)")
  })
})

describe("escaping", () => {
  it.each([
    ["# of units", "\\# of units"],
    ["> 5 years", "\\> 5 years"],
    ["| a | b |", "\\| a | b |"],
    ["```sh", "\\```sh"],
    ["=====", "\\====="],
    ["2024. A year", "2024\\. A year"],
    ["[a]: b", "\\[a]: b"],
    ["an <img src=x> tag", "an \\<img src=x> tag"],
    ["an \\<b> tag", "an \\\\\\<b> tag"],
    ["![a](b)", "![a]\\(b)"],
  ])("%s", (content, escaped) => {
    expect(set(content)).toBe(escaped)
    expect(escapeLine(content)).toBe(escaped)
  })

  it("leaves everything else, so that quotations can be found", () => {
    expect(set("#1: a < b, snake_case * 2 [3] & more")).toBe("#1: a < b, snake_case * 2 [3] & more")
  })
})

describe("lines that only seem to stand apart", () => {
  const SENTENCE = [BODY[0], "opens again when the pilot boat is in and", "the tide has turned."]

  it("does not take the first of some double-spaced lines for a running head", () => {
    expect(markdown(SENTENCE.map((line, index) => text(line, 100, 70 + 24 * index)))).toBe(SENTENCE.join(" "))
  })

  it("joins the lines that hang from a note's number or a term", () => {
    expect(markdown([text("Hours", 40, 200), lines(SENTENCE, 100, 200)])).toBe(`Hours  ${SENTENCE.join(" ")}`)
  })

  it("does not join entries whose leaders are short", () => {
    const entries = ["2.1 Mooring in a following wind . . 14", "2.2 Leaving against the current . . 17"]
    expect(set(...entries)).toBe(entries.join("\n"))
  })

  it("keeps a closing bracket after the code that it closes", () => {
    const code = ["{", "        raise(sail);", "        steer(north);", "        wait();", "}"]
    const glyphs = code.map((line, row) =>
      text(line.trim(), 100 + 5 * line.search(/\S/), 260 + 12 * row, { monospace: true }),
    )
    expect(markdown([body(140), body(164), ...glyphs])).toContain(code.join("\n"))
  })

  it("keeps the labels of a framed chart out of the lines beside it", () => {
    const stock = ["Rope sold well", "Tar sold badly", "Sails sold out", "Oars came late"]
    const art = {
      fills: [{ ...box(180, 190, 400, 300), colour: 0xffffff }],
      drawings: [{ ...box(210, 200, 390, 280), segments: 12 }],
    }
    const rows = stock.flatMap((line, row) => [
      text(line, 100, 200 + 12 * row),
      text(`${8 - row}.5`, 185, 200 + 12 * row),
    ])
    expect(markdown(rows, art)).toMatch(/^Rope\D+late\n\n8\.5\s+7\.5\s+6\.5\s+5\.5$/)
  })

  describe("beside a column of numbers", () => {
    const prose = lines([...BODY, ...BODY], 100, 200)
    const bars = { fills: [box(340, 220, 360, 246), box(370, 205, 390, 246)].map((bar) => ({ ...bar, colour: 0 })) }

    it("keeps the scale of an unframed bar chart out of its lines", () => {
      const written = markdown([prose, lines(["30", "20", "10", "0"], 315, 200)], bars)
      expect(written.split("\n\n")[0]).toBe([...BODY, ...BODY].join(" "))
    })

    it.each([
      ["rise down the page", ["10", "20", "30", "40"], bars],
      ["are uneven", ["90", "20", "10", "0"], bars],
      ["have no plot", ["30", "20", "10", "0"], {}],
    ])("keeps numbers that %s on their lines", (_, numbers, art) => {
      expect(markdown([prose, lines(numbers, 315, 200)], art)).toMatch(/winter and[ |]+\d0/)
    })
  })
})
