/** Asks an MCP client which folders it has open. */
import * as McpSchema from "effect/ai/McpSchema"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { fileUrlReadings } from "../../sources/spellings.ts"

const WAIT_FOR_ROOTS = "5 seconds"

const decodeRoots = Schema.decodeUnknownOption(
  Schema.Struct({ roots: Schema.Array(Schema.Struct({ uri: Schema.String })) }),
)

const foldersIn = (answer: unknown): ReadonlyArray<string> =>
  Option.toArray(decodeRoots(answer)).flatMap(({ roots }) => roots.flatMap(({ uri }) => fileUrlReadings(uri)[0] ?? []))

/**
 * The client is asked on each call, so a folder that the user closes is refused from then on. Protocols without a session
 * have no requests to the client: there the call returns `InputRequired`, and the client repeats it with the answer.
 */
export const clientRoots: Effect.Effect<
  ReadonlyArray<string> | McpSchema.InputRequired,
  never,
  McpSchema.McpRequestContext
> = Effect.gen(function* () {
  const { clientCapabilities, inputResponses } = yield* McpSchema.McpRequestContext
  if (clientCapabilities.roots === undefined) return []
  if (inputResponses !== undefined) return foldersIn(inputResponses["roots"])
  const session = yield* Effect.serviceOption(McpSchema.McpServerClient)
  if (Option.isNone(session)) return new McpSchema.InputRequired({ inputRequests: { roots: { method: "roots/list" } } })
  return yield* Effect.flatMap(session.value.getClient, (client) => client.listRoots()).pipe(
    Effect.scoped,
    Effect.timeout(WAIT_FOR_ROOTS),
    Effect.match({ onSuccess: foldersIn, onFailure: () => [] }),
  )
})
