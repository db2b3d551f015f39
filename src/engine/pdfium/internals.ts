/**
 * Reads fields of PDFium's own objects straight from its memory. Its API cannot give a text object's character codes
 * at all, except in a list that takes as long to build as the page takes to parse. The other fields spare ten calls
 * for each object, of which a page printed from a browser has one for every letter.
 *
 * This is the only code that knows the layout of those objects, and is why PDFium's version is pinned.
 *
 * To derive the offsets for another build, load `SAMPLE` and print the first 160 bytes at the handle of its text
 * object, both as words and as floats. The origin shows as 30 and 40, and the bounds as `FPDFPageObj_GetBounds` gives
 * them. A vector is three pointers in a row (start, end, capacity): one leads to the codes 65, 66, 65, and one to the
 * positions 0, 5, 12. The states follow the first word, in the order of `CPDF_GraphicStates`, and the marks are the
 * word that is 0 in the first two text objects only. At the handle of the page, the number of its objects is the last
 * of the six words of a deque. A document starts with its last object number and a `std::map` of its objects, whose
 * nodes have those numbers as keys. In an encrypted file, a stream has a vector of its data, followed by a byte that is 1.
 */
import type { Api, Handle } from "./api.ts"
import type { Heap, Memory } from "./memory.ts"

/** In words of four bytes, from the start of a `CPDF_PageObject`. */
const FIELD = {
  class: 0,
  clip: 1,
  colours: 3,
  textState: 4,
  generalState: 5,
  bounds: 6,
  marks: 20,
  origin: 24,
  codes: 26,
  endOfCodes: 27,
  positions: 32,
}

/** In words from the start of a `CPDF_Page`, whose objects are in a `std::deque`. */
const DEQUE = { blocks: 23, start: 26 }
const BLOCK_BITS = 10

/** The same as `FPDFPage_GetObject`, which looks into the page's dictionary on every call. */
export const objectAt = ({ words }: Heap, page: Handle, index: number): Handle => {
  const place = words[(page >>> 2) + DEQUE.start]! + index
  const block = words[(words[(page >>> 2) + DEQUE.blocks]! >>> 2) + (place >>> BLOCK_BITS)]!
  return words[(block >>> 2) + (place & ((1 << BLOCK_BITS) - 1))]!
}

/** In words from the start of a `CPDF_Document`, of a node in its tree of objects, and of a `CPDF_Stream`. */
const OBJECTS = { root: 3, lower: 0, higher: 1, key: 4, value: 5 }
const STREAM = { number: 2, data: 4, endOfData: 5, isInMemory: 7 }

/** An object that PDFium has parsed, by its number in the file, or 0. */
const objectNumbered = ({ words }: Heap, document: Handle, number: number): Handle => {
  let node = words[(document >>> 2) + OBJECTS.root]! >>> 2
  while (node !== 0 && words[node + OBJECTS.key] !== number)
    node = words[node + (number < words[node + OBJECTS.key]! ? OBJECTS.lower : OBJECTS.higher)]! >>> 2
  return node && words[node + OBJECTS.value]!
}

/** The data of a stream that PDFium has decrypted, still packed. Its API gives that only in a copy of the whole file. */
export const decryptedStream = (heap: Heap, document: Handle, number: number): Buffer | undefined => {
  const at = objectNumbered(heap, document, number) >>> 2
  if (at === 0 || heap.bytes[(at + STREAM.isInMemory) * 4] !== 1) return undefined
  return heap.bytes.subarray(heap.words[at + STREAM.data], heap.words[at + STREAM.endOfData])
}

/** The index in `heap.words` of a text object's first code. */
export const firstCode = ({ words }: Heap, object: Handle): number => words[(object >>> 2) + FIELD.codes]! >>> 2

export const codeCount = ({ words }: Heap, object: Handle): number =>
  (words[(object >>> 2) + FIELD.endOfCodes]! - words[(object >>> 2) + FIELD.codes]!) >>> 2

/** The index in `heap.floats` of the first glyph's distance along the line, in the object's own units. */
export const firstPosition = ({ words }: Heap, object: Handle): number => words[(object >>> 2) + FIELD.positions]! >>> 2

/** The index in `heap.floats` of a text object's x and y, in its container's coordinates. */
export const originAt = (object: Handle): number => (object >>> 2) + FIELD.origin

