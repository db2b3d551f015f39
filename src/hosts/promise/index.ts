/** The tool for programs that do not use Effect. A rejection is the tagged error, so `error._tag` works. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { addAbortListener } from "node:events"
import type {
  AskArguments,
  OutlineArguments,
  PdfEntry,
  PdfInput,
  ReadArguments,
  SearchArguments,
  TablesArguments,
} from "../../domain/arguments.ts"
import { Progress, type ProgressEvent } from "../../domain/Progress.ts"
import type { ExtractResult } from "../../domain/results.ts"
import * as PdfTool from "../../PdfTool.ts"
import type { ToolDefinition } from "../../pipeline/definition.ts"
import type { OutlineResult, ReadResult, TablesResult } from "../../pipeline/read.ts"
import type { SearchResult } from "../../pipeline/search.ts"
import type { StreamEvent } from "../../pipeline/stream.ts"
import type { SettingsInput } from "../../settings/Settings.ts"
import { Workspace } from "../../sources/roots.ts"
import { type Clients, type Keys, SdkClients, SessionKeys, SessionModel } from "../../stages/Models.ts"
import { atBoundary, type ToolResult } from "../boundary.ts"
import { runTool, toolDefinitions, type ToolName, type ToolOutput } from "../tools.ts"
import type { AnswerSchema } from "./answerSchema.ts"

export type { AnswerSchema, AskArguments, ExtractResult, ProgressEvent, ReadArguments, ReadResult, SearchArguments }
export type { OutlineArguments, OutlineResult, PdfEntry, PdfInput, TablesArguments, TablesResult }
export type { SearchResult, SettingsInput, StreamEvent, ToolDefinition, ToolOutput, ToolResult }

/** What differs from one agent to the next. Give it to `createPdfTool` for all, or to a call, which wins. */
export interface AgentOptions {
  /** The `provider/model` that the calling agent runs on. */
  readonly sessionModel?: string | undefined
  /** API keys by provider id. They come before those of the settings and the environment. */
  readonly keys?: Keys | undefined
  /** Ready-made SDK clients by provider id, as for Bedrock, Vertex or Azure. */
  readonly clients?: Clients | undefined
  /** It stands in for the `workspace` setting. */
  readonly workspace?: string | undefined
}

export interface CallOptions extends AgentOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
  readonly onProgress?: ((event: ProgressEvent) => void) | undefined
}

export interface AgentTool extends ToolDefinition<ToolName> {
  /** `input` is whatever the model sent. A rejection's message is written for the model to act on. */
  readonly execute: (input: unknown, options?: CallOptions) => Promise<ToolOutput>
}

export interface PdfToolHandle {
  readonly ask: (input: AskArguments, options?: CallOptions) => Promise<ToolResult>
  readonly extract: <A = unknown>(
    schema: AnswerSchema<A>,
    input: AskArguments,
    options?: CallOptions,
  ) => Promise<ExtractResult<A>>
  /** The call starts with the loop over it, and stops when the loop is left. */
  readonly stream: (input: AskArguments, options?: CallOptions) => AsyncIterable<StreamEvent>
  readonly read: (input: ReadArguments, options?: CallOptions) => Promise<ReadResult>
  readonly search: (input: SearchArguments, options?: CallOptions) => Promise<SearchResult>
  readonly outline: (input: OutlineArguments, options?: CallOptions) => Promise<OutlineResult>
  readonly tables: (input: TablesArguments, options?: CallOptions) => Promise<TablesResult>
  /** `pdf`, `pdf_read` and `pdf_search`, for an agent. `pdf` is absent when no model can be called. */
  readonly tools: (options?: AgentOptions) => Promise<ReadonlyArray<AgentTool>>
  /** `pdf` alone; `undefined` when no model can be called. */
  readonly definition: (options?: AgentOptions) => Promise<ToolDefinition | undefined>
  /** Ends the worker threads. It is optional: an idle tool never keeps the process alive. */
  readonly dispose: () => Promise<void>
}

