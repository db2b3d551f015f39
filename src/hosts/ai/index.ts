/** `effect-pdf/ai`: the tools for an Effect AI agent, and the agent's own model to answer with. */
export * as PdfModel from "./PdfModel.ts"
export * as PdfToolkit from "./PdfToolkit.ts"
