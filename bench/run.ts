/** `npm run bench -- <folder of PDFs> [row…]` prints Markdown tables: all the rows, or those named. `speed` names the first table. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { availableParallelism, cpus, tmpdir } from "node:os"
import { join } from "node:path"
import { survey } from "./corpus.ts"
import { settingsFor, startModel } from "./model.ts"
import { tables } from "./rows.ts"
import { speedRows } from "./speed.ts"

const [folder, ...given] = process.argv.slice(2)
const named = given.flatMap((name) => (name === "speed" ? Object.keys(speedRows) : name))
const names = tables.flatMap(({ rows }) => Object.keys(rows))
if (folder === undefined || named.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench -- <folder of PDFs> [speed|${names.join("|")}]…`)
  process.exit(2)
}

const scratch = mkdtempSync(join(tmpdir(), "effect-pdf-bench-"))
process.on("exit", () => rmSync(scratch, { recursive: true }))
const modelUrl = await startModel()

const settingsFile = (name: string, pdf: object): string => {
  writeFileSync(
    join(scratch, name),
    JSON.stringify(settingsFor(modelUrl, { ocr: false, workspaceOnly: false, ...pdf })),
  )
  return join(scratch, name)
}

const task = { scratch, settings: settingsFile("uncached.json", { cacheMb: 0 }) }
const corpus = await survey(folder, task.settings, named.length === 0 || named.includes("scans"))
const bench = { task, settingsWithCache: settingsFile("cached.json", {}), ...corpus }
const print = (cells: ReadonlyArray<string>): void => console.log(`| ${cells.join(" | ")} |`)

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`)
for (const { head, rows } of tables) {
  const chosen = Object.entries(rows).filter(([name]) => named.length === 0 || named.includes(name))
  if (chosen.length === 0) continue
  console.log()
  for (const cells of [head, head.map(() => "---")]) print(cells)
  for (const [, row] of chosen) (await row(bench)).forEach(print)
}
