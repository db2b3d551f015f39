/** The files that are embedded in a PDF. */
import type { Handle } from "../api.ts"
import type { PdfFile } from "../file.ts"
import type { Library } from "../library.ts"
import { asTitle } from "../strings.ts"

export interface Attachment {
  readonly name: string
  /** Undefined when the file is larger than the limit. */
  readonly read: (maxBytes: number) => Uint8Array | undefined
}

/** A portfolio files a member in a folder by putting the folder's number before its name. */
const FOLDER_NUMBER = /^<\d+>/

export const attachmentName = ({ api, memory }: Library, attachment: Handle): string =>
  asTitle(memory.utf16((...out) => api.FPDFAttachment_GetName(attachment, ...out))).replace(FOLDER_NUMBER, "") ||
  "(no name)"

export const attachmentsOf = (file: PdfFile): Array<Attachment> => {
  const { api, memory, document } = file
  return Array.from({ length: api.FPDFDoc_GetAttachmentCount(document) }, (_, index) => {
    const attachment = api.FPDFDoc_GetAttachment(document, index)
    const fill = memory.sized((...out) => api.FPDFAttachment_GetFile(attachment, ...out))
    return {
      name: attachmentName(file, attachment),
      read(maxBytes) {
        const size = fill(0, 0)
        return size <= maxBytes ? memory.bytes(fill, size) : undefined
      },
    }
  })
}
