/** Path arithmetic that touches no file. */
import { homedir } from "node:os"
import * as path from "node:path"

/** Makes a path absolute, with `~` as the home folder. */
export const resolveFrom = (base: string, target: string): string =>
  path.resolve(base, target.replace(/^~(?=$|[\\/])/, homedir))

export const isWithin = (root: string, target: string): boolean => {
  const relative = path.relative(root, target)
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative)
}
