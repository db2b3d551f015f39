/** Finds the charts, diagrams and photos among a page's art, and passes over what only decorates it. */
import type { Drawing, Fill, PageContent } from "../content.ts"
import { area, boundsOf, type Box, height, holdsMiddleOf, width } from "../geometry.ts"
import { barCharts } from "./bars.ts"
import { clusters, coverBy, type Size } from "./grid.ts"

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

const WHITE = 0xffffff
/** Out of 255, in every channel. */
const MIN_PALE_LEVEL = 0xb0

interface Sheet extends Size {
  /** What the sizes of figures are measured against: the page, or one screenful of a very long one. */
  readonly view: Size
  readonly area: number
  readonly textCover: (region: Box) => number
}

const sheetOf = (content: PageContent): Sheet => {
  const { width, height, words } = content
  let cover: ((region: Box) => number) | undefined
  const view = { width: Math.min(width, MAX_ASPECT * height), height: Math.min(height, MAX_ASPECT * width) }
  return {
    width,
    height,
    view,
    area: view.width * view.height,
    textCover: (region) => (cover ??= coverBy(words, content))(region),
  }
}

/** A logo or a banner, in the margin. */
const isLetterhead = (box: Box, sheet: Sheet): boolean => {
  if (Math.min(box.bottom, sheet.height - box.top) < MARGIN * sheet.view.height) {
    return area(box) < MAX_LOGO_AREA * sheet.area || width(box) > MIN_BANNER_ASPECT * height(box)
  }
  const isAtSide = Math.min(box.right, sheet.width - box.left) < MARGIN * sheet.view.width
  return isAtSide && height(box) > MIN_BANNER_ASPECT * width(box)
}

const standsOut = (box: Box, sheet: Sheet): boolean =>
  area(box) >= MIN_FIGURE_AREA * sheet.area &&
  Math.min(width(box), height(box)) >= MIN_FIGURE_SIDE * Math.min(sheet.width, sheet.height) &&
  !isLetterhead(box, sheet)

const isBare = (box: Box, sheet: Sheet): boolean => sheet.textCover(box) < MAX_CHART_COVER

const isBackdrop = (box: Box, sheet: Sheet): boolean =>
  standsOut(box, sheet) && sheet.textCover(box) >= MIN_BACKDROP_COVER

const runsOffThePage = (box: Box, sheet: Sheet): boolean =>
  Math.min(box.left, box.top, sheet.width - box.right, sheet.height - box.bottom) < EDGE

const isPale = ({ colour }: Fill): boolean =>
  Math.min(colour >> 16, (colour >> 8) & 0xff, colour & 0xff) >= MIN_PALE_LEVEL

const isSymbol = (box: Box): boolean => Math.min(width(box), height(box)) >= MIN_SYMBOL_SIDE

const isBorder = (box: Box, sheet: Sheet): boolean => area(box) > MIN_BORDER_AREA * sheet.width * sheet.height

const isPanel = (box: Box, sheet: Sheet): boolean =>
  area(box) >= MIN_FIGURE_AREA * sheet.area && sheet.textCover(box) >= MIN_PANEL_COVER

const decorates = (drawing: Drawing, sheet: Sheet): boolean =>
  drawing.segments <= MAX_PANEL_SEGMENTS
    ? runsOffThePage(drawing, sheet) || isBorder(drawing, sheet) || isPanel(drawing, sheet)
    : isBackdrop(drawing, sheet)

/** Images and drawings, taken together where they meet. Icons dotted through a paragraph do not add up to one. */
const pictures = (art: ReadonlyArray<Box>, sheet: Sheet): Array<Box> =>
  clusters(art, sheet).flatMap((cluster) => {
    const whole = boundsOf(cluster)
    return (isBackdrop(whole, sheet) ? cluster : [whole]).filter((box) => standsOut(box, sheet))
  })

/** Arrowheads and plotted points are small and far apart, but the lines and boxes between them join them up. */
const diagrams = (marks: ReadonlySet<Box>, { drawings, rules, fills }: PageContent, sheet: Sheet): Array<Box> => {
  // The line of a chart is enough by itself.
  const areEnough = (some: ReadonlyArray<Box>): boolean =>
    some.length >= MIN_DIAGRAM_DRAWINGS ||
    some.some((mark) => width(mark) >= MIN_PLOT_WIDTH * sheet.width && height(mark) > MIN_SYMBOL_SIDE)
  if (!areEnough([...marks])) return []
  const parts = [...drawings, ...rules, ...fills].filter((box) => !isBorder(box, sheet) && !runsOffThePage(box, sheet))
  const panels = new Set<Box>(drawings.filter((drawing) => !marks.has(drawing)))
  return clusters(parts, sheet).flatMap((cluster) => {
    const among = (kind: ReadonlySet<Box>): Array<Box> => cluster.filter((part) => kind.has(part))
    const whole = boundsOf(cluster)
    if (!areEnough(among(marks)) || !standsOut(whole, sheet)) return []
    return isBare(whole, sheet) || among(panels).length >= MIN_DIAGRAM_PANELS ? [whole] : []
  })
}

/** Ticks, flags and ratings in a table's cells are data, however small. The letters of a logo lie close together. */
const tablesOfSymbols = (art: ReadonlyArray<Box>, tables: ReadonlyArray<Box>): Array<Box> =>
  tables.filter((table) => {
    const symbols = art.filter((box) => holdsMiddleOf(table, box) && isSymbol(box))
    if (symbols.length < MIN_TABLE_SYMBOLS) return false
    const whole = boundsOf(symbols)
    const isOneRow = symbols.every((box) => height(box) > height(whole) / 2)
    return !isOneRow || width(whole) > 2 * symbols.reduce((sum, box) => sum + width(box), 0)
  })

/** The boxes may overlap. */
export const findFigures = (content: PageContent, tables: ReadonlyArray<Box>): Array<Box> => {
  const sheet = sheetOf(content)
  const drawings = content.drawings.filter((drawing) => !decorates(drawing, sheet))
  const images = content.images.filter((image) => !isBackdrop(image, sheet))
  const art = [...images, ...drawings]
  const isLoose = (box: Box): boolean => !tables.some((table) => holdsMiddleOf(table, box))
  // A chart's labels can pass for a table, so only pale fills in one are taken for its shading.
  const fills = content.fills.filter((fill) => fill.colour !== WHITE && (!isPale(fill) || isLoose(fill)))
  const charts = barCharts(fills, content.rules.filter(isLoose), (bar) => isBare(bar, sheet))
  return [
    ...pictures(art, sheet),
    ...tablesOfSymbols(art, tables),
    ...diagrams(new Set(drawings), content, sheet),
    ...charts.filter((box) => !isLetterhead(box, sheet)),
  ]
}
