/**
 * A model with no structured output may put its reply in a code fence, under a line that only announces it. Other prose
 * is not taken off, since a refusal can quote the very JSON that it declines to give.
 */
const FENCED = /^(?:here(?: it is|(?: is|'s) the (?:json|answer|result)):\s*)?```\w*\s*(.*)```$/is

export const withoutFence = (text: string): string => text.trim().replace(FENCED, "$1").trim()
