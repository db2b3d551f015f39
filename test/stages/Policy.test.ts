import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { AddressBlocked, AddressGuard, Policy, Settings } from "../../src/index.ts"
import { tempFolder } from "../support/files.ts"

const guard = Layer.succeed(AddressGuard.AddressGuard, {
  approve: ({ href, hostname: host }) =>
    host === "public.test"
      ? Effect.succeed([])
      : Effect.fail(new AddressBlocked({ pdf: href, host, because: "private" })),
})

/** Gives the admitted location, or the tag of the refusal. */
const policyWith = Effect.fnUntraced(function* (pdf) {
  const root = yield* tempFolder({
    "desk/a.pdf": "",
    "desk-2/a.pdf": "",
    "shelf/a.pdf": "",
    "inbox/a.pdf": "",
    "secret/a.pdf": "",
  })
  symlinkSync(join(root, "secret"), join(root, "desk/out"))
  symlinkSync(join(root, "secret/a.pdf"), join(root, "inbox/out.pdf"))
  symlinkSync(join(root, "desk/a.pdf"), join(root, "desk/link.pdf"))
  const settings = Settings.layer({
    agents: { defaults: { workspace: join(root, "desk") } },
    pdf: { roots: [join(root, "shelf")], inboundDir: join(root, "inbox"), ...pdf(root) },
  })
  const admit = (location) =>
    Policy.Policy.use((stage) => stage.admit(location)).pipe(
      Effect.match({
        onSuccess: (admitted) => admitted.path?.slice(root.length + 1) ?? "admitted",
        onFailure: (error) => error._tag,
      }),
      Effect.provide(Layer.provide(Policy.layer, [settings, guard, NodeFileSystem.layer])),
    )
  return {
    file: (name, _tag = "File") => admit({ _tag, pdf: name, path: join(root, name) }),
    url: (href) => admit({ _tag: "Remote", pdf: href, url: new URL(href) }),
  }
})

describe("Policy", () => {
  it.effect("by default admits any file, and the URLs that the address guard approves", () =>
    Effect.gen(function* () {
      const policy = yield* policyWith(() => ({}))
      expect(yield* policy.file("secret/a.pdf")).toBe("secret/a.pdf")
      expect(yield* policy.url("https://public.test/a.pdf")).toBe("admitted")
      expect(yield* policy.url("https://private.test/a.pdf")).toBe("AddressBlocked")
    }),
  )

  it.effect("never lets an inbound link lead out of the inbound folder", () =>
    Effect.gen(function* () {
      const policy = yield* policyWith(() => ({}))
      expect(yield* policy.file("inbox/out.pdf", "Inbound")).toBe("PathNotAllowed")
    }),
  )

  it.effect.each([
    ["desk/a.pdf", "File", "desk/a.pdf"],
    ["desk/link.pdf", "File", "desk/a.pdf"],
    ["desk/missing.pdf", "File", "desk/missing.pdf"],
    ["shelf/a.pdf", "File", "shelf/a.pdf"],
    ["inbox/a.pdf", "File", "inbox/a.pdf"],
    ["inbox/a.pdf", "Inbound", "inbox/a.pdf"],
    ["secret/a.pdf", "File", "PathNotAllowed"],
    ["desk-2/a.pdf", "File", "PathNotAllowed"],
    ["desk/out/a.pdf", "File", "PathNotAllowed"],
    ["desk/out/missing.pdf", "File", "PathNotAllowed"],
  ])("workspace-only: %j", ([name, kind, outcome]) =>
    Effect.gen(function* () {
      const policy = yield* policyWith(() => ({ workspaceOnly: true }))
      expect(yield* policy.file(name, kind)).toBe(outcome)
    }),
  )

  it.effect("in a sandbox refuses URLs, and all that is outside the root", () =>
    Effect.gen(function* () {
      const policy = yield* policyWith((root) => ({ sandboxRoot: join(root, "desk") }))
      expect(yield* policy.url("https://public.test/a.pdf")).toBe("UrlNotAllowed")
      expect(yield* policy.file("desk/a.pdf")).toBe("desk/a.pdf")
      expect(yield* policy.file("shelf/a.pdf")).toBe("PathNotAllowed")
      expect(yield* policy.file("desk/out/a.pdf")).toBe("PathNotAllowed")
    }),
  )
})
