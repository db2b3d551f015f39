/** `pdf`, `pdf_read` and `pdf_search` as an Effect AI toolkit. */
import * as Prompt from "effect/ai/Prompt"
import * as Tool from "effect/ai/Tool"
import * as Toolkit from "effect/ai/Toolkit"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import { SLIPS } from "../../domain/arguments.ts"
import { PdfTool } from "../../PdfTool.ts"
import type { Content } from "../../pipeline/browse.ts"
import type { ToolDefinition } from "../../pipeline/definition.ts"
import { runTool, toolDefinitions, type ToolName, type ToolOutput } from "../tools.ts"

/** The model is shown `text`, with any pictures among it. They are not repeated here. */
const ToolSuccess = Schema.Struct({
  text: Schema.String,
  details: Schema.Unknown as Schema.Codec<ToolOutput["details"]>,
})

/** It goes back to the model, so that it can mend its call. */
const ToolFailure = Schema.Struct({ _tag: Schema.String, message: Schema.String })

type PdfAgentTool<Name extends ToolName> = Tool.Tool<
  Name,
  {
    readonly parameters: Schema.Codec<Readonly<Record<string, unknown>>>
    readonly success: typeof ToolSuccess
    readonly failure: typeof ToolFailure
    readonly failureMode: "return"
  }
>

export type Tools = { readonly [Name in ToolName]: PdfAgentTool<Name> }

/**
 * The model is shown plain types, but any value is let through: the tool accepts looser forms, and reports the rest.
 * A JSON Schema alone would do that too, but leaves a root that is no object, which OpenAI's schema rules refuse.
 */
const toolOf = ({ name, label, description, parameters: jsonSchema }: ToolDefinition<ToolName>): Tool.Any => {
  const names = { ...SLIPS, ...(jsonSchema.properties as object) }
  const parameters = Schema.Struct(Record.map(names, () => Schema.optionalKey(Schema.Unknown)))
  const tool = Tool.dynamic(name, {
    description,
    parameters,
    success: ToolSuccess,
    failure: ToolFailure,
    failureMode: "return",
  })
  return Object.assign(tool as Tool.Any, { jsonSchema })
    .annotate(Tool.Title, label)
    .annotate(Tool.Readonly, true)
    .annotate(Tool.Destructive, false)
    .annotate(Tool.Strict, false)
}

const toolkitOf = (definitions: ReadonlyArray<ToolDefinition<ToolName>>): Toolkit.Toolkit<Tools> =>
  Toolkit.make(...definitions.map(toolOf)) as unknown as Toolkit.Toolkit<Tools>

/** The toolkit for the calling agent. It lacks `pdf` when no model can be called. */
export const make: Effect.Effect<Toolkit.Toolkit<Tools>, never, PdfTool> = Effect.map(toolDefinitions, toolkitOf)

const toPromptPart = (block: Content): Prompt.ToolModelOutputPart =>
  block.type === "text"
    ? Prompt.textPart({ text: block.text })
    : Prompt.filePart({ mediaType: block.mimeType, data: Buffer.from(block.data, "base64") })

/** Handlers are found by name, so they serve an agent whose own keys give it `pdf` too. */
const byName = toolkitOf(
  (["pdf", "pdf_read", "pdf_search"] as const).map((name) => ({ name, label: "", description: "", parameters: {} })),
)

const handlers: Layer.Layer<Tool.HandlersFor<Tools>, never, PdfTool> = byName.toLayer(
  PdfTool.useSync((pdfTool) =>
    Record.map(byName.tools, ({ name }) =>
      Effect.fnUntraced(function* (
        input: unknown,
        { modelOutput }: Pick<Toolkit.HandlerContext<never>, "modelOutput">,
      ) {
        const { content, details } = yield* runTool(name, input).pipe(
          Effect.provideService(PdfTool, pdfTool),
          Effect.mapError(({ _tag, message }) => ({ _tag, message })),
        )
        yield* modelOutput(content.map(toPromptPart))
        const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n")
        return { text, details }
      }),
    ),
  ),
)

/** The toolkit's handlers, fresh for each `PdfTool` that it is given. It passes that on, since `make` needs it too. */
export const layer: Layer.Layer<Tool.HandlersFor<Tools> | PdfTool, never, PdfTool> = Layer.merge(
  handlers,
  Layer.effect(PdfTool, PdfTool),
).pipe(Layer.fresh)
