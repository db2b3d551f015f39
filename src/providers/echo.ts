/** An error may quote the request. Without this, a bank statement's "credit balance" would be read as spent quota. */
import { messageParts, type Request } from "../domain/model.ts"

/** What interrupts a quotation: quote marks, escapes, a cut, or the colon that leads into it. */
const BREAKS = /(\\+(?:u[\da-f]{4}|.)|["'`…]|\.{3}|: )/i

/** The server's own words. One word alone is kept, since a document may well name an error's code. */
export const withoutEcho = (body: string, request: Request): string => {
  const parts = messageParts(request)
  const sent = parts.map((part) => (part.type === "text" ? part.text : "")).join("\n")
  const files = [...parts.filter((part) => part.type === "pdf"), ...request.pages]
  return [...new Set(files.map(({ name }) => name.replace(/\.pdf$/i, "")))]
    .reduce((rest, name) => rest.replaceAll(`${name}.pdf`, ".pdf").replaceAll(`${name}.PDF`, ".pdf"), body)
    .split(BREAKS)
    .filter((stretch) => !(/\S \S/.test(stretch) && sent.includes(stretch.trim())))
    .join("")
}
