/** The name under which an OCR service's text is cached. */

/** Keyed by function, so that a wrapper which copies the built-in service does not pass for it. */
export const builtInNames = new WeakMap<object, string>()

export const cacheNameOf = ({
  recognise,
  name,
}: {
  readonly recognise: object
  readonly name?: string | undefined
}): string => builtInNames.get(recognise) ?? `own OCR ${name ?? crypto.randomUUID()}`
