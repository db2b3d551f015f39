/** Finds the charts, diagrams and photos among a page's art, and passes over what only decorates it. */
import { count, gather } from "../../internal/collections.ts"
import type { Drawing, Fill, PageContent } from "../content.ts"
import type { Size } from "../frame.ts"
import { area, boundsOf, type Box, height, holdsMiddleOf, width } from "../geometry.ts"
import { WHITE } from "../ruling.ts"
import { barCharts } from "./bars.ts"
import { clusters, coverBy } from "./grid.ts"

/** Shares of the page's area. */
const MIN_FIGURE_AREA = 0.012
const MAX_LOGO_AREA = 0.04
const MIN_BORDER_AREA = 0.6
/** As a share of the page's shorter side. Anything thinner is a band, or a column of bullets. */
const MIN_FIGURE_SIDE = 0.04
/** The share of the page, along each edge, where logos and banners lie. */
const MARGIN = 0.16
const MIN_BANNER_ASPECT = 5
/** In points. */
const EDGE = 2
const MAX_ASPECT = 2

/** Shares of a region that text covers. A full column of prose covers about half. */
const MIN_PANEL_COVER = 0.1
const MAX_CHART_COVER = 0.2
const MIN_BACKDROP_COVER = 0.25

/** Enough for a frame with rounded corners, however they are drawn. */
const MAX_PANEL_SEGMENTS = 120
const MIN_DIAGRAM_DRAWINGS = 2
/** As a share of the page's width. */
const MIN_PLOT_WIDTH = 0.15
/** Arrows between this many panels are a diagram, however much text the panels hold. */
const MIN_DIAGRAM_PANELS = 3
const MIN_TABLE_SYMBOLS = 3
/** In points. A bullet is smaller. */
const MIN_SYMBOL_SIDE = 6

/** Out of 255, in every channel. */
const MIN_PALE_LEVEL = 0xb0

const isPale = ({ colour }: Fill): boolean =>
  Math.min(colour >> 16, (colour >> 8) & 0xff, colour & 0xff) >= MIN_PALE_LEVEL

/** A logo or a banner, in the margin. */
function isLetterhead(box: Box, page: Size, view: Size): boolean {
  if (Math.min(box.bottom, page.height - box.top) < MARGIN * view.height)
    return area(box) < MAX_LOGO_AREA * view.width * view.height || width(box) > MIN_BANNER_ASPECT * height(box)
  return (
    Math.min(box.right, page.width - box.left) < MARGIN * view.width && height(box) > MIN_BANNER_ASPECT * width(box)
  )
}

/** Ticks, flags and ratings in a table's cells are data, however small. The letters of a logo lie close together. */
function holdsSymbols(table: Box, art: ReadonlyArray<Box>): boolean {
  const symbols = art.filter((box) => holdsMiddleOf(table, box) && Math.min(width(box), height(box)) >= MIN_SYMBOL_SIDE)
  if (symbols.length < MIN_TABLE_SYMBOLS) return false
  const whole = boundsOf(symbols)
  const isOneRow = symbols.every((box) => height(box) > height(whole) / 2)
  return !isOneRow || width(whole) > 2 * symbols.reduce((sum, box) => sum + width(box), 0)
}

/** Browsers turn text with a shadow or a filter into an image, and people paste in a formula or an address as one. */
const isLikeTextLine = (box: Box, { words }: PageContent): boolean =>
  height(box) >= MIN_SYMBOL_SIDE &&
  width(box) > MIN_BANNER_ASPECT * height(box) &&
  !words.some((word) => holdsMiddleOf(box, word))

/** The boxes may overlap. */
export function findFigures(page: PageContent, tables: ReadonlyArray<Box>): Array<Box> {
  // What the sizes of figures are measured against: the page, or one screenful of a very long one.
  const view = {
    width: Math.min(page.width, MAX_ASPECT * page.height),
    height: Math.min(page.height, MAX_ASPECT * page.width),
  }
  let cover: ((region: Box) => number) | undefined
  const textCover = (region: Box) => (cover ??= coverBy(page.words, page))(region)
  const isLarge = (box: Box) => area(box) >= MIN_FIGURE_AREA * view.width * view.height
  const isThick = (box: Box) => Math.min(width(box), height(box)) >= MIN_FIGURE_SIDE * Math.min(page.width, page.height)
  const standsOut = (box: Box) => isLarge(box) && isThick(box) && !isLetterhead(box, page, view)
  const isBare = (box: Box) => textCover(box) < MAX_CHART_COVER
  const isBackdrop = (box: Box) => standsOut(box) && textCover(box) >= MIN_BACKDROP_COVER
  const isBorder = (box: Box) =>
    area(box) > MIN_BORDER_AREA * page.width * page.height ||
    Math.min(box.left, box.top, page.width - box.right, page.height - box.bottom) < EDGE
  const decorates = (drawing: Drawing) =>
    drawing.segments > MAX_PANEL_SEGMENTS
      ? isBackdrop(drawing)
      : isBorder(drawing) || (isLarge(drawing) && textCover(drawing) >= MIN_PANEL_COVER)

  const panels = new Set<Box>(page.drawings.filter(decorates))
  const marks = page.drawings.filter((drawing) => !panels.has(drawing))
  const art = [...page.images.filter((image) => !isBackdrop(image)), ...marks]
  // Images and drawings are taken together where they meet. Icons dotted through a paragraph do not add up to one.
  const pictures = gather(clusters(art, page), (parts) => (isBackdrop(boundsOf(parts)) ? parts : [boundsOf(parts)]))

  // Arrowheads and plotted points are small and far apart, but the lines and boxes between them join them up.
  const isPlotLine = (mark: Box) => width(mark) >= MIN_PLOT_WIDTH * page.width && height(mark) > MIN_SYMBOL_SIDE
  const areEnough = (some: ReadonlyArray<Box>) => some.length >= MIN_DIAGRAM_DRAWINGS || some.some(isPlotLine)
  const lineArt = areEnough(marks)
    ? [...page.drawings, ...page.rules, ...page.fills].filter((box) => !isBorder(box))
    : []
  const diagrams = clusters(lineArt, page).filter(
    (parts) =>
      areEnough(parts.filter((part) => "segments" in part && !panels.has(part))) &&
      (isBare(boundsOf(parts)) || count(parts, (part) => panels.has(part)) >= MIN_DIAGRAM_PANELS),
  )

  const isLoose = (box: Box) => !tables.some((table) => holdsMiddleOf(table, box))
  // A chart's labels can pass for a table, so only pale fills in one are taken for its shading.
  const fills = page.fills.filter((fill) => fill.colour !== WHITE && (!isPale(fill) || isLoose(fill)))
  const uprights = page.rules.filter((rule) => height(rule) > width(rule) && isLoose(rule))
  return [
    ...pictures.concat(diagrams.map(boundsOf)).filter(standsOut),
    ...page.images.filter(
      (image) => isLikeTextLine(image, page) && !isBorder(image) && !isLetterhead(image, page, view),
    ),
    ...tables.filter((table) => holdsSymbols(table, art)),
    ...barCharts(fills, uprights, isBare).filter((box) => !isLetterhead(box, page, view)),
  ]
}
