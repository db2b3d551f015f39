#!/usr/bin/env node
import { enableCompileCache } from "node:module"
import { startEarly } from "./engine/thread.ts"

// Node's cache of compiled code shortens a cold start. It must be on before the rest is loaded, and worker
// threads find it through the variable.
const { directory } = enableCompileCache()
if (directory !== undefined) process.env.NODE_COMPILE_CACHE ??= directory

// PDFium starts while the command line loads.
if (["ask", "read", "search"].includes(process.argv[2] ?? "")) startEarly()

await import("./hosts/cli/main.ts")
