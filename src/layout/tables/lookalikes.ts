/** Tells tables from the other things that line up: lists, contents pages, indexes, equations, programs and charts. */
import { count, countPairs, distinct, gather, median, most, share, shareOfPairs } from "../../internal/collections.ts"
import type { PageContent } from "../content.ts"
import {
  area,
  type Box,
  contains,
  grown,
  height,
  holdsMiddleOf,
  middleX,
  overlapX,
  overlapY,
  sharedArea,
  width,
} from "../geometry.ts"
import { type Line, phrasesIn } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { endsInLeader, isAmount, type Phrase, standsOut, textOfAll, wordsOfAll } from "../phrases.ts"
import { barCharts } from "../picture/bars.ts"
import type { Word } from "../word.ts"
import { isMeasured, isNumber, isNumeric, isPeriod, isScale, opensMidSentence } from "../wording.ts"
import { headerLengthOf } from "./header.ts"
import { OFF_LEVEL } from "./prose.ts"
import { hasValues, isWhole, rulesAcross, type Run } from "./run.ts"
import { type Cell, cellsIn, columnsIn, contentOf, fullRowsIn, hasValueCells, isFilled, type Table } from "./table.ts"

/** The less that marks some lines as a table, the greater the share of cells that must hold text, and be in line. */
const DEMANDS = {
  ruledAndCaptioned: { filled: 0.3, inLine: 0.3 },
  marked: { filled: 0.45, inLine: 0.65 },
  unmarked: { filled: 0.7, inLine: 0.85 },
}
// Shares of cells.
const FILLED_IN_GRID = 0.2
const MOSTLY = 0.7
const NEARLY_ALL = 0.9
const MATHEMATICAL = 0.3
const CODED = 0.2
const DIRECTORY_ENTRIES = 0.25
const SEVERAL_PAGES = 0.05
/** The least share of a table's rows that have more than one cell. */
const FULL_ROWS = 0.4
/** In ems: how far a cell may be out of line. Figures get more for their signs, and labels for their indents. */
const OUT_OF_LINE = { text: 0.4, figureOrLabel: 1.5 }
const EDGES: ReadonlyArray<(phrase: Phrase) => number> = [({ right }) => right, ({ left }) => left, middleX]
const MIN_PLAIN_ROWS = 4
const MAX_KEY_WORDS = 4
/** A page's column is wider than this in ems, and has more lines than that which start in mid-sentence. */
const PAGE_COLUMN = { width: 8, lines: 12 }

/** Whether something is a table, and the rule that says so. */
export interface Verdict {
  readonly accepted: boolean
  readonly rule: string
  /** Only a picture can settle it. */
  readonly unsure?: boolean
}

/** The text of each filled cell in a column. */
type Texts = ReadonlyArray<string>

/** What is on a page besides its text and rules. */
export type Art = Pick<PageContent, "fills" | "drawings" | "images">

/** A table with this share of its cells filled, and so many, is not the scattered labels of a drawing. */
const DENSE = { share: 0.8, cells: 9 }
/** Text covers less of a bar than this, and more of a shaded cell. */
const BAR_COVER = 0.3
const SHAPE_SAMPLE = 50
const MIN_FOOT_TICKS = 4
/** In ems: a mark longer than this is more than an icon or a tick. */
const ICON = 1.6

const accept = (rule: string): Verdict => ({ accepted: true, rule })
const refuse = (rule: string): Verdict => ({ accepted: false, rule })

export function judgeGrid(table: Table, art: Art): Verdict {
  if (fullRowsIn(table).length < 2) return refuse("one row")
  if (share(cellsIn(table), isFilled) < FILLED_IN_GRID) return refuse("too empty")
  // A border and a rule between columns make a grid of a page's text, with long prose where labels would be.
  const labels = gather(table.rows, (row) => row[0] as Cell)
  const broken = count(labels, ({ words, text }) => words.length > MAX_KEY_WORDS && opensMidSentence(text))
  if (broken > Math.max(PAGE_COLUMN.lines, labels.length / 2)) return refuse("page columns")
  return isChart(table, art, true) ? refuse("chart") : accept("grid")
}

