/** Works out which file or URL a reference names. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as path from "node:path"
import { fileURLToPath } from "node:url"
import { isWithin, resolveFrom } from "../paths.ts"
import { Settings } from "../Settings.ts"
import type { FileLocation, Location } from "../sources/location.ts"
import { currentWorkspace } from "../sources/Workspace.ts"
import { oneLine, withoutSecrets, withoutUser } from "../text.ts"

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

const quotable = (reference: string): string => oneLine(withoutSecrets(reference), 200)

/** Takes off the marks that chat clients and "copy as path" put around a reference. */
const unwrap = (reference: string): string =>
  reference
    .replace(/^MEDIA:(?!\/\/)\s*/i, "")
    .replace(/^\[[^\]]*\]\((.+)\)$/, "$1")
    .replace(/^(?:"(.+)"|'(.+)'|`(.+)`|“(.+)”|<(.+)>)$/, "$1$2$3$4$5")

/** One letter before a colon is a Windows drive. */
const schemeOf = (reference: string): string | undefined => /^([a-z][a-z\d+.-]+):/i.exec(reference)?.[1]?.toLowerCase()

const filePathOf = Option.liftThrowable((url: string) => fileURLToPath(url))

const inboundIdOf = (reference: string): Option.Option<string> =>
  Option.fromNullishOr(/^media:\/\/inbound\/([^?#]+)$/i.exec(reference)?.[1]).pipe(
    Option.flatMap(Option.liftThrowable(decodeURIComponent)),
    Option.filter((id) => !/^\.\.?$|[/\\]/.test(id) && !id.includes("\0")),
  )

const remote = (reference: string): Effect.Effect<Location, InvalidPdfReference> => {
  const url = URL.parse(reference)
  const expected = `a complete URL, such as ${schemeOf(reference)}://example.com/name.pdf`
  return url === null
    ? Effect.fail(new InvalidPdfReference({ pdf: quotable(reference), expected }))
    : Effect.succeed({ _tag: "Remote", pdf: withoutUser(reference), url })
}

export const make: Effect.Effect<Reference["Service"], never, Settings | FileSystem.FileSystem> = Effect.gen(
  function* () {
    const settings = yield* Settings
    const { sandboxRoot, inboundDir } = settings
    const fs = yield* FileSystem.FileSystem
    const exists = (file: string): Effect.Effect<boolean> => Effect.orElseSucceed(fs.exists(file), () => false)

    const fileAt = (file: string): FileLocation => ({ _tag: "File", pdf: file, path: file })
    const stagedCopy = (root: string, name: string): string => path.join(root, "media", "inbound", name)

    /** A path that maps to no file stays as it is, so that the error it meets later names what was asked for. */
    const intoSandbox = Effect.fnUntraced(function* (root: string, given: string, reference: string) {
      const workspace = yield* currentWorkspace(settings)
      const direct = resolveFrom(root, given)
      const mapped = isWithin(root, direct)
        ? [direct]
        : path.isAbsolute(given)
          ? [path.join(root, path.relative(isWithin(workspace, direct) ? workspace : path.parse(direct).root, direct))]
          : []
      // A path into one of the root's own folders is meant as it stands: a namesake elsewhere is another file.
      const staged =
        isWithin(root, direct) && path.dirname(direct) !== root ? [] : [stagedCopy(root, path.basename(direct))]
      const found = yield* Effect.findFirst([...mapped, ...staged], exists)
      const file = Option.getOrElse(found, () => direct)
      return file === direct ? fileAt(file) : { ...fileAt(file), rewrittenFrom: reference }
    })

    const resolve = Effect.fn("Reference.resolve")(function* (
      given: string,
    ): Effect.fn.Return<Location, ReferenceError> {
      const reference = unwrap(given)
      const invalid = (expected: string): InvalidPdfReference =>
        new InvalidPdfReference({ pdf: quotable(reference), expected })
      const local = (file: string): Effect.Effect<Location, InvalidPdfReference> => {
        // Opening a Windows network path would hand the user's credentials to its host.
        if (path.normalize(file).startsWith("\\\\") || file.includes("\0")) return Effect.fail(invalid("a local path"))
        return sandboxRoot === undefined
          ? Effect.map(currentWorkspace(settings), (workspace) => fileAt(resolveFrom(workspace, file)))
          : intoSandbox(sandboxRoot, file, reference)
      }

      switch (schemeOf(reference)) {
        case undefined:
          return yield* local(reference)
        case "file": {
          const file = filePathOf(reference)
          if (Option.isNone(file)) return yield* invalid("a file URL with no host, such as file:///folder/name.pdf")
          return yield* local(file.value)
        }
        case "http":
        case "https":
          return yield* remote(reference)
        case "media": {
          const id = inboundIdOf(reference)
          if (Option.isNone(id)) return yield* invalid("media://inbound/<id>, where the id is one file name")
          return sandboxRoot === undefined
            ? { _tag: "Inbound", pdf: reference, path: path.join(inboundDir, id.value) }
            : { ...fileAt(stagedCopy(sandboxRoot, id.value)), rewrittenFrom: reference }
        }
        default:
          return yield* new UnsupportedPdfReference({ pdf: quotable(reference) })
      }
    })

    return Reference.of({ resolve })
  },
)

export const layer: Layer.Layer<Reference, never, Settings | FileSystem.FileSystem> = Layer.effect(Reference, make)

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
