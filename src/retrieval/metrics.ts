/** A financial metric is seldom printed, but the line items from which it is worked out are. */
import { keyOf } from "./terms.ts"
import { synonymsIn } from "./thesaurus.ts"

/** On each line, the names of a metric, and then its line items. */
const TABLE = `
cagr, compound annual growth: revenue
gross margin: gross profit, revenue, cost of sales
operating margin, ebit margin: operating income, revenue
net margin, profit margin: net income, revenue
ebit: operating income
ebitda: operating income, depreciation
effective tax: income tax expense, before income taxes
roa, return on assets, return on average assets: net income, total assets
roe, return on equity, return on average equity: net income, total equity
roce, return on capital employed: operating income, total assets, total current liabilities
roic, return on invested capital: operating income, income tax expense, long-term debt, total equity
current ratio, working capital: total current assets, total current liabilities
quick ratio, acid test, cash ratio: cash equivalents, receivables, total current liabilities
debt to equity, leverage, gearing, capitalization ratio: long-term debt, total equity
net debt: long-term debt, cash equivalents
interest coverage, times interest earned: operating income, interest expense
free cash flow, fcf: operating activities, capital expenditure
payout ratio, retention ratio: dividend, net income
asset turnover, capital intensity: revenue, total assets, property and equipment
inventory turnover, days inventory, dio: cost of sales, inventory
receivables turnover, days sales outstanding, dso: revenue, accounts receivable
payables turnover, days payable, dpo: cost of sales, accounts payable
cash conversion cycle: inventory, accounts receivable, accounts payable, cost of sales
`

const METRICS = TABLE.trim()
  .split("\n")
  .map((line) => line.split(": ").map((list) => list.split(", ")))
  .map(([names = [], items = []]) => ({ keys: names.map(keyOf), items }))

/** For each line item of the metrics that `text` names, the labels that its row may have. */
export const lineItemsIn = (text: string): Array<Array<string>> => {
  const said = keyOf(text)
  const items = METRICS.flatMap(({ keys, items }) => (keys.some((key) => said.includes(key)) ? items : []))
  return [...new Set(items)].map(
    (item) => synonymsIn(item).find((group) => group.map(keyOf).includes(keyOf(item))) ?? [item],
  )
}
