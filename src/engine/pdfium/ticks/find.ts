/**
 * Finds the check boxes and radio buttons that are only drawn, as browsers and flattened forms leave them, and gives
 * each the word `[x]` or `[ ]`. Producers draw them in too many ways to list, so each small square is rendered.
 */
import { addTo, distinct } from "../../../internal/collections.ts"
import { doubtAt, type PageContent } from "../../../layout/content.ts"
import {
  area,
  boundsOf,
  type Box,
  contains,
  grown,
  height,
  holdsMiddleOf,
  middleX,
  middleY,
  overlapX,
  overlapY,
  sharedArea,
  width,
} from "../../../layout/geometry.ts"
import { makeWord, type Word } from "../../../layout/word.ts"
import type { LoadedPage } from "../file.ts"
import { picturesWithout } from "../hidden/proof.ts"
import { ObjectType, type PageObject } from "../objects.ts"
import { type Look, lookOf } from "./look.ts"

/** In points. */
const SIDE = { min: 5.5, max: 24 }
const MARGIN = 1.25
const SEAM = 0.2
/** As a share of the side. */
const SAME_SIZE = 0.2
const MAX_ASPECT = 1.35
/** In ems of the text beside it. A bullet is smaller. */
const SIZE = { min: 0.55, max: 2.2 }
const MAX_DRIFT = 0.6
const MAX_LABEL_GAP = 2.5
/** More are the points of a plot. */
const MAX_SQUARES = 1500
const MAX_COLUMNS = 60
/** Drawing stops after this many shapes that are no boxes. */
const MAX_MISSES = 12
const MAX_COMPARISONS = 20_000_000

const TICK = /^[xX×✓✔✕✖✗✘•●■]$/
const EMPTY_BOXES = new Set(Array.from("☐□❏❐❑❒○◯", (box) => box.charCodeAt(0)))

const hasEmptyBox = (pair: string): boolean =>
  EMPTY_BOXES.has(pair.charCodeAt(0)) || EMPTY_BOXES.has(pair.charCodeAt(pair.length - 1))

interface Tick {
  readonly box: Box
  readonly look: Look
  /** The word that is its mark, or its frame. */
  readonly words: ReadonlyArray<Word>
}

const isSquare = (box: Box): boolean => {
  const [short, long] = [Math.min(width(box), height(box)), Math.max(width(box), height(box))]
  return short >= SIDE.min && long <= SIDE.max && long <= MAX_ASPECT * short
}

/** Squares whose sides are drawn one by one, known by their top and bottom. */
const ruledSquares = (rules: ReadonlyArray<Box>): Array<Box> => {
  const byLeft = new Map<number, Array<Box>>()
  const short = rules.filter((rule) => Math.max(width(rule), height(rule)) <= SIDE.max)
  if (short.length > 4 * MAX_SQUARES) return []
  for (const rule of short) if (width(rule) >= SIDE.min) addTo(byLeft, Math.round(rule.left), rule)
  return [...byLeft.values()].flatMap((column) =>
    column
      .slice(1)
      .map((rule, index) => boundsOf([rule, column[index]!]))
      .filter((box) => {
        const isSide = (rule: Box): boolean => height(rule) > height(box) / 2 && contains(grown(box, MARGIN), rule)
        return isSquare(box) && short.some(isSide)
      }),
  )
}

/** The narrow cells of a table are square too, but their shading or their rules run on beside them. */
const isCell = (box: Box, { fills, rules }: PageContent): boolean => {
  const runsOn = (other: Box): boolean =>
    (Math.abs(other.left - box.right) < SEAM || Math.abs(other.right - box.left) < SEAM) &&
    Math.abs(other.top - box.top) < SEAM &&
    width(other) > MARGIN
  return fills.some(runsOn) || rules.some(runsOn)
}

/** The word on the box's line that is nearest to it. */
const labelBeside = (box: Box, words: ReadonlyArray<Word>): Word | undefined => {
  let label: Word | undefined
  for (const word of words) {
    const { size, turn } = word.style
    const isBeside =
      turn === 0 && Math.abs(middleY(word) - middleY(box)) < MAX_DRIFT * size && !holdsMiddleOf(box, word)
    const fits = height(box) >= SIZE.min * size && height(box) <= SIZE.max * size
    if (isBeside && fits && (label === undefined || overlapX(word, box) > overlapX(label, box))) label = word
  }
  return label
}

const wordsIn = (box: Box, words: ReadonlyArray<Word>): Array<Word> =>
  words.filter(
    (word) =>
      word.top < box.bottom && box.top < word.bottom && sharedArea(word, box) > Math.min(area(word), area(box)) / 3,
  )

/** The small squares that stand by a label or in a column, and hold no field and no text but a tick. Largest first. */
const candidatesAmong = (squares: ReadonlyArray<Box>, content: PageContent): Array<Box> => {
  const { words, fields, comments } = content
  const isPlaced = (box: Box, label: Word | undefined): boolean =>
    label !== undefined &&
    (overlapX(box, label) > -MAX_LABEL_GAP * label.style.size ||
      squares.some((other) => Math.abs(middleX(other) - middleX(box)) < MARGIN && overlapY(other, box) < 0))
  const isFree = (box: Box): boolean =>
    !fields.some((field) => sharedArea(field, box) > 0) &&
    !comments.some((comment) => comment.kind !== "watermark" && holdsMiddleOf(comment, box)) &&
    wordsIn(box, words).every(({ text }) => TICK.test(text))
  return squares
    .filter((box) => isPlaced(box, labelBeside(box, words)) && isFree(box))
    .sort((a, b) => area(b) - area(a))
}