export function judgeRun(table: Table, run: Run, hasCaption: boolean, art: Art): Verdict {
  const rows = fullRowsIn(table)
  if (rows.length < Math.max(2, FULL_ROWS * table.rows.length)) return refuse("too few full rows")
  const columns = columnsIn(table.rows).map((cells) => cells.map(textOfAll))
  const figureColumns = count(columns.slice(1), (texts) => isFigureColumn(texts, rows.length))
  const isRuled = rulesAcross(run) > 1
  const isMarked = isRuled || figureColumns > 0
  const demands = DEMANDS[isRuled && hasCaption ? "ruledAndCaptioned" : isMarked ? "marked" : "unmarked"]
  if (share(rows.flat(), isFilled) < Math.min(demands.filled, hasCaption ? DEMANDS.marked.filled : 1))
    return refuse("too empty")
  const headerLength = headerLengthOf(run)
  if (shareInLine(run, headerLength) < demands.inLine) return refuse("out of line")
  if (isChart(table, art, false)) return refuse("chart")
  if (isRuled && hasCaption) return accept("ruled and captioned")
  if (!isRuled && !hasCaption && areCards(columnsOf(phrasesIn(run.lines))))
    // Lists side by side look just like a table of text that is drawn a column at a time.
    return { ...refuse("cards"), unsure: count(run.lines.filter(hasSeveralPhrases), isOnOneLevel) > 2 }
  if (isList(columns)) return refuse("list")
  if (isContents(rows, columns)) return refuse("contents")
  if (isFormula(columns.flat())) return refuse("formula")
  if (isListing(table)) return refuse("listing")
  if (!isRuled && !hasCaption && isIndex(run, columns)) return refuse("index")
  if (figureColumns > 0) {
    if (rows.length > 2) return accept("rows of figures")
    // Any two lines may line up by chance.
    const areYears = columns.every(([year = "", value = ""]) => isPeriod(year) && isMeasured(value))
    const isPair = (areYears || !most(columns[0] ?? [], isNumeric)) && (figureColumns > 1 || isRuled)
    return isPair ? accept("two rows of figures") : refuse("two lines")
  }
  if (share(run.lines.filter(hasSeveralPhrases), isOnOneLevel) <= MOSTLY) return refuse("rows not level")
  if (!hasCaption && isDirectory(table)) return refuse("directory")
  if (!isMarked && !hasCaption)
    return isPlainTextTable(rows, run) ? accept("header or labels") : refuse("nothing marks a table")
  if (rows.length > 2) return accept("ruled or captioned")
  return isRuled && columns.length > 2 && headerLength > 0 ? accept("ruled header and row") : refuse("two lines")
}

const columnsOf = (phrases: Cell): Array<Cell> => [...Map.groupBy(phrases, ({ first }) => first).values()]

const hasSeveralPhrases = ({ phrases }: Line): boolean => phrases.length > 1

/** Unlike the columns of a page, whose lines meet only by chance. */
const isOnOneLevel = ({ phrases, top, bottom, size }: Line): boolean =>
  phrases.every((phrase) => bottom - phrase.bottom < OFF_LEVEL * size) ||
  phrases.every((phrase) => phrase.top - top < OFF_LEVEL * size)

const isFigureColumn = (texts: Texts, rowCount: number): boolean =>
  count(texts, isNumeric) >= Math.max(Math.min(texts.length - 1, (texts.length + 1) / 2), rowCount / 3) &&
  texts.some(isNumber)

/** The share of the body's cells that keep to their column's left edge, right edge or centre. */
function shareInLine({ lines }: Run, headerLength: number): number {
  const [row, second] = lines.slice(headerLength).filter(hasValues)
  // One row of figures under a header has nothing to be in line with.
  if (headerLength > 0 && row && !second && isWhole(row) && count(row.phrases, isAmount) > 2) return 1
  const body = lines.slice(headerLength).filter(hasSeveralPhrases)
  const phrases = phrasesIn(body.length > 1 ? body : lines.filter(hasSeveralPhrases))
  const columns = columnsOf(phrases)
  let inLine = 0
  for (const column of columns) {
    let best = 1
    for (const edge of EDGES) {
      if (best === column.length) break
      const usual = median(column.map(edge))
      const isInLine = (phrase: Phrase) =>
        phrase.last === phrase.first &&
        Math.abs(edge(phrase) - usual) <
          OUT_OF_LINE[phrase.figure || column === columns[0] ? "figureOrLabel" : "text"] * phrase.size
      best = Math.max(best, count(column, isInLine))
    }
    // One cell of each column is in line with itself.
    inLine += best - 1
  }
  return inLine / (phrases.length - columns.length || 1)
}

