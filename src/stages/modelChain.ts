/** The order in which models are chosen, as a plain function. */
import * as Result from "effect/Result"
import { candidateFor, type Environment, splitName } from "../providers/candidates.ts"
import { KNOWN_PROVIDERS } from "../providers/catalogue.ts"
import { type Candidate, nameOf } from "../providers/model.ts"
import type { Settings } from "../Settings.ts"

/** Where a model was named. */
export type ModelSource = "argument" | "pdfModel" | "imageModel" | "agent" | "credentials" | "agent, text-only"

export interface PassedOver {
  readonly model: string
  readonly source: ModelSource
  readonly why: string
}

export interface ModelPlan {
  /** In the order they are tried. Empty when no model can be called. */
  readonly chain: ReadonlyArray<Candidate>
  readonly source: ModelSource | undefined
  readonly passedOver: ReadonlyArray<PassedOver>
}

export interface Named {
  /** The call's `model` argument. */
  readonly model?: string | undefined
  readonly sessionModel?: string | undefined
}

const namesBySource = (
  settings: Settings["Service"],
  { model, sessionModel }: Named,
): ReadonlyArray<readonly [ModelSource, ReadonlyArray<string>]> => {
  const { pdfModel, imageModel, defaultModel, providers, aliases } = settings
  const agentModels = sessionModel ? [sessionModel] : defaultModel

  /** A name with no provider is an alias, or else a model of the first provider that the settings name. */
  const qualify = (name: string): string => {
    if (name.includes("/")) return name
    const primary = [...pdfModel, ...imageModel, ...agentModels].find((other) => other.includes("/"))
    return aliases.get(name.toLowerCase()) ?? (primary === undefined ? name : `${splitName(primary).provider}/${name}`)
  }
  if (model !== undefined) return [["argument", [qualify(model)]]]

  const isNative = (id: string): boolean => KNOWN_PROVIDERS.get(id)?.native !== undefined
  const visionModelsOf = (id: string): Array<string> =>
    (providers.get(id)?.models ?? [])
      .filter(({ input }) => input?.includes("image"))
      .map((entry) => `${id}/${entry.id}`)

  const agentsThatSee = agentModels.map(qualify).flatMap((name) => {
    const { provider } = splitName(name)
    const seeing = visionModelsOf(provider)
    return isNative(provider) || seeing.includes(name) ? [name] : seeing.slice(0, 1)
  })
  const found = [...new Set([...KNOWN_PROVIDERS.keys(), ...providers.keys()])].flatMap((id) => {
    const known = KNOWN_PROVIDERS.get(id)
    return visionModelsOf(id)[0] ?? (known === undefined ? [] : `${id}/${known.defaultModel}`)
  })
  return [
    ["pdfModel", pdfModel.map(qualify)],
    ["imageModel", imageModel.map(qualify)],
    ["agent", agentsThatSee],
    ["credentials", found],
    ["agent, text-only", agentModels.map(qualify)],
  ]
}

/** The first source with a model that can be called gives the whole chain. */
export const planModels = (settings: Settings["Service"], environment: Environment, named: Named): ModelPlan => {
  const chain: Array<Candidate> = []
  const passedOver: Array<PassedOver> = []
  const seen = new Set<string>()
  let chosen: ModelSource | undefined

  for (const [source, names] of namesBySource(settings, named)) {
    for (const model of names) {
      if (seen.has(nameOf(splitName(model)))) continue
      seen.add(nameOf(splitName(model)))
      const candidate = candidateFor(model, settings, environment)
      if (Result.isFailure(candidate)) passedOver.push({ model, source, why: candidate.failure })
      else if ((chosen ??= source) === source) chain.push(candidate.success)
      else passedOver.push({ model, source, why: `the chain from ${chosen} comes first` })
    }
  }
  return { chain, source: chosen, passedOver }
}
