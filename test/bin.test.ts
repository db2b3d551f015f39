import { expect, it } from "@effect/vitest"
import { spawnSync } from "node:child_process"
import { join } from "node:path"

it.each(["20.19.0", "22.18.0"])("the executable tells Node %s which Node it needs", (version) => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`
  const bin = join(import.meta.dirname, "../src/bin.ts")
  const { status, stderr } = spawnSync(process.execPath, ["--import", pretend, bin, "--help"], { encoding: "utf8" })
  expect([status, stderr]).toEqual([1, expect.stringContaining("needs Node 22.19 or later")])
})
