// What this process has used. When it is preloaded into a cold one, it prints that at the exit.
const { existsSync, readFileSync, writeSync } = require("node:fs")

const STATUS = "/proc/self/status"

// On Linux, maxRSS starts at the size of the parent process.
const peakKb = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS

exports.usage = () => {
  const { user, system } = process.cpuUsage()
  return { cpuMillis: (user + system) / 1000, peakMb: peakKb() / 1024 }
}

if (module.isPreloading) process.on("exit", () => writeSync(2, `\n${JSON.stringify(exports.usage())}`))