/** The index in `heap.floats` of the left, bottom, right and top of an object's ink, in its container's coordinates. */
export const boundsAt = (object: Handle): number => (object >>> 2) + FIELD.bounds

/** The same for objects under the same clip, and 0 for those under none. */
export const clipIdOf = ({ words }: Heap, object: Handle): number => words[(object >>> 2) + FIELD.clip]!

export const isMarked = ({ words }: Heap, object: Handle): boolean => words[(object >>> 2) + FIELD.marks] !== 0

/**
 * Objects share each part of their graphics state until it changes. So two objects of one class that share these
 * parts have the same font, size, direction, colours, clip and marks.
 */
export const areSetAlike = ({ words }: Heap, first: Handle, second: Handle): boolean => {
  const a = first >>> 2
  const b = second >>> 2
  return (
    words[a + FIELD.textState] === words[b + FIELD.textState] &&
    words[a + FIELD.class] === words[b + FIELD.class] &&
    words[a + FIELD.colours] === words[b + FIELD.colours] &&
    words[a + FIELD.generalState] === words[b + FIELD.generalState] &&
    words[a + FIELD.clip] === words[b + FIELD.clip] &&
    words[a + FIELD.marks] === words[b + FIELD.marks]
  )
}

/** The points of a path lie in a row, each as x, y and a word whose lowest byte is the type of its segment. */
export const WORDS_PER_POINT = 3

/** Each object from the third differs from the one before in one part of its state. A Type 3 font loads at once. */
const SAMPLE = `%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Contents 4 0 R/Resources<</ExtGState<</G<</ca 0.5>>>>/Font<</F
  <</Type/Font/Subtype/Type3/FontMatrix[0.001 0 0 0.001 0 0]/FirstChar 65/Widths[500 700]>>>>>>>> endobj
4 0 obj <<>> stream
BT /F 10 Tf 30 40 Td (ABA) Tj (A) Tj /P BMC (A) Tj 1 0 0 rg (A) Tj /G gs (A) Tj /F 9 Tf (A) Tj
0 0 9 9 re W n (A) Tj ET 1 2 m 3 4 l S
endstream endobj
trailer <</Root 1 0 R>>`

/** Throws unless the sample's objects hold what they should, where they should. */
export const checkInternals = (api: Api, memory: Memory): void => {
  const file = memory.copy(SAMPLE)
  const document = api.FPDF_LoadMemDocument(file, SAMPLE.length, 0)
  const page = api.FPDF_LoadPage(document, 0)
  const nth = (index: number): Handle => api.FPDFPage_GetObject(page, index)
  const [text, clipped, path] = [nth(0), nth(6), nth(7)]
  const point = api.FPDFPath_GetPathSegment(path, 0) >>> 2
  const at = memory.scratch
  api.FPDFPageObj_GetBounds(path, at, at + 4, at + 8, at + 12)
  const { heap } = memory
  const floats = (first: number, count: number): string => heap.floats.subarray(first, first + count).join()
  const holds = {
    codes: heap.words.subarray(firstCode(heap, text)).subarray(0, codeCount(heap, text)).join() === "65,66,65",
    positions: floats(firstPosition(heap, text), 3) === "0,5,12",
    origin: floats(originAt(text), 2) === "30,40",
    bounds: floats(boundsAt(path), 4) === floats(at >>> 2, 4),
    clip: clipIdOf(heap, text) === 0 && clipIdOf(heap, clipped) !== 0,
    marks: !isMarked(heap, text) && isMarked(heap, clipped),
    states: [1, 2, 3, 4, 5, 6, 7].every((n) => areSetAlike(heap, nth(n - 1), nth(n)) === (n === 1)),
    list: objectAt(heap, page, 7) === path,
    numbers: [1, 4].every((n) => heap.words[(objectNumbered(heap, document, n) >>> 2) + STREAM.number] === n),
    points: floats(point + WORDS_PER_POINT, 2) === "3,4" && heap.bytes[(point + 2) * 4] === 2,
  }
  api.FPDF_ClosePage(page)
  api.FPDF_CloseDocument(document)
  api.free(file)
  const moved = Object.entries(holds).flatMap(([field, isRight]) => (isRight ? [] : [field]))
  if (moved.length > 0)
    throw new Error(
      `this build of PDFium keeps its objects' ${moved.join(", ")} in another place, so text would be misread. ` +
        "Install the exact version of @hyzyla/pdfium that effect-pdf depends on.",
    )
}
