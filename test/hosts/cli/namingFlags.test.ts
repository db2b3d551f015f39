import { expect, it } from "@effect/vitest"
import { namingFlags } from "../../../src/hosts/cli/namingFlags.ts"
import { NativePagesUnsupported, NativePasswordUnsupported, PdfTooLarge } from "../../../src/index.ts"

it("names flags in the library's messages, and leaves file names and settings alone", () => {
  for (const Unsupported of [NativePagesUnsupported, NativePasswordUnsupported]) {
    expect(namingFlags(new Unsupported({ model: "a/b" }).message)).toMatch(/^--pa\w+ is not supported.* --mode /)
  }
  const tooLarge = (ceiling) =>
    namingFlags(new PdfTooLarge({ pdf: "/pages/maxBytesMb mode.pdf", bytes: 3e6, maxBytes: 1e6, ceiling }).message)
  expect(tooLarge(9e6)).toMatch(/^\/pages\/maxBytesMb mode\.pdf .* Raise --max-bytes-mb to 3,/)
  expect(tooLarge(2e6)).toContain("pdf.maxBytesMbLimit")
})
