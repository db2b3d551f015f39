import { describe, expect, it } from "@effect/vitest"
import { UnknownError } from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { AddressGuard, Settings } from "../../src/index.ts"
import { isPublicAddress } from "../../src/sources/addresses.ts"

const dns = { "public.test": ["93.184.216.34"], "intranet.test": ["10.0.0.5"], "both.test": ["93.184.216.34", "::1"] }
const resolver = Layer.succeed(AddressGuard.Resolver, (host) =>
  host === "slow.test"
    ? Effect.never
    : host in dns
      ? Effect.succeed(dns[host])
      : Effect.fail(new UnknownError(new Error("ENOTFOUND"))),
)

/** The guard only judges; nothing here opens a connection. */
const verdict = (url, pdf = {}) =>
  AddressGuard.AddressGuard.use((guard) => guard.approve(new URL(url))).pipe(
    Effect.catch((error) => Effect.succeed(error._tag)),
    Effect.provide(Layer.provide(AddressGuard.layer, [Settings.layer({ pdf }), resolver])),
  )

describe("isPublicAddress", () => {
  it.each(
    `0.0.0.0 127.8.8.8 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1 203.0.113.9 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1
    2001:db8::1 nonsense`.split(/\s+/),
  )("refuses %s", (address) => expect(isPublicAddress(address)).toBe(false))

  it.each(["93.184.216.34", "172.32.0.1", "2606:4700::1111", "::ffff:93.184.216.34"])("accepts %s", (address) =>
    expect(isPublicAddress(address)).toBe(true),
  )
})

describe("AddressGuard", () => {
  it.effect.each(
    `2130706433 0x7f000001 0x7f.1 0177.0.0.1 017700000001 127.1 0 127.0.0.1. %31%32%37.0.0.1 １２７。０。０。１ ⑩.0.0.1
    [::] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::FFFF:7F00:1] [::127.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b:1::a00:1]
    public.test@10.0.0.1 10.0.0.1#@public.test 10.0.0.1\\@public.test`.split(/\s+/),
  )("sees the special address in %s", (host) =>
    Effect.gen(function* () {
      expect(yield* verdict(`http://${host}/`)).toBe("AddressBlocked")
    }),
  )

  it.effect("gives up on a look-up that never ends", () =>
    Effect.gen(function* () {
      const fiber = yield* Effect.forkChild(verdict("https://slow.test/"))
      yield* Effect.forkChild(Effect.forever(TestClock.adjust("10 seconds")))
      expect(yield* Fiber.join(fiber)).toBe("DownloadFailed")
    }),
  )

  it.effect.each([
    ["https://public.test/", {}, ["93.184.216.34"]],
    ["https://intranet.test/", {}, "AddressBlocked"],
    ["https://both.test/", {}, "AddressBlocked"],
    ["http://LOCALHOST./", {}, "AddressBlocked"],
    ["http://printer.local/", {}, "AddressBlocked"],
    ["https://gone.test/", {}, "DownloadFailed"],
    ["https://intranet.test/", { allowedHostnames: ["Intranet.test"] }, ["10.0.0.5"]],
    ["https://intranet.test/", { allowedHostnames: ["*.test"] }, ["10.0.0.5"]],
    ["https://intranet.test/", { allowedHostnames: ["https://intranet.test:443/docs"] }, ["10.0.0.5"]],
    ["https://intranet.test/", { allowedHostnames: ["intranet.test:80", "net.test", ""] }, "AddressBlocked"],
    ["http://[::1]:8080/", { allowedHostnames: ["::1"] }, ["::1"]],
    ["https://public.test/", { blockedHostnames: ["public.test"] }, "AddressBlocked"],
    ["https://PUBLIC.test./", { blockedHostnames: ["*.test"] }, "AddressBlocked"],
    ["https://bücher.test/", { blockedHostnames: ["Bücher.test"] }, "AddressBlocked"],
    ["http://1572395042/", { blockedHostnames: ["93.184.216.34"] }, "AddressBlocked"],
    ["http://[::ffff:93.184.216.34]/", { blockedHostnames: ["93.184.216.34"] }, "AddressBlocked"],
  ] as const)("judges %j", ([url, settings, expected]) =>
    Effect.gen(function* () {
      expect(yield* verdict(url, settings)).toEqual(expected)
    }),
  )
})