/** With no figures, rules or caption, it takes a bold header or short labels, and columns unlike a page's. */
function isPlainTextTable([header = [], ...body]: Table["rows"], { columns, lines }: Run): boolean {
  const isBold = (cell: Cell) => cell.every(({ bold }) => bold)
  const pitches = columns.map(({ left, right }, index) => (columns[index + 1]?.left ?? right) - left)
  const areWide = columns.every((column) => width(column) > (lines[0] as Line).size * PAGE_COLUMN.width)
  const hasHeader = header.every(isBold) && !body.some((row) => row.slice(1).filter(isFilled).some(isBold))
  const hasKeys = share(body, ([stub = []]) => isFilled(stub) && wordsOfAll(stub).length <= MAX_KEY_WORDS) > MOSTLY
  if (areWide && Math.min(...pitches) > Math.max(...pitches) / 2 && !(hasHeader && hasKeys)) return false
  return hasHeader ? body.length > 1 : hasKeys && body.length + 1 >= MIN_PLAIN_ROWS
}

/** Markers or section numbers, each before a text, in one column of the page or two. */
function isList([labels = [], ...rest]: ReadonlyArray<Texts>): boolean {
  if (rest.length === 3 && labels.concat(rest[1] ?? []).every((label) => /^\d+[.)]$/.test(label))) return true
  const isCount = labels.every((label) => /^\d{1,3}(?:\.\d+)*$/.test(label))
  const hasRecords = rest.length > 1 && rest.every((texts) => texts.length >= MOSTLY * labels.length)
  return (isCount || share(labels, isMarker) > MOSTLY) && !hasRecords && !rest.some((texts) => most(texts, isNumeric))
}

/** Whether the last column has a heading, and not "Page". */
const namesFigures = (columns: ReadonlyArray<Texts>): boolean =>
  /^(?!.*page).*\p{L}{5}/iu.test(columns.at(-1)?.[0] ?? "")

function arePages(texts: Texts): boolean {
  const pages = texts.map((text) => text.normalize("NFKC")).filter((text) => /^\d{1,4}$/.test(text))
  return pages.length > texts.length / 2 && shareOfPairs(pages, (page, next) => +next >= +page) >= NEARLY_ALL
}

/** Titles in one column or two, each with a page number no lower than the last. */
function isContents(rows: Table["rows"], columns: ReadonlyArray<Texts>): boolean {
  if (columns.length > 4 || (columns.length === 4 && !arePages(columns[1] ?? []))) return false
  const ends = rows.map((row) => row.filter(isFilled).slice(-2).map(textOfAll))
  if (most(ends, (texts) => isNumeric(texts[0] ?? "")) || !arePages(ends.map((texts) => texts[1] ?? ""))) return false
  return !namesFigures(columns) || rows.flat(2).some(endsInLeader)
}

/** Entries whose only figures are page numbers after leaders, or that are in alphabetical order and list several. */
function isIndex({ lines }: Run, columns: ReadonlyArray<Texts>): boolean {
  const joints = (test: (entry: Phrase, page: Phrase) => boolean) =>
    lines.reduce((sum, { phrases }) => sum + countPairs(phrases, (entry, page) => page.figure && test(entry, page)), 0)
  const led = joints((entry, { text }) => endsInLeader(entry) && /^\d{1,4}(?:, \d+)*$/.test(text))
  if (led > MOSTLY * joints(() => true) && !namesFigures(columns)) return true
  const cells = columns.flat()
  if (share(cells, (text) => /(?:^| )\d{1,3}, \d{1,3}$/.test(text)) < SEVERAL_PAGES) return false
  const names = cells.filter((text) => !isNumeric(text)).map((text) => text.toLowerCase())
  return shareOfPairs(names, (name, next) => name <= next) >= NEARLY_ALL
}

/** Entries that each open in bold, in every column. In a table only the header and the labels do. */
function isDirectory({ rows }: Table): boolean {
  const columns = columnsIn(rows)
  const endsBold = (word: Word, next: Word) => word.style.bold && !next.style.bold
  const entries = columns.map((cells) => countPairs(wordsOfAll(cells.flat()), endsBold))
  const isFull = columns.every((cells, index) => (entries[index] ?? 0) > DIRECTORY_ENTRIES * cells.length)
  return isFull && count(entries, (each) => each > 1) > 1
}

