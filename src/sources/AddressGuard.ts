/** Decides whether a URL may be fetched, and from which IP addresses. */
import type { UnknownError } from "effect/Cause"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { causeChain } from "../internal/problems.ts"
import { redacted } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"
import { AddressBlocked, DownloadFailed } from "./errors.ts"

export class AddressGuard extends Context.Service<
  AddressGuard,
  {
    /** The download connects to these addresses only, so a second DNS answer cannot lead it elsewhere. */
    readonly approve: (url: URL) => Effect.Effect<ReadonlyArray<string>, AddressBlocked | DownloadFailed>
  }
>()("effect-pdf/sources/AddressGuard") {}

type Resolve = (host: string) => Effect.Effect<ReadonlyArray<string>, UnknownError>

/** Looks up a host's IP addresses. The default asks the system. */
export const Resolver: Context.Reference<Resolve> = Context.Reference<Resolve>("effect-pdf/sources/Resolver", {
  defaultValue: () => (host) =>
    Effect.tryPromise(() => import("node:dns/promises").then(({ lookup }) => lookup(host, { all: true }))).pipe(
      Effect.map((answers) => answers.map(({ address }) => address)),
    ),
})

const LOOKUP_TIMEOUT = Duration.seconds(30)

export const make: Effect.Effect<AddressGuard["Service"], never, Settings> = Effect.gen(function* () {
  const { allowedHostnames, blockedHostnames, downloadTimeout } = yield* Settings
  const resolve = yield* Resolver

  const approve = Effect.fn("AddressGuard.approve")(function* (url: URL) {
    const { bareHost, isAddress, isListed, isLocalName, isPublicAddress } = yield* Effect.promise(
      () => import("./addresses.ts"),
    )
    const pdf = redacted(url.href)
    const host = bareHost(url.hostname)
    const trusted = isListed(url, allowedHostnames)
    if (isListed(url, blockedHostnames)) return yield* new AddressBlocked({ pdf, host, because: "listed" })
    if (!trusted && isLocalName(host)) return yield* new AddressBlocked({ pdf, host, because: "private" })

    const notFound = (why: string): Effect.Effect<never, DownloadFailed> =>
      Effect.fail(new DownloadFailed({ pdf, problem: `its host was not found (${why})` }))
    const addresses = isAddress(host)
      ? [host]
      : yield* resolve(host).pipe(
          Effect.catch((error) => notFound(causeChain(error.cause))),
          Effect.timeoutOrElse({
            duration: Duration.min(LOOKUP_TIMEOUT, downloadTimeout),
            orElse: () => notFound("the look-up timed out"),
          }),
        )
    if (!trusted && !addresses.every(isPublicAddress))
      return yield* new AddressBlocked({ pdf, host, because: "private" })
    return addresses
  })

  return AddressGuard.of({ approve })
})

export const layer: Layer.Layer<AddressGuard, never, Settings> = Layer.effect(AddressGuard, make)
