import * as Effect from "effect/Effect"
import { execFile } from "node:child_process"

/** Runs Node with only the given environment, so that no real key is in reach. */
export const node = (args, env = {}) =>
  Effect.callback<{ code: number; stdout: string; stderr: string }>((resume, signal) => {
    execFile(process.execPath, args, { env: { NODE_NO_WARNINGS: "1", ...env }, signal }, (error, stdout, stderr) =>
      resume(Effect.succeed({ code: Number(error?.code ?? 0), stdout, stderr })),
    )
  })
