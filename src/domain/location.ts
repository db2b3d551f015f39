/** Where a PDF's bytes are. */
import { basename } from "node:path"
import { unescape } from "node:querystring"
import { oneLine, redacted, withoutSecrets } from "../internal/text.ts"

/** How a result names a PDF. */
export interface Origin {
  /** The resolved path, or the URL or inbound reference as given. */
  readonly pdf: string
  /** The reference as given, where a sandbox mapped it to another path. */
  readonly rewrittenFrom?: string
}

export interface FileLocation extends Origin {
  readonly _tag: "File" | "Inbound"
  readonly path: string
  /** The policy admitted this very path, which had no links in it. A source must follow none. */
  readonly confined?: boolean
}

export interface RemoteLocation extends Origin {
  readonly _tag: "Remote"
  readonly url: URL
}

export type Location = FileLocation | RemoteLocation

/** A PDF that the calling program holds. It is in no place, so it passes no policy. */
export interface InMemory extends Origin {
  readonly _tag: "InMemory"
  readonly data: Uint8Array | Blob
}

export const isHttp = (url: URL): boolean => /^https?:$/.test(url.protocol)

/** The name for errors and spans. */
export const describe = (location: Location | InMemory): string =>
  redacted(location._tag === "Remote" ? location.url.href : location.pdf)

/** The name for a model, which has no need to learn folders or hosts. */
export const shortName = (location: Location | InMemory): string =>
  oneLine(
    location._tag === "Remote"
      ? unescape(basename(withoutSecrets(location.url.pathname))) || "document"
      : basename(location.pdf),
    120,
  )

/** Equal for two references to the same place. */
export const identity = (location: Location | InMemory): unknown => {
  if (location._tag === "InMemory") return location.data
  return location._tag === "Remote" ? location.url.href.replace(/#.*/, "") : location.path
}
