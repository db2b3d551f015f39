/** The `pdf` tool as an agent is shown it. */
import type { JsonSchema } from "effect/JsonSchema"
import type { Settings } from "./Settings.ts"
import { DEFAULT_PROMPT, MAX_PDFS } from "./stages/Input.ts"

export interface ToolDefinition {
  readonly name: "pdf"
  readonly label: "PDF"
  readonly description: string
  readonly parameters: JsonSchema
}

export const definitionFor = ({ maxPages, maxBytesMb }: Settings["Service"]): ToolDefinition => ({
  name: "pdf",
  label: "PDF",
  description: `Answer a prompt about one or more PDFs (up to ${MAX_PDFS}). Anthropic and Google models read each PDF natively; other models get its text and page pictures by extraction, at most ${maxPages} pages of each, chosen to fit the prompt. If anything was left out, the answer's last line says what, and how to get it.`,
  parameters: {
    type: "object",
    properties: {
      prompt: { type: "string", description: `What to find or do. Default: "${DEFAULT_PROMPT}"` },
      pdf: { type: "string", description: "A path, or a file://, http(s):// or media://inbound/ URL." },
      pdfs: { type: "array", items: { type: "string" }, description: `Several PDFs, up to ${MAX_PDFS}.` },
      pages: {
        type: "string",
        description: `Pages of every PDF, counted from 1, such as "1-5" or "1,3,7-9"; at most ${maxPages}. Needs extraction.`,
      },
      password: { type: "string", description: "Opens encrypted PDFs. Needs extraction." },
      mode: {
        type: "string",
        enum: ["auto", "extract"],
        description: 'Set "extract" whenever you give pages or password.',
      },
      model: { type: "string", description: "provider/model, to use that model and no other." },
      maxBytesMb: {
        type: "number",
        exclusiveMinimum: 0,
        description: `Size cap for each PDF. Default: ${maxBytesMb}.`,
      },
    },
  },
})
