/** Asks a server of the user's own what it is and what a model on it can do. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Endpoint, Server } from "../domain/model.ts"
import type { Failure } from "../domain/ProviderError.ts"
import { fetchFrom, readUpTo } from "./transport.ts"

export interface ServerReport extends Pick<Server, "kind" | "slots"> {
  readonly vision?: boolean | undefined
  readonly maxContext?: number | undefined
  /** The context to ask for where the settings give none. Only Ollama lets a request choose. */
  readonly defaultContext?: number | undefined
  /** The server was slow or failing, so it may yet turn out to be Ollama or llama.cpp. */
  readonly isInconclusive?: boolean
}

export const LOADING: Failure = {
  reason: { _tag: "Unavailable" },
  detail: "the server is still loading its model",
  remedy: "Try again later, or raise pdf.idleTimeoutSeconds",
}

const PROBE_TIMEOUT = "5 seconds"
const MAX_BYTES = 4_000_000
/** Room for about 20 pages of text and an answer, in a cache of 1 to 3 GB for the usual local models. */
const OLLAMA_CONTEXT = 16_384
/** Left to itself, llama-server makes this many slots, which share one context. `/props` does not tell them apart. */
const SHARED_SLOTS = 4

export const serverRoot = ({ baseUrl }: Endpoint): string => baseUrl.replace(/\/v1$/, "")

/** The statuses that stand for no response. */
const [UNREACHABLE, TIMED_OUT] = [0, 408]

interface ProbeResponse {
  readonly status: number
  readonly body: string
}

const probeUrl = (endpoint: Endpoint, url: string, json?: object): Effect.Effect<ProbeResponse> =>
  Effect.tryPromise(async (signal) => {
    const post = json && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(json) }
    const response = await fetchFrom(endpoint, url, { ...post, signal })
    return { status: response.status, body: await readUpTo(response, MAX_BYTES) }
  }).pipe(
    Effect.orElseSucceed(() => ({ status: UNREACHABLE, body: "" })),
    Effect.timeoutOrElse({ duration: PROBE_TIMEOUT, orElse: () => Effect.succeed({ status: TIMED_OUT, body: "" }) }),
  )

const reader = <A>(schema: Schema.Codec<A, unknown>): ((answer: ProbeResponse) => A | undefined) => {
  const decode = Schema.decodeUnknownOption(Schema.fromJsonString(schema))
  return ({ status, body }) => (status === 200 ? Option.getOrUndefined(decode(body)) : undefined)
}

const { Array: List, Boolean: Flag, Finite, optional, String: Text, Struct } = Schema
const Fields = Schema.Record(Text, Schema.Unknown)
const readVersion = reader(Struct({ version: Text }))
const readShow = reader(
  Struct({
    capabilities: optional(List(Text)),
    parameters: optional(Text),
    model_info: optional(Schema.NullOr(Fields)),
  }),
)
const readInstalled = reader(Struct({ models: List(Struct({ name: Text, context_length: optional(Finite) })) }))
const readModels = reader(Struct({ data: List(Fields) }))
const readProps = reader(
  Struct({
    default_generation_settings: Struct({ n_ctx: Finite }),
    total_slots: optional(Finite),
    modalities: optional(Struct({ vision: Flag })),
  }),
)

const positive = (...values: ReadonlyArray<unknown>): number | undefined =>
  values.find((value): value is number => Number.isSafeInteger(value) && Number(value) > 0)

const isTransient = ({ status }: ProbeResponse): boolean =>
  [UNREACHABLE, TIMED_OUT, 429].includes(status) || status >= 500

const probeOllama = Effect.fnUntraced(function* (
  endpoint: Endpoint,
  model: string,
): Effect.fn.Return<ServerReport, Failure> {
  const root = serverRoot(endpoint)
  const [show, running] = yield* Effect.all(
    [probeUrl(endpoint, `${root}/api/show`, { model }), probeUrl(endpoint, `${root}/api/ps`)],
    { concurrency: "unbounded" },
  )
  if (isTransient(show)) {
    const detail = `Ollama at ${root} ${show.body === "" ? "does not answer" : `fails with ${show.body}`}`
    const remedy = "Start it with `ollama serve`, or give its address in OLLAMA_HOST or the provider's baseUrl"
    return yield* Effect.fail<Failure>({ reason: { _tag: "Unavailable" }, detail, remedy })
  }
  const installed = show.status === 404 ? readInstalled(yield* probeUrl(endpoint, `${root}/api/tags`)) : undefined
  if (installed !== undefined) {
    const detail = `Ollama has no such model; it has ${installed.models.map(({ name }) => name).join(", ") || "none"}`
    const remedy = "Name one that it has, or get this one with `ollama pull`"
    return yield* Effect.fail<Failure>({ reason: { _tag: "InvalidRequest" }, detail, remedy })
  }
  const { capabilities, parameters = "", model_info: info } = readShow(show) ?? {}
  const inModelfile = positive(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]))
  // Asking for less than it is loaded with would make Ollama load it again.
  const loaded = readInstalled(running)?.models.find(({ name }) => [model, `${model}:latest`].includes(name))
  return {
    kind: "ollama",
    vision: capabilities?.includes("vision"),
    maxContext: positive(info?.[`${String(info["general.architecture"])}.context_length`]),
    defaultContext: inModelfile ?? Math.max(OLLAMA_CONTEXT, loaded?.context_length ?? 0),
  }
})

/** Gives nothing for a server that cannot be reached. */
export const probe = Effect.fnUntraced(function* (
  endpoint: Endpoint,
  model: string,
): Effect.fn.Return<ServerReport | undefined, Failure> {
  if (endpoint.api === "ollama") return yield* probeOllama(endpoint, model)
  const root = serverRoot(endpoint)
  const base = endpoint.api === "anthropic-messages" ? `${root}/v1` : endpoint.baseUrl
  const answers = yield* Effect.all(
    [
      probeUrl(endpoint, `${root}/props`),
      probeUrl(endpoint, `${root}/api/version`),
      probeUrl(endpoint, `${base}/models`),
    ],
    { concurrency: "unbounded" },
  )
  const [props, version, models] = answers
  if (answers.every(({ status }) => status === UNREACHABLE)) return undefined
  if (props.status === 503 && /loading model/i.test(props.body)) return yield* Effect.fail(LOADING)

  const llama = readProps(props)
  if (llama !== undefined) {
    return {
      kind: "llama.cpp",
      vision: llama.modalities?.vision,
      maxContext: positive(llama.default_generation_settings.n_ctx),
      slots: llama.total_slots === SHARED_SLOTS ? 1 : positive(llama.total_slots),
    }
  }
  // Other programs have an `/api/version` too, but no `/api/show`.
  const ollama = readVersion(version) && (yield* probeOllama(endpoint, model))
  if (ollama && (ollama.vision ?? ollama.maxContext) !== undefined) return ollama

  const entry = readModels(models)?.data.find(({ id }) => id === model) ?? {}
  const maxContext = positive(
    entry["max_model_len"],
    entry["context_length"],
    entry["context_window"],
    entry["max_context_length"],
  )
  return { kind: "other", maxContext, isInconclusive: answers.some(isTransient) }
})
