/** A company's report treats some subjects under standard headings, which share few words with a question about them. */
import { synonymsIn } from "./thesaurus.ts"

const TOPICS: ReadonlyArray<{ readonly asked: RegExp; readonly heading: RegExp }> = [
  {
    asked:
      /\b(?:industry|sector|products|customers|business model|founded|makes? (?:\w+ )?money|does [\w ]{1,30} (?:do|sell))\b/i,
    heading: /^(?:item 1\W+)?(?:(?:our )?business(?: overview)?|about us|who we are)\.?$/i,
  },
  {
    asked: /\b(?:lawsuit|courts?)\b/i,
    heading: /\blegal proceedings\.?$/i,
  },
  {
    asked: /\b(?:dividends?|ticker|(?:share|stock)?holders|buybacks?)\b/i,
    heading: /\bmarket for .*common (?:equity|stock)/i,
  },
]

export const headingsAskedBy = (prompt: string): Array<RegExp> => {
  const said = [prompt, ...synonymsIn(prompt).flat()].join(", ")
  return TOPICS.flatMap(({ asked, heading }) => (asked.test(said) ? heading : []))
}
