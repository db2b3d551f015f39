/** Builds an answer from its pieces, without white space at its ends or the thinking that local servers pass on. */

const [OPEN, CLOSE] = ["<think>", "</think>"]

export interface AnswerText {
  /** Takes the next piece, and gives the text that can now be passed on. */
  readonly add: (piece: string) => string
  readonly whole: () => string
}

export const makeAnswerText = (): AnswerText => {
  let state: "opening" | "thinking" | "answering" = "opening"
  let answer = ""
  let held = ""

  const add = (piece: string): string => {
    let rest = piece
    while (state !== "answering") {
      rest = held + rest
      held = ""
      if (state === "thinking") {
        const close = rest.indexOf(CLOSE)
        if (close < 0) {
          held = rest.slice(-CLOSE.length)
          return ""
        }
        rest = rest.slice(close + CLOSE.length)
      }
      rest = rest.trimStart()
      state = rest.startsWith(OPEN) ? "thinking" : OPEN.startsWith(rest) ? "opening" : "answering"
      if (state === "opening") {
        held = rest
        return ""
      }
    }
    const words = rest.trimEnd()
    const next = words === "" ? "" : held + words
    held = words === "" ? held + rest : rest.slice(words.length)
    answer += next
    return next
  }

  return { add, whole: () => (state === "opening" ? held : answer) }
}
