/** Works out which file or URL a reference names. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as path from "node:path"
import type { FileLocation, Location } from "../domain/location.ts"
import { isWithin, resolveFrom } from "../internal/paths.ts"
import { oneLine, redacted } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"
import { confine, currentWorkspace, rootsFor } from "../sources/roots.ts"
import { accentForms, fileUrlReadings, pathReadings, unwrap } from "../sources/spellings.ts"

export class UnsupportedPdfReference extends Schema.TaggedError<UnsupportedPdfReference>()("UnsupportedPdfReference", {
  pdf: Schema.String,
}) {
  override get message(): string {
    return `Unsupported PDF reference: ${this.pdf}. Use a file path, file:// URL, or http(s) URL.`
  }
}

export class InvalidPdfReference extends Schema.TaggedError<InvalidPdfReference>()("InvalidPdfReference", {
  pdf: Schema.String,
  expected: Schema.String,
}) {
  override get message(): string {
    return `Invalid PDF reference: ${this.pdf}. Use ${this.expected}.`
  }
}

export type ReferenceError = UnsupportedPdfReference | InvalidPdfReference

export class Reference extends Context.Service<
  Reference,
  { readonly resolve: (reference: string) => Effect.Effect<Location, ReferenceError> }
>()("effect-pdf/stages/Reference") {}

const MAX_PATH_LENGTH = 4096

const quotable = (reference: string): string => oneLine(redacted(reference), 200)

const invalid = (reference: string, expected: string): Effect.Effect<never, InvalidPdfReference> =>
  Effect.fail(new InvalidPdfReference({ pdf: quotable(reference), expected }))

/** One letter before a colon is a Windows drive. */
const schemeOf = (reference: string): string | undefined => /^([a-z][a-z\d+.-]+):/i.exec(reference)?.[1]?.toLowerCase()

/** Opening a Windows network path would hand the user's credentials to its host. */
const isLocalPath = (file: string): boolean =>
  file.length <= MAX_PATH_LENGTH && !path.normalize(file).startsWith("\\\\") && !file.includes("\0")

const inboundIdOf = (reference: string): Option.Option<string> =>
  Option.fromNullishOr(/^media:\/\/inbound\/([^?#]+)$/i.exec(reference)?.[1]).pipe(
    Option.flatMap(Option.liftThrowable(decodeURIComponent)),
    Option.filter((id) => !/^\.\.?$|[/\\]/.test(id) && isLocalPath(id)),
  )

const remote = (reference: string): Effect.Effect<Location, InvalidPdfReference> => {
  const url = URL.parse(reference)
  if (url === null) return invalid(reference, `a complete URL, such as ${schemeOf(reference)}://example.com/name.pdf`)
  const anonymous = Object.assign(new URL(url), { username: "", password: "" }).href
  return Effect.succeed({ _tag: "Remote", pdf: anonymous === url.href ? reference : anonymous, url })
}

const stagedCopy = (root: string, name: string): string => path.join(root, "media", "inbound", name)

/** Where in a sandbox a path may lead, likeliest first. */
const sandboxPlaces = (root: string, workspace: string, given: string): Array<string> => {
  const direct = resolveFrom(root, given)
  const staged = stagedCopy(root, path.basename(direct))
  // A path into one of the root's own folders is taken literally: an inbound file of the same name would be another file.
  if (isWithin(root, direct)) return path.dirname(direct) === root ? [direct, staged] : [direct]
  if (!path.isAbsolute(given)) return [staged]
  const base = isWithin(workspace, direct) ? workspace : path.parse(direct).root
  return [path.join(root, path.relative(base, direct)), staged]
}

type Needs = Settings | FileSystem.FileSystem

export const make: Effect.Effect<Reference["Service"], never, Needs> = Effect.gen(function* () {
  const settings = yield* Settings
  const { sandboxRoot, inboundDir } = settings
  const fs = yield* FileSystem.FileSystem

  /**
   * The first place that holds a file, else the path as given, so that a later error names what was asked for. A
   * forbidden place is not looked at, since the result would reveal whether a file exists there.
   */
  const firstFile = Effect.fnUntraced(function* (kind: FileLocation["_tag"], given: string, places: Array<string>) {
    if (places.every((place) => place === given)) return given
    const roots = yield* rootsFor(settings, kind)
    const found = yield* Effect.findFirst(new Set(places), (place) =>
      Effect.gen(function* () {
        if (roots !== undefined && Option.isNone(yield* confine(fs, roots, place))) return false
        return yield* Effect.orElseSucceed(fs.exists(place), () => false)
      }),
    )
    return Option.getOrElse(found, () => given)
  })

  const local = Effect.fnUntraced(function* (
    reference: string,
    readings: ReadonlyArray<string>,
  ): Effect.fn.Return<Location, InvalidPdfReference> {
    const [given] = readings
    if (given === undefined)
      return yield* invalid(reference, "a file URL with no host, such as file:///folder/name.pdf")
    if (!isLocalPath(given)) return yield* invalid(reference, `a local path of at most ${MAX_PATH_LENGTH} characters`)
    const workspace = yield* currentWorkspace(settings)
    const spellings = [...new Set(readings.filter(isLocalPath).flatMap(accentForms))]
    const direct = (spelling: string): string => resolveFrom(sandboxRoot ?? workspace, spelling)
    const places = spellings.flatMap((spelling) =>
      sandboxRoot === undefined ? direct(spelling) : sandboxPlaces(sandboxRoot, workspace, spelling),
    )
    const file = yield* firstFile("File", direct(given), places)
    const rewritten = !spellings.map(direct).includes(file)
    return { _tag: "File", pdf: file, path: file, ...(rewritten && { rewrittenFrom: reference }) }
  })

  const inbound = Effect.fnUntraced(function* (reference: string): Effect.fn.Return<Location, InvalidPdfReference> {
    const id = Option.getOrUndefined(inboundIdOf(reference))
    if (id === undefined) return yield* invalid(reference, "media://inbound/<id>, where the id is one file name")
    const place = (name: string): string =>
      sandboxRoot === undefined ? path.join(inboundDir, name) : stagedCopy(sandboxRoot, name)
    const file = yield* firstFile("Inbound", place(id), accentForms(id).map(place))
    return sandboxRoot === undefined
      ? { _tag: "Inbound", pdf: reference, path: file }
      : { _tag: "File", pdf: file, path: file, rewrittenFrom: reference }
  })

  const resolve = Effect.fn("Reference.resolve")(function* (given: string): Effect.fn.Return<Location, ReferenceError> {
    const reference = unwrap(given)
    switch (schemeOf(reference)) {
      case undefined:
        return yield* local(reference, pathReadings(reference))
      case "file":
        return yield* local(reference, fileUrlReadings(reference))
      case "http":
      case "https":
        return yield* remote(reference)
      case "media":
        return yield* inbound(reference)
      default:
        return yield* new UnsupportedPdfReference({ pdf: quotable(reference) })
    }
  })

  return Reference.of({ resolve })
})

export const layer: Layer.Layer<Reference, never, Needs> = Layer.effect(Reference, make)

/** Wraps the `Reference` below it to take URLs of one more scheme, such as `s3`. `Source.layerScheme` reads them. */
export const layerScheme = (scheme: string): Layer.Layer<Reference, never, Reference> =>
  Layer.effect(
    Reference,
    Reference.useSync((others) =>
      Reference.of({
        resolve: (given) => (schemeOf(unwrap(given)) === scheme ? remote(unwrap(given)) : others.resolve(given)),
      }),
    ),
  )
