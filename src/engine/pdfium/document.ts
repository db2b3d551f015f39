/** A PDF as the rest of the engine sees it. */
import type { PageContent } from "../../layout/content.ts"
import { layOut } from "../../layout/page.ts"
import { judgePicture } from "../../layout/picture/judge.ts"
import type { Bitmap, OpenFailure, Page, Summary } from "../model.ts"
import { openFile } from "./file.ts"
import type { Library } from "./library.ts"
import { render } from "./render.ts"
import { scanPage } from "./scan.ts"

/** Pages count from 1. */
export interface OpenDocument {
  summary(): Summary
  contentOf(page: number): PageContent
  readPage(page: number): Page
  renderPage(page: number, pixels: number): Bitmap
  close(): void
}

export const openDocument = (library: Library, bytes: Uint8Array, password?: string): OpenDocument | OpenFailure => {
  const file = openFile(library, bytes, password)
  if (typeof file === "string") return file
  const contentOf = (page: number): PageContent => {
    const content = file.withPage(page - 1, scanPage)
    if (content === undefined) throw new Error(`Page ${page} cannot be loaded`)
    return content
  }
  return {
    summary: () => ({ pageCount: file.pageCount, title: "", outline: [], encrypted: false, placeholder: false }),
    contentOf,
    readPage(page) {
      const content = contentOf(page)
      const { markdown, tables } = layOut(content)
      const { hiddenCharacters, width, height } = content
      const picture = judgePicture(content, tables)
      return { page, label: String(page), markdown, picture, hiddenCharacters, omissions: [], width, height }
    },
    renderPage(page, pixels) {
      const bitmap = file.withPage(page - 1, (loaded) => render(loaded, pixels))
      if (bitmap === undefined) throw new Error(`Page ${page} cannot be loaded`)
      return bitmap
    },
    close: () => file.close(),
  }
}
