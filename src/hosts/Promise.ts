/** The tool for programs that do not use Effect. A rejection is the tagged error, so `error._tag` works. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { ToolDefinition } from "../definition.ts"
import * as PdfTool from "../PdfTool.ts"
import type { ReadResult, SearchResult } from "../results.ts"
import type { SettingsInput } from "../Settings.ts"
import type { AskArguments, ReadArguments, SearchArguments } from "../stages/Input.ts"
import { SessionModel } from "../stages/Models.ts"
import { atBoundary, type ToolResult } from "./boundary.ts"

export type { AskArguments, ReadArguments, ReadResult, SettingsInput, ToolDefinition, ToolResult }

export interface CallOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

export interface AgentOptions {
  /** The `provider/model` that the calling agent runs on. */
  readonly sessionModel?: string | undefined
}

export interface PdfToolHandle {
  readonly ask: (input: AskArguments, options?: CallOptions & AgentOptions) => Promise<ToolResult>
  readonly read: (input: ReadArguments, options?: CallOptions) => Promise<ReadResult>
  readonly search: (input: SearchArguments, options?: CallOptions) => Promise<SearchResult>
  /** The tool to show an agent; `undefined` when no model can be called. */
  readonly definition: (options?: AgentOptions) => Promise<ToolDefinition | undefined>
  /** Ends the worker threads. It is optional: an idle tool never keeps the process alive. */
  readonly dispose: () => Promise<void>
}

export class ToolDisposed extends Schema.TaggedError<ToolDisposed>()("ToolDisposed", {}) {
  override get message(): string {
    return "The pdf tool was disposed before this call could finish. Create another with createPdfTool."
  }
}

/** `settings` is an object, or the path of a JSON5 file. Keys are read from the environment now. */
export const createPdfTool = async (settings?: SettingsInput | string): Promise<PdfToolHandle> => {
  const runtime = ManagedRuntime.make(
    Layer.provide(PdfTool.layerWith(settings ?? {}), ConfigProvider.layer(ConfigProvider.fromEnv())),
  )
  await runtime.runPromise(Effect.void)
  let disposed = false

  const run = async <A, E>(
    effect: Effect.Effect<A, E, PdfTool.PdfTool>,
    options?: CallOptions & AgentOptions,
  ): Promise<A> => {
    const signal = options?.signal
    try {
      signal?.throwIfAborted()
      return await runtime.runPromise(Effect.provideService(effect, SessionModel, options?.sessionModel), { signal })
    } catch (error) {
      signal?.throwIfAborted()
      throw disposed ? new ToolDisposed() : error
    }
  }

  return {
    ask: (input, options) => run(atBoundary(PdfTool.ask(input)), options),
    read: (input, options) => run(PdfTool.read(input), options),
    search: (input, options) => run(PdfTool.search(input), options),
    definition: (options) => run(Effect.map(PdfTool.definition, Option.getOrUndefined), options),
    dispose: () => {
      disposed = true
      return runtime.dispose()
    },
  }
}
