import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: "offline", include: ["test/**/*.test.ts"], exclude: ["test/{live,local,examples}/**"] },
      },
      { extends: true, test: { name: "examples", include: ["examples/*.test.ts", "test/examples/*.test.ts"] } },
      { extends: true, test: { name: "live", include: ["test/live/*.test.ts"] } },
      { extends: true, test: { name: "local", include: ["test/local/*.test.ts"], hookTimeout: 120_000 } },
    ],
  },
})
