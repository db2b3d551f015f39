/** Levels the lines of a page that was scanned askew. */
import { median } from "../../internal/collections.ts"
import { middleX, middleY, width } from "../geometry.ts"
import { type Piece, pieceOf } from "./pieces.ts"
import { store } from "./store.ts"

/** In ems: a shorter piece says more about its letters' shapes than about its slope. */
const TELLING_LENGTH = 8
const LEAST_SLOPE = 0.002

const slopesOf = ({ start, end }: Piece): Array<number> => {
  const [first, last] = [store.at(start), store.at(end - 1)]
  const isTelling = last.left - first.left > TELLING_LENGTH * Math.max(first.style.size, width(first))
  return isTelling ? [(middleY(last) - middleY(first)) / (middleX(last) - middleX(first))] : []
}

export const levelled = (pieces: ReadonlyArray<Piece>): ReadonlyArray<Piece> => {
  const slope = median(pieces.filter(({ start }) => store.styleAt(start).ocr).flatMap(slopesOf))
  if (Math.abs(slope) < LEAST_SLOPE) return pieces
  return pieces.map((piece) => {
    for (let index = piece.start; index < piece.end; index++) {
      store.top[index]! -= slope * store.left[index]!
      store.bottom[index]! -= slope * store.left[index]!
    }
    return pieceOf(piece)
  })
}
