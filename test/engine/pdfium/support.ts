/** A real PDFium, and small PDFs written in PDF's own syntax. */
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { onTestFinished } from "vitest"
import { openDocument } from "../../../src/engine/pdfium/document.ts"
import { openFile } from "../../../src/engine/pdfium/file.ts"
import { loadLibrary } from "../../../src/engine/pdfium/library.ts"
import { scanPage } from "../../../src/engine/pdfium/scan.ts"
import { store } from "../../../src/layout/glyphs/store.ts"

const wasm = readFileSync(createRequire(import.meta.url).resolve("@hyzyla/pdfium/pdfium.wasm"))
export const library = await loadLibrary(await WebAssembly.compile(wasm))

export const stream = (content, entries = "") =>
  `<< ${entries} /Length ${content.length} >>\nstream\n${content}\nendstream`

export const utf16 = (text) => `<FEFF${Buffer.from(text, "utf16le").swap16().toString("hex")}>`

export const font = (name, entries = "") => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} ${entries} >>`

export const form = (content, entries = "") =>
  stream(content, `/Subtype /Form /BBox [0 0 600 800] /Resources << /Font << /F ${font("Helvetica")} >> >> ${entries}`)

export const text = (string, x = 100, y = 700, size = 10) => `BT /F ${size} Tf ${x} ${y} Td (${string}) Tj ET\n`

/** Makes /M a font whose codes stand for the given texts. */
export const mapped = (meanings, name = "Helvetica", entries = "") => {
  const pairs = Object.entries(meanings).map(
    ([code, meaning]) => `<${code.charCodeAt(0).toString(16)}> ${utf16(meaning).replace("FEFF", "")}`,
  )
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange
    ${pairs.length} beginbfchar ${pairs.join("\n")} endbfchar endcmap`
  return { fonts: `/M ${font(name, `/ToUnicode @map ${entries}`)}`, objects: { map: stream(map) } }
}

export const inM = (string, size = 10) => text(string, 100, 700, size).replace("/F", "/M")

/** A grey image of 8 by 8 pixels: dark with a lighter corner, or all of one level. */
export const image = (x, y, width, height, level?) =>
  `q ${width} 0 0 ${height} ${x} ${y} cm BI /W 8 /H 8 /BPC 8 /CS /G ID ${level?.repeat(64) ?? "zzzz".padEnd(64, "@")} EI Q\n`

/**
 * A file with one page of 600 by 800 points, on which /F is Helvetica. `objects` are named, and `@name` anywhere
 * refers to one. `@page` is the page.
 */
export const pdf = ({
  content = "",
  page = "",
  catalog = "",
  resources = "",
  fonts = "",
  trailer = "",
  objects = {},
}) => {
  const all = {
    catalog: `<< /Type /Catalog /Pages @pages ${catalog} >>`,
    pages: "<< /Type /Pages /Kids [@page] /Count 1 >>",
    page: `<< /Type /Page /Parent @pages /MediaBox [0 0 600 800] /Contents @content ${page}
      /Resources << /Font << /F ${font("Helvetica")} ${fonts} >> ${resources} >> >>`,
    content: stream(content),
    ...objects,
  }
  const names = Object.keys(all)
  const linked = (body) => body.replaceAll(/@([a-z]\w*)/g, (_, name) => `${names.indexOf(name) + 1} 0 R`)
  let file = "%PDF-1.7\n"
  let table = `xref\n0 ${names.length + 1}\n0000000000 65535 f \n`
  for (const [index, body] of Object.values(all).entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`
    file += `${index + 1} 0 obj\n${linked(body)}\nendobj\n`
  }
  const end = linked(`trailer\n<< /Root @catalog /Size ${names.length + 1} ${trailer} >>`)
  return Buffer.from(`${file}${table}${end}\nstartxref\n${file.length}\n%%EOF`, "latin1")
}

/** Takes a file's bytes, or what `pdf` takes. */
export const open = (source, password?) => {
  const document = openDocument(library, source instanceof Uint8Array ? source : pdf(source), password)
  if (typeof document === "string") throw new Error(`The file did not open: ${document}`)
  onTestFinished(() => document.close())
  return document
}

/** A page's content, with the glyphs that its words were made of. */
export const scan = (content, rest = {}) => {
  const file = openFile(library, pdf({ content, ...rest }))
  if (typeof file === "string") throw new Error(`The file did not open: ${file}`)
  onTestFinished(() => file.close())
  const scanned = file.withPage(0, scanPage)!
  return { ...scanned.content, glyphs: store.list(scanned.glyphs) }
}

export const textOf = ({ glyphs }) => glyphs.map((glyph) => glyph.text).join("")

export const edges = ({ left, top, right, bottom }) =>
  [left, top, right, bottom].map((edge) => Math.round(edge * 10) / 10)
