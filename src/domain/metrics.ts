/** The counters that calls update. */
import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"

const counter = <Attributes extends Record<string, string>>(
  name: string,
  description: string,
): ((amount: number, attributes: Attributes) => Effect.Effect<void>) => {
  const metric = Metric.counter(`effect_pdf_${name}_total`, { description, incremental: true })
  return (amount, attributes) => Metric.update(Metric.withAttributes(metric, attributes), amount)
}

export const countPages = counter<{ state: "extracted" | "sent" | "pictured" | "unread" }>(
  "pages",
  "Pages extracted, and pages that answers were and were not based on",
)

export const countTokens = counter<{ "gen_ai.provider.name": string; "gen_ai.token.type": "input" | "output" }>(
  "tokens",
  "Tokens billed, for failed requests too",
)

export const countFailures = counter<{ "gen_ai.provider.name": string; "error.type": string }>(
  "failed_attempts",
  "Attempts that failed",
)

export const countRetries = counter<{ "gen_ai.provider.name": string }>("retries", "Requests sent again to one model")
