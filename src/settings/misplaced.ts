/**
 * Finds keys of ours that are misspelt or in the wrong place. Outside `pdf`, unknown keys are ignored so that an OpenClaw
 * config loads. But an ignored `pdfModel` or `workspaceOnly` would send or expose files with no warning.
 */
import * as Predicate from "effect/Predicate"
import type { AST } from "effect/SchemaAST"
import { defaultsFields, pdfFields, SettingsSchema } from "./schema.ts"

const bare = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, "")

/** A key itself, and with each one letter left out. */
const shortenings = (key: string): Array<string> =>
  key.length < 3 ? [key] : [key, ...Array.from(key, (_, at) => key.slice(0, at) + key.slice(at + 1))]

/** Whether two keys differ only in case and punctuation, and by one letter that is added, changed or moved. */
const isTypoOf = (key: string, name: string): boolean =>
  key.length < 2 * name.length && shortenings(bare(key)).some((form) => shortenings(bare(name)).includes(form))

const placesOf = (section: string, fields: object): Array<[string, string]> =>
  Object.keys(fields).map((key) => [bare(key), `${section}.${key}`])

/** Where each of our keys belongs. */
const PLACES = new Map([
  ...placesOf("pdf", pdfFields),
  ...placesOf("agents.defaults", defaultsFields),
  ["pdf", "pdf"],
  ["pdfmodels", "agents.defaults.pdfModel"],
  ["defaults", "agents.defaults"],
  ["providers", "models.providers"],
  ["fs", "tools.fs"],
  ["ssrfpolicy", "tools.web.fetch.ssrfPolicy"],
])

/** The keys that mean nothing to OpenClaw elsewhere, so they are sought in its sections too. */
const UNIQUE = /^(pdf(models?|max.*)|sandboxroot|workspaceonly|inbounddir)$/
/** Sections whose keys are named by others, and OpenClaw's own uses of `workspaceOnly`. */
const FOREIGN = /(^|\.)(env|plugins|skills|mcp|params|applyPatch)\.|^agents\.(list|entries)\..*\.workspaceOnly$/

const variantsOf = (ast: AST): ReadonlyArray<AST> => (ast._tag === "Union" ? ast.types.flatMap(variantsOf) : [ast])

/** `schemas` is empty within a section that is not ours. */
const faultsIn = (value: unknown, schemas: ReadonlyArray<AST>, prefix: string): Array<string> => {
  if (!Array.isArray(value) && !isPlainObject(value)) return []
  const variants = schemas.flatMap(variantsOf)
  const structs = variants.filter((ast) => ast._tag === "Objects")
  const fields = structs.flatMap(({ propertySignatures }) => propertySignatures)
  const anyKey = [
    ...structs.flatMap(({ indexSignatures }) => indexSignatures.map(({ type }) => type)),
    ...variants.flatMap((ast) => (ast._tag === "Arrays" ? ast.rest : [])),
  ]

  const meantBy = (key: string, inner: unknown): string | undefined => {
    const sibling = fields.find(({ name }) => isTypoOf(key, String(name)))
    if (sibling !== undefined) return prefix + String(sibling.name)
    const isPath = fields.some(({ name }) => key.toLowerCase().startsWith(`${String(name).toLowerCase()}.`))
    if (isPath) return "written as nested objects, not as one key with dots"
    if (prefix === "models." && Predicate.hasProperty(inner, "baseUrl")) return `models.providers.${key}`
    if (fields.length === 0 && (!UNIQUE.test(bare(key)) || FOREIGN.test(prefix + key))) return undefined
    if (!prefix.startsWith("pdf.")) return PLACES.get(bare(key))
    // In our own section, `maxPages` can only mean `pdfMaxPages`.
    return PLACES.get(bare(key)) ?? PLACES.get(`pdf${bare(key)}`) ?? "left out, as there is no such setting"
  }

  return Object.entries(value).flatMap(([key, inner]) => {
    const known = [...anyKey, ...fields.filter(({ name }) => name === key).map(({ type }) => type)]
    const meant = known.length > 0 || inner === undefined ? undefined : meantBy(key, inner)
    return meant === undefined ? faultsIn(inner, known, `${prefix}${key}.`) : [`${prefix}${key} should be ${meant}`]
  })
}

/** A host's config object may hold instances, such as clients, that refer to themselves. */
const isPlainObject = (value: unknown): value is object =>
  Predicate.isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null)

export const misplacedKeys = (input: unknown): ReadonlyArray<string> => faultsIn(input, [SettingsSchema.ast], "")
