/** Names the code that makes pages, so that no other version's are taken for its own. */
import { createHash } from "node:crypto"
import { readdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { defaultEntry } from "../thread.ts"

/**
 * A hash of the worker's bundle, since builds from one branch share a version number. A bundled program may have no
 * such file, and then the cache serves its own run alone.
 */
export const buildId = (entry?: string): string => {
  try {
    const folder = dirname(entry ?? defaultEntry())
    const hash = createHash("sha256")
    for (const name of readdirSync(folder).sort())
      if (/^worker.*\.[jt]s$/.test(name)) hash.update(readFileSync(join(folder, name)))
    return hash.digest("base64url").slice(0, 16)
  } catch {
    return crypto.randomUUID()
  }
}
