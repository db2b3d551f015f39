/** The tools as an MCP server on stdio. */
import * as McpProtocol from "effect/ai/McpProtocol"
import * as McpSchema from "effect/ai/McpSchema"
import * as McpServer from "effect/ai/McpServer"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type { Stdio } from "effect/Stdio"
import { describeProgress, Progress } from "../../domain/Progress.ts"
import { PdfTool } from "../../PdfTool.ts"
import type { ToolDefinition } from "../../pipeline/definition.ts"
import { Workspace } from "../../sources/roots.ts"
import { fileUrlReadings } from "../../sources/spellings.ts"
import { withSteadyMemory } from "../steadyMemory.ts"
import { runTool, toolDefinitions, type ToolName, type ToolOutput } from "../tools.ts"

const WAIT_FOR_ROOTS = "5 seconds"

const decodeRoots = Schema.decodeUnknownOption(
  Schema.Struct({ roots: Schema.Array(Schema.Struct({ uri: Schema.String })) }),
)

const foldersIn = (answer: unknown): ReadonlyArray<string> =>
  Option.toArray(decodeRoots(answer)).flatMap(({ roots }) => roots.flatMap(({ uri }) => fileUrlReadings(uri)[0] ?? []))

/**
 * The folders that the client has open. It is asked on each call, so a folder that the user closes is refused from then on. Protocols without a session
 * have no requests to the client: there the call returns `InputRequired`, and the client repeats it with the answer.
 */
const clientRoots: Effect.Effect<ReadonlyArray<string> | McpSchema.InputRequired, never, McpSchema.McpRequestContext> =
  Effect.gen(function* () {
    const { clientCapabilities, inputResponses } = yield* McpSchema.McpRequestContext
    if (clientCapabilities.roots === undefined) return []
    if (inputResponses !== undefined) return foldersIn(inputResponses["roots"])
    const session = yield* Effect.serviceOption(McpSchema.McpServerClient)
    if (Option.isNone(session))
      return new McpSchema.InputRequired({ inputRequests: { roots: { method: "roots/list" } } })
    return yield* Effect.flatMap(session.value.getClient, (client) => client.listRoots()).pipe(
      Effect.scoped,
      Effect.timeout(WAIT_FOR_ROOTS),
      Effect.match({ onSuccess: foldersIn, onFailure: () => [] }),
    )
  })

/** A client may give up on a call that it hears nothing of for a minute, and a model can think for longer. */
const PROGRESS_INTERVAL = "10 seconds"

const withProgress = Effect.fnUntraced(function* <A, E, R>(call: Effect.Effect<A, E, R>) {
  const { notifications } = yield* McpServer.McpServer
  const progressToken = (yield* McpSchema.McpRequestContext).requestMetadata?.progressToken
  if (!Predicate.isString(progressToken) && !Predicate.isNumber(progressToken)) return yield* call

  let [progress, message] = [0, "Opening"]
  const notify = Effect.suspend(() =>
    Effect.ignore(notifications["notifications/progress"]({ progressToken, progress: ++progress, message })),
  )
  yield* Effect.forkScoped(Effect.schedule(notify, Schedule.spaced(PROGRESS_INTERVAL)))
  return yield* Effect.provideService(call, Progress, (event) => {
    message = describeProgress(event)
    return notify
  })
}, Effect.scoped)

/**
 * Stdin closes both when a script has sent its last request and when the client dies. To tell which, a space is written,
 * which JSON allows between messages. If the client is dead the write fails, and that ends the process.
 */
const watchClient = Effect.schedule(
  Effect.sync(() => process.stdin.readableEnded && process.stdout.write(" ")),
  Schedule.spaced("100 millis"),
)

export interface Options {
  readonly version: string
  /** Whether the client's roots may be read. Never where the operator has chosen the folders. */
  readonly trustsClientRoots: boolean
  readonly howToAllow: string
}

const resultOf = (name: ToolName, { content, details }: ToolOutput): McpSchema.CallToolResult =>
  new McpSchema.CallToolResult({
    isError: "error" in details,
    content: content.map((block) =>
      block.type === "image" ? { ...block, data: Buffer.from(block.data, "base64") } : block,
    ),
    // Some clients show the model `structuredContent` and drop `content`, so it is set only where it has the whole answer.
    ...((name === "pdf" || "error" in details) && { structuredContent: JSON.parse(JSON.stringify(details)) }),
  })

const call = Effect.fnUntraced(function* (name: ToolName, input: unknown, { trustsClientRoots, howToAllow }: Options) {
  yield* Effect.forkScoped(watchClient)
  const roots = trustsClientRoots ? yield* clientRoots : []
  if (roots instanceof McpSchema.InputRequired) return roots
  return yield* withProgress(withSteadyMemory(runTool(name, input, { roots, howToAllow }))).pipe(
    Effect.provideService(Workspace, roots[0]),
    Effect.match({
      onSuccess: (output) => resultOf(name, output),
      onFailure: ({ message }) =>
        new McpSchema.CallToolResult({ isError: true, content: [{ type: "text", text: message }] }),
    }),
  )
}, Effect.scoped)

const register = Effect.fnUntraced(function* (
  { name, label, description, parameters }: ToolDefinition<ToolName>,
  options: Options,
) {
  const [server, pdfTool] = yield* Effect.all([McpServer.McpServer, PdfTool])
  const hints = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true }
  const inputSchema = parameters as McpSchema.ToolJson
  yield* server.addTool({
    tool: new McpSchema.Tool({ name, title: label, description, inputSchema, annotations: hints }),
    annotations: Context.empty(),
    handle: (input) =>
      call(name, input, options).pipe(
        Effect.provideService(PdfTool, pdfTool),
        Effect.provideService(McpServer.McpServer, server),
      ),
  })
})

/** It ends when stdin has closed and the calls under way are answered. */
export const serve = (options: Options): Effect.Effect<void, never, PdfTool | Stdio> =>
  Effect.gen(function* () {
    yield* Effect.forEach(yield* toolDefinitions, (definition) => register(definition, options))
    const { v2026_07_28, v2025_11_25, v2025_06_18, v2025_03_26, v2024_11_05 } = McpProtocol
    const protocols = [v2026_07_28, v2025_11_25, v2025_06_18, v2025_03_26, v2024_11_05] as const
    yield* Effect.orDie(McpServer.runStdio({ name: "effect-pdf", version: options.version, protocols }))
  }).pipe(Effect.provide(McpServer.McpServer.layer))
