/** The `models` command. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { nameOf } from "../../domain/model.ts"
import { describeRoute } from "../../domain/Progress.ts"
import * as PdfTool from "../../PdfTool.ts"
import { firstRoute } from "../../pipeline/routes.ts"
import { PASSAGES_MODEL } from "../../providers/catalogue.ts"
import type { ModelPlan } from "../../stages/Models.ts"
import { askFlags, config, json } from "./flags.ts"
import { print, printJson } from "./output.ts"

/** A model that was named but cannot be called is an error to report, not a reason to quote passages. */
export const nothingConfigured = ({ chain, passedOver }: ModelPlan): boolean =>
  chain.length === 0 && passedOver.every(({ source }) => source === "credentials")

/** The plan without its endpoints, which hold secrets. */
const summarisePlan = ({ chain, source, passedOver }: ModelPlan): object => ({
  chain: chain.map((candidate) => ({
    model: nameOf(candidate),
    native: candidate.native !== undefined,
    vision: candidate.vision,
  })),
  source: source ?? null,
  passedOver,
})

const planText = (plan: ModelPlan): string => {
  const { chain, source, passedOver } = plan
  const ifNone = nothingConfigured(plan) ? `ask will use ${PASSAGES_MODEL}.` : "ask will fail."
  return [
    chain.length === 0 ? `No model can be called. ${ifNone}` : `Chain (from ${source}):`,
    ...chain.map((model, index) => `  ${index + 1}. ${nameOf(model)}: ${describeRoute(firstRoute(model, "auto"))}`),
    ...(passedOver.length === 0 ? [] : ["Passed over:"]),
    ...passedOver.map((entry) => `  ${entry.model} (from ${entry.source}): ${entry.why}`),
  ].join("\n")
}

export const models = Command.make(
  "models",
  { model: askFlags.model, config, json },
  Effect.fnUntraced(function* ({ json, model }) {
    const plan = yield* PdfTool.models(model || undefined)
    yield* json ? printJson(summarisePlan(plan)) : print(planText(plan))
  }),
).pipe(
  Command.withDescription("Show the models that ask would try, and why others were passed over"),
  Command.provide(({ config }) => PdfTool.layerWith(config ?? {})),
)
