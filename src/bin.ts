#!/usr/bin/env node
import { enableCompileCache } from "node:module"

// Node's cache of compiled code shortens a cold start. It must be on before the rest is loaded, and worker
// threads find it through the variable.
const { directory } = enableCompileCache()
if (directory !== undefined) process.env.NODE_COMPILE_CACHE ??= directory

await import("./hosts/cli/main.ts")