export class ToolDisposed extends Schema.TaggedError<ToolDisposed>()("ToolDisposed", {}) {
  override get message(): string {
    return "The pdf tool was disposed before this call could finish. Create another with createPdfTool."
  }
}

const merged = (base: AgentOptions = {}, over: CallOptions = {}): CallOptions => ({
  signal: over.signal,
  onProgress: over.onProgress,
  sessionModel: over.sessionModel ?? base.sessionModel,
  workspace: over.workspace ?? base.workspace,
  keys: { ...base.keys, ...over.keys },
  clients: { ...base.clients, ...over.clients },
})

/** `settings` is an object, or the path of a JSON5 file. Keys are read from the environment now. */
export const createPdfTool = async (
  settings?: SettingsInput | string,
  shared?: AgentOptions,
): Promise<PdfToolHandle> => {
  const runtime = ManagedRuntime.make(
    Layer.provide(PdfTool.layerWith(settings ?? {}), ConfigProvider.layer(ConfigProvider.fromEnv())),
  )
  await runtime.runPromise(Effect.void)
  const disposal = new AbortController()

  const run = async <A, E>(effect: Effect.Effect<A, E, PdfTool.PdfTool>, options?: CallOptions): Promise<A> => {
    const { sessionModel, keys = {}, clients = {}, workspace, signal, onProgress } = merged(shared, options)
    const forAgent = effect.pipe(
      Effect.provideService(SessionModel, sessionModel),
      Effect.provideService(SessionKeys, keys),
      Effect.provideService(SdkClients, clients),
      Effect.provideService(Workspace, workspace),
      Effect.provideService(Progress, (event) => onProgress && Effect.sync(() => onProgress(event))),
    )
    try {
      signal?.throwIfAborted()
      return await runtime.runPromise(forAgent, { signal })
    } catch (error) {
      signal?.throwIfAborted()
      disposal.signal.throwIfAborted()
      throw error
    }
  }

  const extract: PdfToolHandle["extract"] = async (schema, input, options) => {
    const { codecOf } = await import("./answerSchema.ts")
    return run(
      Effect.flatMap(codecOf(schema), (codec) => PdfTool.extract(codec, input)),
      options,
    )
  }

  async function* stream(input: AskArguments, options?: CallOptions): AsyncIterable<StreamEvent> {
    const context = await run(Effect.context<PdfTool.PdfTool>(), options)
    const signal = AbortSignal.any([disposal.signal, ...(options?.signal ? [options.signal] : [])])
    const events = Stream.toAsyncIterableWith(PdfTool.stream(input), context)[Symbol.asyncIterator]()
    // Ending the iterator stops the call at once, even while the caller's loop is busy with an event.
    const listener = addAbortListener(signal, () => void events.return?.())
    try {
      yield* { [Symbol.asyncIterator]: () => events }
      signal.throwIfAborted()
    } finally {
      listener[Symbol.dispose]()
    }
  }

  const tools: PdfToolHandle["tools"] = async (agent) =>
    (await run(toolDefinitions, agent)).map((definition) => ({
      ...definition,
      execute: (input, options) => run(runTool(definition.name, input), merged(agent, options)),
    }))

  return {
    ask: (input, options) => run(atBoundary(PdfTool.ask(input)), options),
    extract,
    stream,
    read: (input, options) => run(PdfTool.read(input), options),
    search: (input, options) => run(PdfTool.search(input), options),
    outline: (input, options) => run(PdfTool.outline(input), options),
    tables: (input, options) => run(PdfTool.tables(input), options),
    tools,
    definition: (options) => run(Effect.map(PdfTool.definition, Option.getOrUndefined), options),
    dispose: () => {
      disposal.abort(new ToolDisposed())
      return runtime.dispose()
    },
  }
}
