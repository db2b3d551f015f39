/**
 * Scores the built package on a folder of PDFs, whose labels are in `<measure>.jsonl`, beside them or in `--labels`:
 *
 *     npm run build && node bench/score.ts facts|hard|tables|questions|fields <folder> [--labels <folder>] [--failures]
 *     node bench/score.ts more <folder> --settings <file that names a real model> [--labels <folder>] [--failures]
 */
import { readFile } from "node:fs/promises"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { createPdfTool } from "../dist/hosts/promise/index.js"
import { type Agreement, agreementOf, f1Of, type Labelled } from "./accuracy/adjacency.ts"
import { type Check, hasPicture, passes, type Reading } from "./accuracy/checks.ts"
import { settingsFor, startModel } from "./model.ts"

interface Question {
  readonly file: string
  readonly question: string
  /** The pages that hold the evidence. */
  readonly pages: ReadonlyArray<number>
  readonly source: string
  readonly group?: string
}

interface Fields {
  readonly file: string
  /** For each key of the answer, its JSON Schema and every page that states its value. */
  readonly fields: Record<string, { readonly schema: object; readonly pages: ReadonlyArray<number> }>
  readonly prompt?: string
  readonly group?: string
}

const PAGE_LIMIT = 20

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { failures: { type: "boolean" }, settings: { type: "string" }, labels: { type: "string" } },
})
const [measure = "", folder] = positionals
const measures: Record<string, () => Promise<number>> = { facts: checks, hard: checks, tables, questions, more, fields }
const score = measures[measure]
if (!score || !folder) throw new Error(`Name a measure (${Object.keys(measures).join(", ")}) and a folder.`)

const pathOf = (file: string): string => join(folder, file)
const tool = await createPdfTool(settingsFor(await startModel(measure === "fields" ? "{}" : undefined), {}))

const labels = async <Label>(): Promise<Array<Label>> =>
  (await readFile(join(values.labels ?? folder, `${measure === "more" ? "questions" : measure}.jsonl`), "utf8"))
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line) as Label)

/** Prints the passes in each group, and gives their share of all. */
function shareOf(results: ReadonlyArray<{ label: object; group: string; passed: boolean }>): number {
  const passedIn = (some: typeof results): number => some.filter(({ passed }) => passed).length
  if (values.failures) for (const { label, passed } of results) if (!passed) console.log(JSON.stringify(label))
  for (const [name, own] of Map.groupBy(results, ({ group }) => group))
    console.log(`${name}: ${passedIn(own)} of ${own.length}`)
  return passedIn(results) / results.length
}

const readingOf = ({ file, page = 1, password }: Check): Promise<Reading> =>
  tool.read({ pdf: pathOf(file), pages: String(page), ...(password && { password }) }).then(
    ({ pageCount, pages: [read] }) => (read ? { ...read, pageCount } : "NoPage"),
    (error: { readonly _tag?: string }) => error._tag ?? "Defect",
  )

async function checks(): Promise<number> {
  const results = []
  let silent = 0
  for (const label of await labels<Check>()) {
    const reading = await readingOf(label)
    const passed = passes(label, reading)
    if (!passed && !hasPicture(reading) && !label.type.endsWith("heading")) silent++
    results.push({ label, group: label.kind, passed })
  }
  console.log(`wrong with no picture: ${silent} of ${results.length}`)
  return shareOf(results)
}

async function tables(): Promise<number> {
  const documents: Array<Agreement> = []
  for (const label of await labels<Labelled>()) {
    const { pages } = await tool.read({ pdf: pathOf(label.file) }).catch(() => ({ pages: [] }))
    const agreement = agreementOf(pages.map(({ markdown }) => markdown).join("\n\n"), label)
    if (values.failures && f1Of([agreement]) < 1) console.log(label.file, agreement)
    documents.push(agreement)
  }
  return f1Of(documents)
}

const pagesIn = (ranges: string): Array<number> =>
  Array.from(ranges.matchAll(/(\d+)(?:-(\d+))?/g)).flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  )

const sentFor = async ({ file, question }: Question, asked = tool): Promise<Array<number>> => {
  const answer = await asked.ask({ pdf: pathOf(file), prompt: question }).catch(() => undefined)
  return pagesIn(answer?.details.coverage[0]?.read ?? "")
}

const hasEvidence = ({ pages }: Question, sent: ReadonlyArray<number>): boolean =>
  pages.every((page) => sent.includes(page))

/** The model answers at once and never asks for more, so this measures the first choice of pages. */
async function questions(): Promise<number> {
  const results = []
  for (const label of await labels<Question>()) {
    const sent = await sentFor(label)
    const passed = sent.length <= PAGE_LIMIT && hasEvidence(label, sent)
    results.push({ label, group: label.group ?? label.source, passed })
  }
  return shareOf(results)
}

/** The evidence that is sent in the end, when a real model may ask for more pages. Every question costs a request. */
async function more(): Promise<number> {
  if (values.settings === undefined) throw new Error("Give --settings, with a file that names a model.")
  const real = await createPdfTool(values.settings)
  const results = []
  for (const label of await labels<Question>()) {
    const [first, sent] = [await sentFor(label), await sentFor(label, real)]
    const group = `first pages ${hasEvidence(label, first) ? "held" : "lacked"} it, ${sent.length > first.length ? "asked for more" : "just answered"}`
    results.push({ label, group, passed: hasEvidence(label, sent) })
  }
  await real.dispose()
  return shareOf(results)
}

/** A field passes if any page that states its value is among the first pages sent. No key is required, so `{}` is an answer. */
async function fields(): Promise<number> {
  const results = []
  for (const { file, fields: given, prompt, group = "all" } of await labels<Fields>()) {
    const properties = Object.fromEntries(Object.entries(given).map(([key, { schema }]) => [key, schema]))
    const answer = await tool
      .extract({ type: "object", properties }, { pdf: pathOf(file), prompt })
      .catch(() => undefined)
    const sent = pagesIn(answer?.details.coverage[0]?.read ?? "")
    for (const [key, { pages }] of Object.entries(given)) {
      const passed = sent.length <= PAGE_LIMIT && pages.some((page) => sent.includes(page))
      results.push({ label: { file, key, pages }, group, passed })
    }
  }
  return shareOf(results)
}

console.log(`${measure}: ${(await score()).toFixed(3)}`)
await tool.dispose()
