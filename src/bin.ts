#!/usr/bin/env node
import module from "node:module"

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number)
if (major < 22 || (major === 22 && minor < 19)) {
  console.error(`effect-pdf needs Node 22.19 or later, and this is ${process.version}. Upgrade Node.`)
  process.exit(1)
}

// Node's cache of compiled code shortens a cold start. It must be on before the rest is loaded, and worker
// threads find it through the variable.
const { directory } = module.enableCompileCache()
if (directory !== undefined) process.env.NODE_COMPILE_CACHE ??= directory

// PDFium starts while the command line loads.
if (["ask", "read", "search", "outline", "tables"].includes(process.argv[2] ?? ""))
  (await import("./engine/thread.ts")).startEarly()

await import("./hosts/cli/main.ts")
