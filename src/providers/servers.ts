/** Remembers what each server of the user's own can do, and fits candidates and the number of requests to it. */
import * as Cache from "effect/Cache"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schedule from "effect/Schedule"
import * as Semaphore from "effect/Semaphore"
import { type Candidate, type Endpoint, nameOf, serverOf } from "../domain/model.ts"
import { withContext } from "../domain/outputLimit.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import { oneLine } from "../internal/text.ts"
import { LOADING, probe, type ServerReport, serverRoot } from "./probe.ts"
import { scrub } from "./secrets.ts"

/** A setting wins, unless the server says that it cannot be true. */
const refined = (candidate: Candidate, endpoint: Endpoint, found: ServerReport): Candidate => {
  const { kind, slots, maxContext = Infinity } = found
  const { configured = {} } = candidate
  const context = Math.min(configured.contextWindow ?? found.defaultContext ?? Infinity, maxContext)
  const contextWindow = Number.isFinite(context) ? context : undefined
  const server = { kind, slots, contextWindow }
  const sized = contextWindow === undefined ? candidate : withContext(candidate, contextWindow)
  if (kind === "other") return { ...sized, endpoint: { ...endpoint, server } }

  // Through their other APIs, both drop a PDF, ignore a schema, or call a cut answer complete.
  const api = kind === "ollama" ? "ollama" : "openai-completions"
  const baseUrl = kind === "ollama" ? serverRoot(endpoint) : `${serverRoot(endpoint)}/v1`
  return {
    ...sized,
    endpoint: { ...endpoint, api, baseUrl, server, vendorHeaders: false },
    vision: configured.vision !== false && (found.vision ?? candidate.vision),
    native: undefined,
    nativeOnRequest: undefined,
    citesPdfs: false,
  }
}

/** `maxWait` is how long a server may take to load its model. */
export const makeServers = Effect.fnUntraced(function* (maxWait: Duration.Duration) {
  const findings = yield* Cache.makeWith(
    ({ endpoint, model }: { readonly endpoint: Endpoint; readonly model: string }) =>
      Effect.retry(probe(endpoint, model), {
        while: (failure) => failure === LOADING,
        schedule: Schedule.upTo(Schedule.spaced("1 second"), { duration: maxWait }),
      }),
    {
      capacity: 1000,
      // Entries expire because a server may be restarted with another model.
      timeToLive: (exit) =>
        Exit.isFailure(exit) || !exit.value ? 0 : exit.value.isInconclusive ? "1 minute" : "1 hour",
    },
  )
  const slots = new Map<string, Semaphore.Semaphore>()

  return {
    /** A candidate comes back as it is if its server is a vendor's, has been asked already, or cannot be reached. */
    refine: (candidate: Candidate): Effect.Effect<Candidate, ProviderError> => {
      const { endpoint, model } = candidate
      if (typeof endpoint !== "object" || endpoint.server !== "unknown") return Effect.succeed(candidate)
      return Effect.mapBoth(Cache.get(findings, { endpoint, model }), {
        onSuccess: (found) => (found ? refined(candidate, endpoint, found) : candidate),
        onFailure: ({ reason, detail, remedy }) =>
          new ProviderError({
            model: nameOf(candidate),
            reason,
            detail: oneLine(scrub(endpoint, oneLine(detail, 4000)), 1000),
            remedy,
          }),
      })
    },
    /** Runs a request once the candidate's server has room for it. */
    withSlot: <A, E>(candidate: Candidate, request: Effect.Effect<A, E>): Effect.Effect<A, E> => {
      const permits = serverOf(candidate)?.slots
      if (permits === undefined || typeof candidate.endpoint !== "object") return request
      const key = `${permits} ${candidate.endpoint.baseUrl}`
      const semaphore = slots.get(key) ?? Semaphore.makeUnsafe(permits)
      slots.set(key, semaphore)
      return semaphore.withPermit(request)
    },
  }
})
