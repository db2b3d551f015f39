/** The order in which models are chosen. */
import { isReadonlyArrayNonEmpty, type NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { type Candidate, nameOf } from "../../domain/model.ts"
import { oneLine } from "../../internal/text.ts"
import { candidateFor, isOwnModel, splitName } from "../../providers/candidates.ts"
import { KNOWN_PROVIDERS, PASSAGES_MODEL } from "../../providers/catalogue.ts"
import type { Access, Obstacle } from "../../providers/endpoints.ts"
import type { Settings } from "../../settings/Settings.ts"

/** Where a model was named. */
export type ModelSource =
  | "argument"
  | "pdfModel"
  | "imageModel"
  | "agent"
  | "layer"
  | "credentials"
  | "agent, text-only"

export interface PassedOver extends Obstacle {
  readonly model: string
  readonly source: ModelSource
}

export interface ModelPlan {
  /** In the order they are tried. Empty when no model can be called. */
  readonly chain: ReadonlyArray<Candidate>
  readonly source: ModelSource | undefined
  readonly passedOver: ReadonlyArray<PassedOver>
}

export class NoUsableModel extends Schema.TaggedError<NoUsableModel>()("NoUsableModel", {
  passedOver: Schema.Array(Schema.Struct({ model: Schema.String, why: Schema.String })),
}) {
  override get message(): string {
    const reasons = this.passedOver.map(({ model, why }) => `${model}: ${why}`).join("; ")
    return `No PDF model configured that can be called (${oneLine(reasons)}). Supply what is missing, name another model, or use the model "${PASSAGES_MODEL}", which needs no key.`
  }
}

export const requireChain = ({
  chain,
  passedOver,
}: ModelPlan): Effect.Effect<NonEmptyReadonlyArray<Candidate>, NoUsableModel> =>
  isReadonlyArrayNonEmpty(chain) ? Effect.succeed(chain) : Effect.fail(new NoUsableModel({ passedOver }))

export interface Named {
  /** The call's `model` argument. */
  readonly model?: string | undefined
  readonly sessionModel?: string | undefined
}

const namesBySource = (
  settings: Settings["Service"],
  { clients, added }: Access,
  { model, sessionModel }: Named,
): ReadonlyArray<readonly [ModelSource, ReadonlyArray<string>]> => {
  const { pdfModel, imageModel, defaultModel, providers, aliases } = settings
  const agentModels = sessionModel ? [sessionModel] : defaultModel

  /** A name with no provider is an alias, or a model of the first provider that the settings name, or of one that lists it. */
  const qualify = (name: string): string => {
    if (name.includes("/")) return name
    const primary = [...pdfModel, ...imageModel, ...agentModels].find((other) => other.includes("/"))
    const [listedBy] = [...providers].find(([, { models }]) => models?.some(({ id }) => id === name)) ?? []
    const provider = primary === undefined ? listedBy : splitName(primary).provider
    return aliases.get(name.toLowerCase()) ?? (provider === undefined ? name : `${provider}/${name}`)
  }
  if (model !== undefined) return [["argument", [qualify(model)]]]

  const agents = agentModels.map(qualify)
  const isNative = (id: string): boolean => KNOWN_PROVIDERS.get(id)?.native !== undefined
  const visionModelsOf = (id: string): Array<string> =>
    (providers.get(id)?.models ?? [])
      .filter(({ input }) => input?.includes("image"))
      .map((entry) => `${id}/${entry.id}`)

  const isListed = (name: string): boolean =>
    providers.get(splitName(name).provider)?.models?.some(({ id }) => id === splitName(name).model) ?? false

  const agentsThatSee = agents.flatMap((name) => {
    const { provider } = splitName(name)
    const seeing = visionModelsOf(provider)
    // A host that makes a client for its agent's model means it to be used, before any vendor found by a key.
    const hasClient = clients.has(provider) && !isListed(name)
    return isNative(provider) || hasClient || added.has(nameOf(splitName(name))) || seeing.includes(name)
      ? [name]
      : seeing.slice(0, 1)
  })
  const found = [...new Set([...KNOWN_PROVIDERS.keys(), ...providers.keys()])].flatMap((id) => {
    const known = KNOWN_PROVIDERS.get(id)
    if (known === undefined) return visionModelsOf(id).slice(0, 1)
    const agentsOwn = agents.find((name) => splitName(name).provider === id && !isListed(name))
    return visionModelsOf(id)[0] ?? agentsOwn ?? `${id}/${known.defaultModel}`
  })
  return [
    ["pdfModel", pdfModel.map(qualify)],
    ["imageModel", imageModel.map(qualify)],
    ["agent", agentsThatSee],
    ["layer", [...added.values()].filter(({ extractive }) => !extractive).map(nameOf)],
    ["credentials", found],
    ["agent, text-only", agents],
  ]
}

/** The first source with a model that can be called gives the whole chain. */
export const planModels = (settings: Settings["Service"], access: Access, named: Named): ModelPlan => {
  const chain: Array<Candidate> = []
  const passedOver: Array<PassedOver> = []
  const seen = new Set<string>()
  let chosen: ModelSource | undefined

  const sources = new Map(namesBySource(settings, access, named))
  const namesFrom = (...wanted: ReadonlyArray<ModelSource>): ReadonlyArray<string> =>
    wanted.flatMap((source) => sources.get(source) ?? [])
  const defaultModels = settings.defaultModel.map((name) => settings.aliases.get(name.toLowerCase()) ?? name)
  const given = [...namesFrom("pdfModel", "imageModel", "agent, text-only"), ...defaultModels]
  const own = given.find((name) => isOwnModel(name, settings, access))

  /** Files that are meant for a private model must not go to a provider that only happens to have a key. */
  const objectionTo = (model: string): string | undefined => {
    if (given.includes(model)) return undefined
    if (own !== undefined) return `no setting names it, and ${own} may be on a server of your own`
    const mistyped = passedOver.find(
      ({ broken, source }) => broken && (source === "pdfModel" || source === "imageModel"),
    )
    return mistyped && `no setting names it, and ${mistyped.model} must be corrected`
  }

  for (const [source, names] of sources) {
    for (const model of names) {
      const key = nameOf(splitName(model))
      if (seen.has(key)) continue
      seen.add(key)
      const pass = (why: string): number => passedOver.push({ model, source, why, broken: false })
      const candidate = candidateFor(model, settings, access, namesFrom("imageModel").includes(model))
      const objection = source === "credentials" ? objectionTo(model) : undefined
      if (Result.isFailure(candidate)) passedOver.push({ model, source, ...candidate.failure })
      else if (chosen !== undefined && chosen !== source) pass(`the chain from ${chosen} comes first`)
      else if (objection !== undefined) pass(objection)
      else {
        chosen = source
        chain.push(candidate.success)
      }
    }
  }
  return { chain, source: chosen, passedOver }
}
