/** Type-checks the examples, and each `ts` block of the README and docs as a module of its own. */
import { spawnSync } from "node:child_process"
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, join, resolve } from "node:path"

// Inside the project, so that a sample finds its packages.
mkdirSync(".samples", { recursive: true })
const folder = mkdtempSync(".samples/")

let count = 0
for (const page of globSync(["*.md", "docs/*.md"])) {
  const text = readFileSync(page, "utf8")
  for (const { 1: code, index } of text.matchAll(/^ *```(?:ts|typescript)\n(.*?)^ *```/gms)) {
    // The blank lines make an error's line number that of the page.
    const before = text.slice(0, index).split("\n").length
    writeFileSync(join(folder, `${basename(page)}.${++count}.ts`), `${"\n".repeat(before)}${code}export {}\n`)
  }
}

const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, { types?: string }> }
const paths = Object.fromEntries(
  Object.entries(exports).flatMap(([entry, { types }]) =>
    types ? [[join("effect-pdf", entry), [resolve(types.replace("dist", "src").replace(".d.ts", ".ts"))]]] : [],
  ),
)
const compilerOptions = { noEmit: true, rootDir: resolve("."), noUnusedLocals: false, declaration: false, paths }
const include = ["*.ts", resolve("examples"), resolve("src")]
writeFileSync(
  join(folder, "tsconfig.json"),
  JSON.stringify({ extends: resolve("tsconfig.json"), compilerOptions, include }),
)

const { status } = spawnSync("tsc", ["--project", folder], { stdio: "inherit" })
rmSync(folder, { recursive: true })
console.log(`Checked ${count} samples and the examples.`)
process.exitCode = count > 0 && status === 0 ? 0 : 1
