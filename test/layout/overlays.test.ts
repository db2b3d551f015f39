import { describe, expect, it } from "@effect/vitest"
import { box, fromRight, grid, lines, markdown, text } from "./support.ts"

const field = (value, left, top, right, name = "f1") => ({ ...box(left, top - 1, right, top + 11), name, value })
const comment = (parts) => ({ ...box(0, 0, 10, 10), kind: "note", author: "", text: "", marks: [], ...parts })

describe("form values", () => {
  it("puts a value after the label on its line", () => {
    const fields = [field("Leeds", 130, 200, 200), field("LS1", 245, 200, 300)]
    expect(markdown([text("Town:", 100, 200), text("Code:", 215, 200)], { fields })).toBe("Town: Leeds  Code: LS1")
  })

  it("puts a value after the label above it", () => {
    const fields = [field("Leeds", 100, 214, 200), field("LS1", 220, 214, 300)]
    expect(markdown([text("Town", 100, 200), text("Code", 220, 200)], { fields })).toMatch(
      /^Town +Leeds +Code +LS1$|\| Leeds \| LS1 \|/,
    )
  })

  it("puts a value in the blank of a sentence", () => {
    expect(markdown([text("I owe __________ pounds", 100, 200)], { fields: [field("40", 130, 200, 180)] })).toBe(
      "I owe 40  pounds",
    )
  })

  it("puts each tick before its own label", () => {
    const fields = [field(false, 100, 200, 110), field(true, 140, 200, 150)]
    expect(markdown([text("Yes", 113, 200), text("No", 153, 200)], { fields })).toBe("[ ] Yes [x] No")
  })

  it("names a field that has no label, and leaves out an empty one", () => {
    expect(markdown([], { fields: [field("Leeds", 100, 200, 200, "Town"), field("", 100, 300, 200)] })).toBe(
      "Town: Leeds",
    )
  })

  it("puts values and ticks in their cells", () => {
    const labels = [text("Item", 105, 203), text("Done", 205, 203), text("Paint", 105, 223), text("Cost", 105, 243)]
    const fields = [field(true, 205, 224, 215), field("12", 202, 244, 298)]
    expect(markdown(labels, { fields, rules: grid([100, 200, 300], [200, 220, 240, 260]) })).toContain(
      "| Paint | [x] |\n| Cost | 12 |",
    )
  })

  it("keeps a right-to-left value in reading order", () => {
    expect(markdown([fromRight("עיר:", 400, 200)], { fields: [field("תל אביב", 340, 200, 378)] })).toBe("עיר: תל אביב")
  })

  it("keeps a value from becoming Markdown", () => {
    expect(markdown([], { fields: [field("# a\n<b>\u001b", 100, 200, 200, "")] })).toBe("\\# a \\<b>")
  })
})

describe("comments", () => {
  it("puts typed-on text in its place", () => {
    const typed = comment({ ...box(100, 230, 200, 242), kind: "typed", text: "Typed" })
    expect(markdown([text("Above", 100, 200), text("Below", 100, 260)], { comments: [typed] })).toBe(
      "Above\n\nTyped\n\nBelow",
    )
  })

  it("lists the others after the text, with the words that they mark", () => {
    const comments = [
      comment({ kind: "strikeout", author: "Editor", text: "Too\nvague", marks: [box(120, 199, 145, 211)] }),
      comment({ text: "Check this" }),
      comment({ kind: "mark" }),
    ]
    expect(markdown([text("The large ship", 100, 200)], { comments })).toBe(
      "The large ship\n\nComments on this page:\n- Strikeout by Editor on “large”: Too vague\n- Note: Check this",
    )
  })

  it("quotes only the ends of a long stretch", () => {
    const glyphs = lines(
      ["First of all the words", ...Array(9).fill("and then many more words"), "up to the last"],
      100,
      200,
    )
    const output = markdown([glyphs], { comments: [comment({ kind: "highlight", marks: [box(0, 0, 612, 792)] })] })
    expect(output).toMatch(/- Highlight on “First of all.{20,40} … .{20,40}to the last”$/)
  })
})

describe("the borders of fields", () => {
  const borderOf = ({ left, top, right, bottom }) => grid([left - 2, right + 2], [top - 2, bottom + 2])

  it("are no table, so each value stays with its label", () => {
    const fields = [200, 216, 232].flatMap((top, row) => [
      field(`Road ${row}`, 200, top, 298),
      field(`Flat ${row}`, 302, top, 400),
    ])
    const labels = [text("Home:", 100, 200), text("Work:", 100, 216), text("Other:", 100, 232)]
    expect(markdown(labels, { fields, rules: fields.flatMap(borderOf) })).toMatch(
      /^Home: +Road 0 +Flat 0\s+Work: +Road 1 +Flat 1\s+Other: +Road 2 +Flat 2$/,
    )
  })

  it("do not part ticks from their labels", () => {
    const fields = [200, 220].flatMap((top) => [field(top === 200, 102, top, 112), field(top !== 200, 202, top, 212)])
    const labels = [text("Oak", 118, 200), text("Ash", 218, 200), text("Elm", 118, 220), text("Yew", 218, 220)]
    expect(markdown(labels, { fields, rules: grid([100, 115, 200, 215, 300], [195, 215, 235]) })).toMatch(
      /^\[x\] Oak +\[ \] Ash\s+\[ \] Elm +\[x\] Yew$/,
    )
  })
})