const drawnTicks = (page: LoadedPage, objects: ReadonlyArray<PageObject>, content: PageContent): Array<Tick> => {
  const shapes = objects.filter(
    ({ type, bounds, clip }) => type !== ObjectType.text && isSquare(bounds) && holdsMiddleOf(clip, bounds),
  )
  const all = shapes.map(({ bounds }) => bounds).concat(ruledSquares(content.rules))
  if (all.length === 0) return []
  const unclear: Array<Tick> = [{ box: all[0]!, look: "unclear", words: [] }]
  const isPlot = all.length > MAX_SQUARES || distinct(all, (box) => Math.round(middleX(box))) > MAX_COLUMNS
  if (isPlot || all.length * (content.rules.length + content.words.length) > MAX_COMPARISONS) return unclear
  const squares = all.filter((box) => !isCell(box, content))
  const candidates = candidatesAmong(squares, content)
  if (candidates.length === 0) return []
  const ticks: Array<Tick> = []
  const isNew = (box: Box): boolean => !ticks.some((tick) => holdsMiddleOf(tick.box, box))
  let misses = 0
  // A photograph behind a box would be decoded whole.
  const omitted = objects.filter(
    ({ type, bounds }) => type === ObjectType.text || (type === ObjectType.image && height(bounds) > SIDE.max),
  )
  picturesWithout(page, omitted, (pictureOf) => {
    for (const box of candidates) {
      if (!isNew(box)) continue
      const look = lookOf(pictureOf(grown(box, MARGIN)))
      const words = wordsIn(box, content.words)
      if (look) ticks.push({ box, look: words.length > 0 ? "marked" : look, words })
      else if (++misses > MAX_MISSES) return
    }
  })
  if (misses > MAX_MISSES) return unclear
  // An icon or a bullet may look like a ticked box, but has no empty twin.
  const empty = ticks.filter(({ look }) => look === "empty")
  const isTwin = (box: Box): boolean =>
    empty.some((twin) => Math.abs(height(box) - height(twin.box)) <= SAME_SIZE * height(box))
  const boxes = ticks.filter(({ box, words }) => words.length > 0 || isTwin(box))
  // Among many other small shapes, they may be icons or the points of a plot.
  const areFew = squares.filter((box) => isNew(box) && (isTwin(box) || candidates.includes(box))).length > boxes.length
  return areFew ? boxes.map((tick) => ({ ...tick, look: "unclear" })) : boxes
}

/** The boxes that are characters, and would read as empty though a mark is drawn or typed over them. */
const markedCharacters = ({ words, drawings }: PageContent): Array<Tick> =>
  words
    .filter(({ text }) => text.length <= 2 && hasEmptyBox(text))
    .slice(0, MAX_SQUARES)
    .flatMap((word) => {
      const parts = Array.from(word.text)
      const isOver = (mark: Box): boolean => holdsMiddleOf(word, mark) && height(mark) < SIZE.max * word.style.size
      const marks = words.filter((other) => TICK.test(other.text) && isOver(other))
      const isFused = parts.some((part) => TICK.test(part)) && width(word) <= MAX_ASPECT * word.style.size
      const isTicked = isFused || (parts.length === 1 && (marks.length > 0 || drawings.some(isOver)))
      return isTicked ? [{ box: word, look: "marked" as const, words: [word, ...marks] }] : []
    })

export const withTicks = (page: LoadedPage, objects: ReadonlyArray<PageObject>, content: PageContent): PageContent => {
  const found = drawnTicks(page, objects, content).concat(markedCharacters(content))
  if (found.length === 0) return content
  const ticks = found.some(({ look }) => look === "solid") ? [] : found.filter(({ look }) => look !== "unclear")
  const comments = ticks.length < found.length ? [...content.comments, doubtAt(found[0]!.box)] : content.comments
  const taken = new Set(ticks.flatMap(({ words }) => words))
  const kept = content.words.filter((word) => !taken.has(word))
  const byLabel = Map.groupBy(ticks, ({ box, words }) => labelBeside(box, kept) ?? words[0]!)
  const words = content.words.flatMap((word) => {
    const own = (byLabel.get(word) ?? []).map(({ box: { left, right }, look }) =>
      makeWord({ left, top: word.top, right, bottom: word.bottom }, look === "marked" ? "[x]" : "[ ]", word.style),
    )
    return (taken.has(word) ? own : [word, ...own]).sort((a, b) => middleX(a) - middleX(b))
  })
  const isElsewhere = (art: Box): boolean => !ticks.some(({ box }) => contains(grown(box, height(box) / 2), art))
  const { rules, fills, drawings, images } = content
  return {
    ...content,
    words,
    comments,
    rules: rules.filter(isElsewhere),
    fills: fills.filter(isElsewhere),
    drawings: drawings.filter(isElsewhere),
    images: images.filter(isElsewhere),
  }
}
