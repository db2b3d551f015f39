import { expect, it } from "@effect/vitest"
import { edges, form, image, scan, stream } from "./support.ts"

it.each([
  ["a stroked line", "2 w 100 700 m 200 700 l S"],
  ["a thin fill", "100 699 100 2 re f"],
  ["a thin fill with mitred ends", "100 699 m 200 699 l 199 701 l 101 701 l f"],
  ["a scaled line", "2 0 0 2 0 0 cm 1 w 50 350 m 100 350 l S"],
  ["a stretched pixel", "100 0 0 2 100 699 cm BI /W 1 /H 1 /BPC 8 /CS /G ID 0 EI"],
  ["what a clip leaves of a line", "100 0 100 800 re W n 2 w 0 700 m 600 700 l S"],
])("takes %s as a rule", (_, content) => {
  const { rules, fills, drawings, images } = scan(content)
  expect([rules.map(edges), fills, drawings, images]).toEqual([[[100, 99, 200, 101]], [], [], []])
})

it.each([
  ["stroked", "100 600 100 50 re S"],
  ["filled with its middle cut out", "100 600 100 50 re 101 601 98 48 re f*"],
])("takes the sides of a rectangle that is %s as rules", (_, content) => {
  const { rules, fills } = scan(content)
  expect([rules.length, fills.length]).toEqual([4, 0])
})

it.each([
  ["its own colour as shading", "1 0 0 rg", [0, 2]],
  ["another colour as a rule", "0 g", [1, 1]],
])("takes a sliver beside a fill of %s", (_, colour, counts) => {
  const { rules, fills } = scan(`1 0 0 rg 100 600 100 12 re f ${colour} 200 600 1.5 12 re f`)
  expect([rules.length, fills.length]).toEqual(counts)
})

it("gives each rectangle of a path as a fill with its colour", () => {
  const { fills } = scan("1 0 0 rg 100 600 100 50 re 300 600 10 50 re f")
  expect(fills.map((fill) => [fill.colour, edges(fill)])).toEqual([
    [0xff0000, [100, 150, 200, 200]],
    [0xff0000, [300, 150, 310, 200]],
  ])
})

it.each([
  ["a curve", "100 100 m 150 200 200 200 250 100 c S"],
  ["a slanted line", "100 100 m 200 200 l S"],
  ["a triangle", "100 100 m 200 100 l 200 200 l B"],
  ["an L", "100 100 m 200 100 l 200 150 l 150 150 l 150 200 l 100 200 l f"],
])("takes %s as a drawing", (_, content) => {
  const { rules, fills, drawings } = scan(content)
  expect([rules.length, fills.length, drawings.length]).toEqual([0, 0, 1])
})

it("gives an image the bounds that its clips leave, inside a form and out", () => {
  const { images } = scan("0 0 250 800 re W n 1 0 0 1 100 0 cm /X Do", {
    resources: "/XObject << /X @form >>",
    objects: { form: form(`0 0 600 200 re W n ${image(0, 100, 300, 300)}`) },
  })
  expect(images.map(edges)).toEqual([[100, 600, 250, 700]])
})

it("takes a large area that is painted with a pattern as an image", () => {
  const pattern = "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 600 800] /XStep 600 /YStep 800 /Resources << >>"
  const { images, fills } = scan("/Pattern cs /Scan scn 0 0 600 800 re f", {
    resources: "/Pattern << /Scan @scan >>",
    objects: { scan: stream(image(0, 0, 600, 800), pattern) },
  })
  expect([images.map(edges), fills]).toEqual([[[0, 0, 600, 800]], []])
})

it("leaves out what is off the page or transparent", () => {
  const { fills, images } = scan(`${image(700, 0, 50, 50)} /Clear gs 0 0 50 50 re f`, {
    resources: "/ExtGState << /Clear << /ca 0 >> >>",
  })
  expect([fills, images]).toEqual([[], []])
})
