/** The tools as an MCP server on stdio. */
import * as McpProtocol from "effect/ai/McpProtocol"
import * as McpSchema from "effect/ai/McpSchema"
import * as McpServer from "effect/ai/McpServer"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import type { Stdio } from "effect/Stdio"
import type { ToolDefinition } from "../../pipeline/definition.ts"
import { PdfTool } from "../../PdfTool.ts"
import { describeProgress, Progress } from "../../domain/Progress.ts"
import { runTool, toolDefinitions, type ToolName, type ToolOutput } from "../tools.ts"

/** A client may give up on a call that it hears nothing of for a minute, and a model can think for longer. */
const HEARTBEAT = "10 seconds"

const withProgress = Effect.fnUntraced(function* <A, E, R>(call: Effect.Effect<A, E, R>) {
  const { notifications } = yield* McpServer.McpServer
  const progressToken = (yield* McpSchema.McpRequestContext).requestMetadata?.progressToken
  if (!Predicate.isString(progressToken) && !Predicate.isNumber(progressToken)) return yield* call

  let [progress, message] = [0, "Opening"]
  const notify = Effect.suspend(() =>
    Effect.ignore(notifications["notifications/progress"]({ progressToken, progress: ++progress, message })),
  )
  yield* Effect.forkScoped(Effect.schedule(notify, Schedule.spaced(HEARTBEAT)))
  return yield* Effect.provideService(call, Progress, (event) => {
    message = describeProgress(event)
    return notify
  })
}, Effect.scoped)

const resultOf = (name: ToolName, { content, details }: ToolOutput): McpSchema.CallToolResult =>
  new McpSchema.CallToolResult({
    isError: "error" in details,
    content: content.map((block) =>
      block.type === "image" ? { ...block, data: Buffer.from(block.data, "base64") } : block,
    ),
    // Some clients show a model this in place of the content, so it is given only where it holds the whole answer.
    ...((name === "pdf" || "error" in details) && { structuredContent: JSON.parse(JSON.stringify(details)) }),
  })

const register = Effect.fnUntraced(function* ({ name, label, description, parameters }: ToolDefinition<ToolName>) {
  const [server, pdfTool] = yield* Effect.all([McpServer.McpServer, PdfTool])
  const hints = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true }
  const inputSchema = parameters as McpSchema.ToolJson
  yield* server.addTool({
    tool: new McpSchema.Tool({ name, title: label, description, inputSchema, annotations: hints }),
    annotations: Context.empty(),
    handle: (input) =>
      withProgress(runTool(name, input)).pipe(
        Effect.match({
          onSuccess: (output) => resultOf(name, output),
          onFailure: ({ message }) =>
            new McpSchema.CallToolResult({ isError: true, content: [{ type: "text", text: message }] }),
        }),
        Effect.provideService(PdfTool, pdfTool),
        Effect.provideService(McpServer.McpServer, server),
      ),
  })
})

/** It ends when stdin has closed and the calls under way are answered. */
export const serve = (version: string): Effect.Effect<void, never, PdfTool | Stdio> =>
  Effect.gen(function* () {
    yield* Effect.forEach(yield* toolDefinitions, register)
    const { v2026_07_28, v2025_11_25, v2025_06_18, v2025_03_26, v2024_11_05 } = McpProtocol
    const protocols = [v2026_07_28, v2025_11_25, v2025_06_18, v2025_03_26, v2024_11_05] as const
    yield* Effect.orDie(McpServer.runStdio({ name: "effect-pdf", version, protocols }))
  }).pipe(Effect.provide(McpServer.McpServer.layer))
