/** The package's version. It is found by name, since the executable is a bundle. */
import { createRequire } from "node:module"

export const { version } = createRequire(import.meta.url)("effect-pdf/package.json") as { version: string }
