import { defineConfig } from "oxlint"

/** Imports in `src/`, of types too, go only down this table. The entries of one row do not import each other. */
const ROWS = [
  ["hosts/", "testing/"],
  ["PdfTool.ts"],
  ["pipeline/"],
  ["stages/"],
  ["request/"],
  ["engine/", "sources/", "providers/"],
  ["layout/", "retrieval/", "settings/"],
  ["domain/"],
  ["internal/"],
]

const importsGoDown = ROWS.flatMap((row, depth) =>
  row.map((entry) => {
    const barred = ["index.ts", ...ROWS.slice(0, depth + 1).flat()].filter((other) => other !== entry)
    const toSrc = entry.endsWith("/") ? "(\\.\\./)+" : "\\./"
    const patterns = [
      { regex: `^${toSrc}(${barred.join("|")})`, message: "Imports go only down the table in oxlint.config.ts." },
      ...(entry === "layout/"
        ? [{ regex: "^@?effect", message: "Layout runs in workers, which load no Effect." }]
        : []),
    ]
    return {
      files: [`src/${entry.replace(/\/$/, "/**")}`],
      rules: { "no-restricted-imports": ["error", { patterns }] as ["error", { patterns: typeof patterns }] },
    }
  }),
)

export default defineConfig({
  plugins: ["typescript", "unicorn", "oxc", "import"],
  categories: { correctness: "error" },
  rules: {
    "import/no-cycle": ["error", { ignoreTypes: false }],
    "typescript/no-explicit-any": "error",
  },
  overrides: [
    ...importsGoDown,
    { files: ["examples/**", ".ci/**"], rules: { "import/namespace": "off" } },
    { files: ["test/layout/**"], rules: { "typescript/no-misused-spread": ["error", { allow: ["Glyph"] }] } },
  ],
})
