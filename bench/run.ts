/** `npm run bench -- <folder of PDFs> [row…]` prints Markdown tables: all the rows, or those named. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { availableParallelism, cpus, tmpdir } from "node:os"
import { join } from "node:path"
import { survey } from "./corpus.ts"
import { settingsFor, startModel } from "./model.ts"
import { tables } from "./rows.ts"

const [folder, ...named] = process.argv.slice(2)
const names = tables.flatMap(({ rows }) => Object.keys(rows))
if (folder === undefined || named.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench -- <folder of PDFs> [${names.join("|")}]…`)
  process.exit(2)
}

const scratch = mkdtempSync(join(tmpdir(), "effect-pdf-bench-"))
process.on("exit", () => rmSync(scratch, { recursive: true }))
const modelUrl = await startModel()

const settingsFile = (name: string, pdf: object): string => {
  writeFileSync(join(scratch, name), JSON.stringify(settingsFor(modelUrl, pdf)))
  return join(scratch, name)
}

const task = { scratch, modelUrl, settings: settingsFile("uncached.json", { cacheMb: 0 }) }
const bench = { task, settingsWithCache: settingsFile("cached.json", {}), ...(await survey(folder, task.settings)) }
const print = (cells: ReadonlyArray<string>): void => console.log(`| ${cells.join(" | ")} |`)

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`)
for (const { head, rows } of tables) {
  const chosen = Object.entries(rows).filter(([name]) => named.length === 0 || named.includes(name))
  if (chosen.length === 0) continue
  console.log()
  for (const cells of [head, head.map(() => "---")]) print(cells)
  for (const [, row] of chosen) (await row(bench)).forEach(print)
}
