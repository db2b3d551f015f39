// Most of a cold start is Node finding and parsing modules, so the two entries that start cold are bundled.
// The library itself stays as `tsc` wrote it, with `effect` as a peer.
import { defineConfig } from "rolldown"

const isPackage = (id: string): boolean => !/^(\.|\/|\w:|\0)/.test(id)

export default defineConfig([
  {
    input: { bin: "src/bin.ts" },
    platform: "node",
    external: (id) => isPackage(id) && !/^(effect|@effect)\//.test(id),
    output: {
      dir: "dist/cli",
      cleanDir: true,
      minify: { mangle: false },
      comments: false,
      postBanner: "/* Includes Effect: MIT licence, copyright Effectful Technologies Inc. See effect/LICENSE. */",
    },
  },
  {
    input: "src/engine/worker.ts",
    platform: "node",
    external: isPackage,
    output: { dir: "dist/engine", chunkFileNames: "worker-[name].js" },
  },
])