/** A heading, and then its own text, which the file draws before anything beside them. */
const isCard = ([head, ...rest]: Cell): boolean =>
  !!head && rest[0]?.rank === head.rank + head.words.length && standsOut(head, rest[0]) && !most(rest, isAmount)

/** Lists of one length may be the rows of a table, which cards would part. As a table, they read well either way. */
const areCards = (columns: ReadonlyArray<Cell>): boolean => {
  const isItemised = ([head, ...rest]: Cell): boolean => rest.length > 1 && rest.every((item) => standsOut(head!, item))
  return columns.every(isCard) && !(distinct(columns, ({ length }) => length) === 1 && columns.every(isItemised))
}

const hasMathematics = (text: string): boolean => /[=∑∫∏√∂∈⎛-⎭{}]/u.test(text)

/** A prompt, a typed drawing's upright, or signs paired as only programs pair them. */
const hasCode = (text: string): boolean => />>>|\||::|==|[[(]\[|\][\]),]|\(\)/.test(text)

/** A line of a program: it has a comment, a directive or a quoted key, or ends a statement. */
const isStatement = (line: string): boolean => /(?:^| )\/[/*] |^#[a-z]{2}|^"[^"]+":|[;{]$/.test(line)

/** Equations, with or without their numbers, or a program's expressions. */
const isFormula = (texts: Texts): boolean =>
  share(texts, hasCode) > CODED ||
  (share(texts, hasMathematics) > MATHEMATICAL && !most(texts, (text) => /\p{L}{4}/u.test(text)))

/** A program's lines with their values or comments in line, or a command with its output, in a fixed pitch. */
const isListing = (table: Table): boolean => {
  const fixedPitch = share(contentOf(table), ({ monospace }) => monospace)
  if (fixedPitch <= 1 / 2) return false
  const lines = table.rows.map((row) => textOfAll(row.flat()))
  return /^\$ [a-z]/.test(lines[0] ?? "") || (fixedPitch === 1 && most(lines, isStatement))
}

function isChart(table: Table, { fills, drawings, images }: Art, isGrid: boolean): boolean {
  const { rows } = table
  const cells = rows.filter((row) => hasValueCells(row) || isNumber(textOfAll(row[0] as Cell))).flat()
  const filled = count(cells, isFilled)
  const isDense = filled >= Math.max(DENSE.cells, DENSE.share * cells.length)
  const em = rows[rows.length >> 1]?.find(isFilled)?.[0]?.size ?? 0
  const text = contentOf(table)

  // It takes more shapes to outweigh a well-filled table, and one behind a cell is its background.
  const isShape = (mark: Box) =>
    sharedArea(mark, table) > 0 && !contains(grown(mark, em), table) && Math.max(width(mark), height(mark)) > ICON * em
  const isPlot = (mark: Box) => isShape(mark) && sharedArea(mark, table) > Math.max(area(mark) / 2, area(table) / 4)
  const isBlank = (shape: Box) => !text.some((phrase) => holdsMiddleOf(shape, phrase))
  const shapes = drawings.filter(isShape)
  if (isDense && shapes.length > filled / 2 && most(shapes.slice(0, SHAPE_SAMPLE), isBlank)) return true
  if (!isDense && (shapes.length > 1 || shapes.some(isPlot) || images.some(isPlot))) return true
  if (isDense && isGrid) return false

  // A scale falls down the page, where years are more likely a table's labels. Along the foot, it rises.
  const isAxis = (column: ReadonlyArray<Cell>) =>
    isScale(column.map(textOfAll).map((tick) => (isPeriod(tick) ? "" : tick)))
  const foot = (rows.at(-1) ?? []).filter(isFilled).map(textOfAll).reverse()
  const columns = columnsIn(rows)
  if (isDense ? columns.every(isAxis) : columns.some(isAxis) || (foot.length >= MIN_FOOT_TICKS && isScale(foot)))
    return true

  const isNear = (bar: Box) => overlapX(bar, table) > 0 && overlapY(bar, table) > -em
  const isBare = (bar: Box) => text.reduce((sum, phrase) => sum + sharedArea(bar, phrase), 0) < BAR_COVER * area(bar)
  const bars = fills.filter((fill) => overlapX(fill, table) <= width(table) - em)
  return bars.some(isNear) && barCharts(bars, [], isBare).some(isNear)
}
