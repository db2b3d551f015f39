/** The numbered parts of a document, such as "Table 3.2" or "Appendix B", as a page prints them or a prompt names them. */

export interface Designation {
  /** `"numbered"` is a heading with a number and no word before it. */
  readonly kind: keyof typeof KINDS | "numbered"
  /** In lower case, with dots between its parts. */
  readonly id: string
}

const KINDS = {
  table: "tables?|tab\\.|tabelle|tableau|tabla|tabell?a|tabel|таблиц[аеуы]|(?:ال)?جدول|表|표|ตารางที่",
  figure:
    "figures?|figs?\\.?|chart|abbildung|abb\\.|figura|figuur|рис\\.|рисун(?:ок|к[аеу])|(?:ال)?شكل|[图圖図]|그림|รูปที่",
  exhibit: "exhibits?",
  box: "box",
  chapter: "chapters?|ch\\.|kapitel|chapitre|cap[ií]t[uo]lo|hoofdstuk|глав[аеуы]|(?:ال)?فصل|บทที่",
  section: "sections?|sec\\.|§|clauses?|abschnitt|sección|seção|sezione|раздел[ае]?",
  appendix: "appendix|appendices|annexe?|anhang|anexo|ap[ée]ndice|приложени[еия]|附[录錄]|付録",
  part: "part|teil|partie|parte|част[ьи]",
  article: "articles?|art\\.|artikel|art[ií]c[uo]lo|стать[яеию]",
  note: "notes?",
  item: "items?",
  unit: "units?|lesson|module",
}
const KIND_TESTS = Object.entries(KINDS).map(([kind, words]) => ({
  kind: kind as keyof typeof KINDS,
  test: new RegExp(`^(?:${words})$`, "iu"),
}))
/** Chinese and Japanese put the word after the number: 第3章. */
const TRAILING_KINDS: Readonly<Record<string, Designation["kind"]>> = {
  章: "chapter",
  节: "section",
  節: "section",
  条: "article",
}

const NUMBER_WORDS =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  )
const ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split(" ")
const HAN = "一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十".split(" ")
export const NUMBER_WORD = NUMBER_WORDS.join("|")

/** Digits for a number up to twenty that is written another way. Anything else stays as it is. */
export const inDigits = (text: string): string =>
  String(Math.max(...[NUMBER_WORDS, ROMAN, HAN].map((names) => names.indexOf(text.toLowerCase()))) + 1 || text)

const END = "(?![a-zà-ÿа-я\\d])"
const ID = `(?:(?:[a-z][.-]?)?\\d{1,3}(?:[.-]\\d{1,3}){0,4}[a-z]?|(?<= )(?:${NUMBER_WORD}|[ivx]{2,5}|[a-z]))${END}`
const WORDED = `(${Object.values(KINDS).join("|")}) ?(${ID}`
const TRAILING = `第 ?([\\d.]{1,9}|[一二三四五六七八九十]{1,2}) ?([章节節条])`
const AT_START = new RegExp(`^(?:[#|-]+ )?(?:${WORDED})|${TRAILING})`, "iu")
const NUMBERED = /^(?:#+ )?(\d{1,2}(?:\.\d{1,3}){0,4}|[A-Z](?:\.\d{1,2}){0,3})\.? +[^\p{Ll}\d\s]/u
const LIST_JOINT = /(?:, ?and |, ?| and | & | or )/
const ANYWHERE = new RegExp(
  `(?<![a-zа-я])${WORDED}(?:${LIST_JOINT.source}(?=\\d|[b-h]${END})${ID}){0,8})|${TRAILING}`,
  "giu",
)

const designations = ([, word = "", ids, number = "", trailing = ""]: RegExpExecArray): Array<Designation> => {
  const kind = TRAILING_KINDS[trailing] ?? KIND_TESTS.find(({ test }) => test.test(word))?.kind ?? "numbered"
  return (ids ?? number).split(LIST_JOINT).map((id) => ({ kind, id: inDigits(id).toLowerCase().replaceAll("-", ".") }))
}

/** What a caption or title designates. A sentence such as "Table 2 shows…" designates nothing. */
export const designationOf = (line: string, isTitle: boolean): Designation | undefined => {
  const match = AT_START.exec(line)
  if (match) return isTitle || !/^[ ,]+\p{Ll}/u.test(line.slice(match[0].length)) ? designations(match)[0] : undefined
  const id = NUMBERED.exec(line)?.[1]?.toLowerCase()
  // A subsection's title may be set like the text, and is known by the dot in its number.
  return id !== undefined && (isTitle || (id.includes(".") && /^.{0,80}\p{L}$/u.test(line)))
    ? { kind: "numbered", id }
    : undefined
}

/** Every part that a prompt names, with the words that name it. */
export const designationsIn = (prompt: string): Array<Designation & { readonly words: string }> =>
  Array.from(prompt.matchAll(ANYWHERE))
    // "Is this item a liability?" names nothing.
    .filter(([words]) => !/ (?:a|i|one)$/.test(words))
    .flatMap((match) => designations(match).map((designation) => ({ ...designation, words: match[0] })))

/** Tables, figures and the like, which have a caption and no pages under them. */
export const isCaptioned = ({ kind }: Designation): boolean => ["table", "figure", "exhibit", "box"].includes(kind)

/** Whether a line starts as the caption of a table or figure does, in any language that is known here. */
export const isCaption = (line: string): boolean => {
  const designation = designationOf(line, true)
  return designation !== undefined && isCaptioned(designation)
}
