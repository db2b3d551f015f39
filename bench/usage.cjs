// Preloaded into a cold process, to tell what it used.
process.on("exit", () => process._rawDebug(`\n${JSON.stringify(process.resourceUsage())}`))
