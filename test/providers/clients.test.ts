import { describe, expect, it } from "@effect/vitest"
import { GoogleGenAI } from "@google/genai"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { inspect } from "node:util"
import { AzureOpenAI } from "openai"
import { Models, Provider, SdkClients, SessionKeys, SessionModel } from "../../src/index.ts"
import { loopback, modelServer, refusing, streaming, wire } from "../support/servers.ts"
import { configured } from "../support/stages.ts"
import { APIS, error, KEY, REQUEST } from "./support.ts"

const layer = ({ clients = {}, providers = {}, env = {} }) =>
  Layer.merge(Models.layer, Provider.layer).pipe(
    Layer.provide([Models.layerClients(clients), configured({ models: { providers } }, env)]),
  )
const plan = (model?) => Models.Models.use((models) => models.plan(model))
const ask = Effect.fnUntraced(function* (model?) {
  const [candidate] = (yield* plan(model)).chain
  return yield* Provider.Provider.use((provider) => provider.ask(candidate, REQUEST))
})

describe("an agent's keys", () => {
  it.effect("come first, and reach no other agent's call", () =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const openai = { baseUrl: server.url, apiKey: "shared", headers: { Authorization: "Bearer shared" } }
      const agents = [{ openai: "first" }, { OpenAI: Redacted.make("second") }, { anthropic: "third" }, { openai: " " }]
      yield* Effect.forEach(agents, (keys, index) => Effect.provideService(ask(`openai/${index}`), SessionKeys, keys), {
        concurrency: "unbounded",
      }).pipe(Effect.provide(layer({ providers: { openai } })))
      const sent = server.requests.map(({ body, headers }) => `${body.model} ${headers.authorization}`)
      expect(sent.sort()).toEqual(["0 Bearer first", "1 Bearer second", "2 Bearer shared", "3 Bearer shared"])
    }),
  )

  it.effect("make a provider usable for that agent alone", () =>
    Effect.gen(function* () {
      const { chain } = yield* Effect.provideService(plan(), SessionKeys, { google: "${NOT_A_VARIABLE}" })
      expect(chain.map(({ provider }) => provider)).toEqual(["google"])
      expect((yield* plan()).chain).toEqual([])
    }).pipe(Effect.provide(layer({ providers: { google: { apiKey: "${UNSET}" } } }))),
  )

  it.effect("go without the operator's account headers, as does another vendor's key", () =>
    Effect.gen(function* () {
      const gets = (model) => Effect.map(plan(model), ({ chain }) => chain[0].endpoint.vendorHeaders)
      const agents = Effect.provideService(gets("openai/m"), SessionKeys, { openai: "own" })
      expect(yield* Effect.all([gets("openai/m"), agents, gets("openrouter/m")])).toEqual([true, false, false])
    }).pipe(Effect.provide(layer({ env: { OPENAI_API_KEY: "o", OPENROUTER_API_KEY: "r" } }))),
  )
})

describe("a host's client", () => {
  const azureAt = ({ url }, options) =>
    new AzureOpenAI({ baseURL: `${url}/openai`, apiVersion: "2026-01-01", ...options })

  it.effect.each([
    { options: { apiKey: KEY }, header: "api-key", value: KEY },
    { options: { azureADTokenProvider: async () => "a-token" }, header: "authorization", value: "Bearer a-token" },
  ])("reaches an Azure deployment with its own $header", ({ options, header, value }) =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const reply = yield* Effect.provide(ask("azure/eyes"), layer({ clients: { azure: azureAt(server, options) } }))
      const [{ url, headers, body }] = server.requests
      expect([reply.text, headers[header], body.max_completion_tokens]).toEqual(["Yes.", value, 4096])
      expect(url).toBe("/openai/deployments/eyes/chat/completions?api-version=2026-01-01")
    }),
  )

  it.effect("speaks Responses where the settings say so", () =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const clients = { azure: azureAt(server, { apiKey: KEY }) }
      yield* Effect.provide(ask("azure/eyes"), layer({ clients, providers: { azure: { api: "openai-responses" } } }))
      expect(server.requests[0].url).toBe("/openai/responses?api-version=2026-01-01")
    }),
  )

  it.effect("reaches Vertex through its own fetch", () =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const urls = []
      const httpOptions = { baseUrl: server.url, fetch: (url, init) => urls.push(url) && fetch(url, init) }
      const vertex = new GoogleGenAI({ enterprise: true, apiKey: KEY, httpOptions })
      expect((yield* Effect.provide(ask("vertex/gemini"), layer({ clients: { vertex } }))).text).toBe("Yes.")
      expect(urls).toEqual([expect.stringContaining("/publishers/google/models/gemini:streamGenerateContent")])
    }),
  )

  it.effect("keeps its own fetch, and its other requests are left alone", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { url }) =>
        (url.includes("/files") ? refusing(200, { data: [] }) : streaming(wire.chat("Yes.")))(response),
      )
      const urls = []
      const azure = azureAt(server, { apiKey: KEY, fetch: (url, init) => urls.push(url) && fetch(url, init) })
      yield* Effect.provide(Effect.replicateEffect(ask("azure/eyes"), 2), layer({ clients: { azure } }))
      expect((yield* Effect.promise(() => azure.files.list())).data).toEqual([])
      expect(urls).toHaveLength(3)
    }),
  )

  it.effect("that cannot get its token has bad credentials", () =>
    Effect.gen(function* () {
      const azure = azureAt(yield* modelServer("Yes."), { azureADTokenProvider: () => Promise.reject(new Error("No")) })
      const { reason } = yield* Effect.flip(Effect.provide(ask("azure/eyes"), layer({ clients: { azure } })))
      expect(reason._tag).toBe("BadCredentials")
    }),
  )

  it.effect("keeps its secrets out of an error and a plan", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { headers }) =>
        refusing(403, error({ message: `${headers.authorization} of ${headers["x-team"]}` }))(response),
      )
      const azureADTokenProvider = async () => "eyJ0eXAi.T0k3n".repeat(4)
      const azure = azureAt(server, { azureADTokenProvider, defaultHeaders: { "x-team": "lighthouse-keepers" } })
      const run = Effect.provide(layer({ clients: { azure } }))
      expect((yield* Effect.flip(run(ask("azure/eyes")))).detail).toBe("HTTP 403: Bearer <redacted> of <redacted>")
      expect(inspect(yield* run(plan("azure/eyes")), { depth: 20 })).not.toContain("lighthouse")
    }),
  )

  it.effect("serves the agent's model natively under any id, and may be given for one call", () =>
    Effect.gen(function* () {
      const clients = { bedrock: APIS.anthropic.client((yield* modelServer("Yes.")).url) }
      const agents = Effect.provideService(plan(), SessionModel, "bedrock/claude")
      const { chain } = yield* Effect.provideService(agents, SdkClients, clients)
      expect(chain).toMatchObject([{ provider: "bedrock", vision: true, native: { pagesPerRequest: 600 } }])
      expect((yield* agents).chain).toEqual([])
    }).pipe(Effect.provide(layer({}))),
  )

  it.effect("of no known shape is passed over", () =>
    Effect.map(Effect.provide(plan("odd/m"), layer({ clients: { odd: {} } })), ({ passedOver }) =>
      expect(passedOver).toMatchObject([{ why: expect.stringContaining("its client is not one of"), broken: true }]),
    ),
  )
})
