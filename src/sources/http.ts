/** Downloads a PDF. Every hop is approved by the address guard, and bytes are counted as they arrive. */
import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import type { HttpClientResponse } from "effect/http/HttpClientResponse"
import * as Predicate from "effect/Predicate"
import * as Stream from "effect/Stream"
import { isIP, type LookupFunction } from "node:net"
import { unescape } from "node:querystring"
import { promisify } from "node:util"
import { brotliDecompress, unzip } from "node:zlib"
import { describe, isHttp, type RemoteLocation } from "../domain/location.ts"
import { causeChain } from "../internal/problems.ts"
import { oneLine } from "../internal/text.ts"
import type { AddressGuard } from "./AddressGuard.ts"
import { AddressBlocked, DownloadFailed, PdfTooLarge, type SourceError } from "./errors.ts"

const MAX_REDIRECTS = 3
const SILENCE = "2 minutes"
const headers = { accept: "application/pdf, */*;q=0.5", "accept-encoding": "gzip", "user-agent": "effect-pdf" }

/** A store sends a file in the encoding that it was stored in, whatever was asked for. */
const decoders = new Map([
  ["gzip", promisify(unzip)],
  ["x-gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
])

const pinnedTo =
  (addresses: ReadonlyArray<string>): LookupFunction =>
  (_host, _options, done) =>
    queueMicrotask(() =>
      done(
        null,
        addresses.map((address) => ({ address, family: isIP(address) })),
      ),
    )

/** Node throws on a user or password with a bare `%`, which is how people type them. */
const sendable = (url: URL): string => {
  const encoded = (text: string): string => encodeURIComponent(unescape(text))
  return Object.assign(new URL(url), { username: encoded(url.username), password: encoded(url.password) }).href
}

export const download = (
  guard: AddressGuard["Service"],
  location: RemoteLocation,
  maxBytes: number,
  deadline: Duration.Duration,
): Effect.Effect<Uint8Array, SourceError> => {
  const pdf = describe(location)
  const fail = (problem: string, status?: number): Effect.Effect<never, DownloadFailed> =>
    Effect.fail(new DownloadFailed({ pdf, problem: oneLine(problem, 300), status }))
  const silent = fail(`the server sent nothing for ${SILENCE}`)
  const tooLarge = new PdfTooLarge({ pdf, maxBytes })

  const readBody = Effect.fnUntraced(function* (response: HttpClientResponse) {
    const declared = Number(response.headers["content-length"])
    if (declared > maxBytes) return yield* new PdfTooLarge({ pdf, maxBytes, bytes: declared })
    const body = yield* response.stream.pipe(
      Stream.mapError(
        ({ reason }) => new DownloadFailed({ pdf, problem: `it broke off (${causeChain(reason.cause)})` }),
      ),
      Stream.timeoutOrElse({ duration: SILENCE, orElse: () => Stream.fromEffect(silent) }),
      Stream.limitBytes<SourceError, never>(maxBytes, () => Stream.fail(tooLarge)),
      Stream.mkUint8Array,
    )
    const decode = decoders.get(response.headers["content-encoding"]?.toLowerCase() ?? "")
    if (decode === undefined || body.length === 0) return body
    return yield* Effect.tryPromise({
      try: () => decode(body, { maxOutputLength: maxBytes }),
      catch: (error) =>
        Predicate.hasProperty(error, "code") && error.code === "ERR_BUFFER_TOO_LARGE"
          ? tooLarge
          : new DownloadFailed({ pdf, problem: `its compression is broken (${causeChain(error)})` }),
    })
  })

  /** One request: the body, or where it redirects to. */
  const hop = Effect.fnUntraced(function* (url: URL) {
    const response = yield* HttpClient.get(sendable(url), { headers }).pipe(
      // The client's own message quotes the URL with its query, which may hold a token.
      Effect.catch(({ reason }) => fail(causeChain(reason.cause ?? reason._tag))),
      Effect.timeoutOrElse({ duration: SILENCE, orElse: () => silent }),
    )
    const { status, headers: received } = response
    if (status === 200) return yield* readBody(response)
    if (status < 300 || status > 399 || received.location === undefined) return yield* fail(`HTTP ${status}`, status)
    const next = URL.parse(received.location, url.href)
    if (next === null || !isHttp(next)) return yield* fail("it redirects away from HTTP")
    return next
  })

  /** Errors and spans name only the URL asked for, since a server may have put a secret in the path of another. */
  const approve = (url: URL): Effect.Effect<ReadonlyArray<string>, SourceError> =>
    guard.approve(url).pipe(
      Effect.withTracerEnabled(false),
      Effect.tap((addresses) => (addresses.length > 0 ? Effect.void : fail("its host has no address"))),
      Effect.catchTags({
        AddressBlocked: ({ host, because }) => Effect.fail(new AddressBlocked({ pdf, host, because })),
        DownloadFailed: ({ problem }) => fail(problem),
      }),
    )

  const follow = Effect.fnUntraced(function* (url: URL, redirects: number): Effect.fn.Return<Uint8Array, SourceError> {
    const lookup = pinnedTo(yield* approve(url))
    const outcome = yield* Effect.provide(
      hop(url),
      NodeHttpClient.layerNodeHttpOptions({ lookup, autoSelectFamily: true }),
      { local: true },
    )
    if (!(outcome instanceof URL)) return outcome
    if (redirects === MAX_REDIRECTS) return yield* fail(`it redirects more than ${MAX_REDIRECTS} times`)
    return yield* follow(outcome, redirects + 1)
  })

  return follow(location.url, 0).pipe(
    Effect.timeoutOrElse({
      duration: deadline,
      orElse: () => fail(`it took more than ${Duration.format(deadline)} (the setting pdf.downloadTimeoutSeconds)`),
    }),
    // A client span would record the URL's query, and send trace headers to a stranger.
    Effect.provideService(HttpClient.TracerDisabledWhen, () => true),
  )
}
