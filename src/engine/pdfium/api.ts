/** The part of PDFium's C API that the engine calls, as the WebAssembly module exports it. */

/** An address in the module's memory. 0 is null. */
export type Pointer = number
/** A pointer to one of PDFium's own objects. */
export type Handle = number
/** 0 or 1. */
type Bool = number

/** Makes a C function pointer. The signature is the result's type, then each parameter's: `i` integer, `v` void. */
export type AddFunction = (callback: (...parameters: Array<number>) => number | void, signature: string) => Pointer

/** Writes a string or blob if it fits, and gives its size in bytes either way. */
type Fill = [buffer: Pointer, size: number]
/** As `Fill`, but the size is written to `needed`. */
type FillOut = [buffer: Pointer, size: number, needed: Pointer]
type Rgba = [red: Pointer, green: Pointer, blue: Pointer, alpha: Pointer]
type Area = [left: number, top: number, width: number, height: number]
type View = [...Area, rotate: number, flags: number]

interface Documents {
  FPDF_InitLibrary(): void
  FPDF_SetSystemFontInfo(callbacks: Pointer): void
  FSDK_SetUnSpObjProcessHandler(callbacks: Pointer): Bool
  FPDF_CreateNewDocument(): Handle
  FPDF_LoadCustomDocument(access: Pointer, password: Pointer): Handle
  FPDF_LoadMemDocument(bytes: Pointer, size: number, password: Pointer): Handle
  /** -1 for a file that is not encrypted. */
  FPDF_GetSecurityHandlerRevision(document: Handle): number
  FPDF_SaveAsCopy(document: Handle, writer: Pointer, flags: number): Bool
  FPDFPage_Delete(document: Handle, index: number): void
  FPDF_GetLastError(): number
  FPDF_CloseDocument(document: Handle): void
  FPDF_GetPageCount(document: Handle): number
  FPDF_GetPageSizeByIndexF(document: Handle, index: number, size: Pointer): Bool
  FPDF_GetMetaText(document: Handle, key: Pointer, ...out: Fill): number
  FPDF_GetPageLabel(document: Handle, index: number, ...out: Fill): number
  FPDFBookmark_GetFirstChild(document: Handle, bookmark: Handle): Handle
  FPDFBookmark_GetNextSibling(document: Handle, bookmark: Handle): Handle
  FPDFBookmark_GetTitle(bookmark: Handle, ...out: Fill): number
  FPDFBookmark_GetDest(document: Handle, bookmark: Handle): Handle
  FPDFBookmark_GetAction(bookmark: Handle): Handle
  FPDFAction_GetType(action: Handle): number
  FPDFDest_GetDestPageIndex(document: Handle, destination: Handle): number
  FPDFDoc_GetAttachmentCount(document: Handle): number
  FPDFDoc_GetAttachment(document: Handle, index: number): Handle
  FPDFAttachment_GetName(attachment: Handle, ...out: Fill): number
  FPDFAttachment_GetFile(attachment: Handle, ...out: FillOut): Bool
  FPDF_GetXFAPacketCount(document: Handle): number
  FPDF_GetXFAPacketName(document: Handle, index: number, ...out: Fill): number
  FPDF_GetXFAPacketContent(document: Handle, index: number, ...out: FillOut): Bool
}

interface Pages {
  FPDF_LoadPage(document: Handle, index: number): Handle
  FPDF_ClosePage(page: Handle): void
  FPDF_GetPageWidthF(page: Handle): number
  FPDF_GetPageHeightF(page: Handle): number
  FPDF_GetPageBoundingBox(page: Handle, rect: Pointer): Bool
  FPDFPage_GetArtBox(page: Handle, left: Pointer, bottom: Pointer, right: Pointer, top: Pointer): Bool
  FPDFPage_SetArtBox(page: Handle, left: number, bottom: number, right: number, top: number): void
  FPDFPage_GetRotation(page: Handle): number
  FPDFPage_CountObjects(page: Handle): number
  FPDFPage_GetObject(page: Handle, index: number): Handle
  FPDFPage_New(document: Handle, index: number, width: number, height: number): Handle
  FPDFPage_InsertObject(page: Handle, object: Handle): void
  FPDFPage_RemoveObject(page: Handle, object: Handle): Bool
}

interface PageObjects {
  FPDFPageObj_CreateTextObj(document: Handle, font: Handle, size: number): Handle
  FPDFPageObj_Destroy(object: Handle): void
  FPDFPageObj_GetType(object: Handle): number
  FPDFPageObj_GetBounds(object: Handle, left: Pointer, bottom: Pointer, right: Pointer, top: Pointer): Bool
  FPDFPageObj_GetMatrix(object: Handle, matrix: Pointer): Bool
  FPDFPageObj_GetFillColor(object: Handle, ...out: Rgba): Bool
  FPDFPageObj_GetStrokeColor(object: Handle, ...out: Rgba): Bool
  FPDFPageObj_GetStrokeWidth(object: Handle, width: Pointer): Bool
  FPDFPageObj_SetIsActive(object: Handle, active: Bool): Bool
  FPDFPageObj_GetClipPath(object: Handle): Handle
  FPDFPageObj_GetMarkedContentID(object: Handle): number
  FPDFPageObj_CountMarks(object: Handle): number
  FPDFPageObj_GetMark(object: Handle, index: number): Handle
  FPDFPageObjMark_GetParamValueType(mark: Handle, key: Pointer): number
  FPDFPageObjMark_GetParamBlobValue(mark: Handle, key: Pointer, ...out: FillOut): Bool
  FPDFFormObj_CountObjects(form: Handle): number
  FPDFFormObj_GetObject(form: Handle, index: number): Handle
  FPDFImageObj_GetImagePixelSize(image: Handle, width: Pointer, height: Pointer): Bool
  FPDFImageObj_GetImageFilterCount(image: Handle): number
  FPDFImageObj_GetImageFilter(image: Handle, index: number, ...out: Fill): number
  FPDFImageObj_GetImageDataRaw(image: Handle, ...out: Fill): number
  FPDFPageObjMark_GetName(mark: Handle, ...out: FillOut): Bool
  FPDFImageObj_GetImageMetadata(image: Handle, page: Handle, metadata: Pointer): Bool
  FPDFPageObj_HasTransparency(object: Handle): Bool
  FPDFClipPath_CountPaths(clip: Handle): number
  FPDFClipPath_CountPathSegments(clip: Handle, path: number): number
  FPDFClipPath_GetPathSegment(clip: Handle, path: number, index: number): Handle
  FPDFPath_GetDrawMode(path: Handle, fill: Pointer, stroke: Pointer): Bool
  FPDFPath_CountSegments(path: Handle): number
  FPDFPath_GetPathSegment(path: Handle, index: number): Handle
}

interface Text {
  FPDFText_LoadPage(page: Handle): Handle
  FPDFText_ClosePage(text: Handle): void
  FPDFText_CountChars(text: Handle): number
  FPDFText_GetUnicode(text: Handle, index: number): number
  FPDFText_GetTextObject(text: Handle, index: number): Handle
  FPDFText_IsGenerated(text: Handle, index: number): Bool
  FPDFText_IsHyphen(text: Handle, index: number): Bool
  FPDFText_HasUnicodeMapError(text: Handle, index: number): Bool
  FPDFText_GetCharOrigin(text: Handle, index: number, x: Pointer, y: Pointer): Bool
  FPDFText_GetCharBox(text: Handle, index: number, left: Pointer, right: Pointer, bottom: Pointer, top: Pointer): Bool
  FPDFText_SetCharcodes(object: Handle, codes: Pointer, count: number): Bool
  FPDFPageObj_Transform(object: Handle, a: number, b: number, c: number, d: number, e: number, f: number): void
  FPDFTextObj_SetTextRenderMode(object: Handle, mode: number): Bool
  FPDFText_SetPositions(object: Handle, positions: Pointer, count: number): Bool
  FPDFTextObj_GetFont(object: Handle): Handle
  FPDFTextObj_GetFontSize(object: Handle, size: Pointer): Bool
  FPDFTextObj_GetTextRenderMode(object: Handle): number
  FPDFFont_GetBaseFontName(font: Handle, ...out: Fill): number
  FPDFFont_GetFontData(font: Handle, ...out: FillOut): Bool
  FPDFFont_GetIsEmbedded(font: Handle): Bool
  FPDFFont_GetFlags(font: Handle): number
  FPDFFont_GetWeight(font: Handle): number
  FPDFFont_GetGlyphPath(font: Handle, character: number, size: number): Handle
  FPDFFont_GetGlyphWidth(font: Handle, character: number, size: number, width: Pointer): Bool
}

interface Annotations {
  FPDFPage_GetAnnotCount(page: Handle): number
  FPDFPage_GetAnnot(page: Handle, index: number): Handle
  FPDFPage_CloseAnnot(annotation: Handle): void
  FPDFAnnot_GetSubtype(annotation: Handle): number
  FPDFAnnot_GetFlags(annotation: Handle): number
  FPDFAnnot_GetRect(annotation: Handle, rect: Pointer): Bool
  FPDFAnnot_GetValueType(annotation: Handle, key: Pointer): number
  FPDFAnnot_SetStringValue(annotation: Handle, key: Pointer, utf16: Pointer): Bool
  FPDFAnnot_GetStringValue(annotation: Handle, key: Pointer, ...out: Fill): number
  FPDFAnnot_CountAttachmentPoints(annotation: Handle): number
  FPDFAnnot_GetAttachmentPoints(annotation: Handle, index: number, quad: Pointer): Bool
  FPDFAnnot_GetObjectCount(annotation: Handle): number
  FPDFAnnot_GetObject(annotation: Handle, index: number): Handle
  FPDFAnnot_GetFileAttachment(annotation: Handle): Handle
  FPDFAnnot_GetLink(annotation: Handle): Handle
  FPDFLink_GetAction(link: Handle): Handle
  FPDFAction_GetURIPath(document: Handle, action: Handle, ...out: Fill): number
}

interface Forms {
  FPDF_GetFormType(document: Handle): number
  FPDFDOC_InitFormFillEnvironment(document: Handle, callbacks: Pointer): Handle
  FPDFDOC_ExitFormFillEnvironment(form: Handle): void
  FORM_OnAfterLoadPage(page: Handle, form: Handle): void
  FORM_OnBeforeClosePage(page: Handle, form: Handle): void
  FPDFAnnot_GetFormFieldType(form: Handle, widget: Handle): number
  FPDFAnnot_GetFormFieldFlags(form: Handle, widget: Handle): number
  FPDFAnnot_GetFormFieldName(form: Handle, widget: Handle, ...out: Fill): number
  FPDFAnnot_GetFormFieldAlternateName(form: Handle, widget: Handle, ...out: Fill): number
  FPDFAnnot_GetFormFieldValue(form: Handle, widget: Handle, ...out: Fill): number
  FPDFAnnot_GetFormFieldExportValue(form: Handle, widget: Handle, ...out: Fill): number
  FPDFAnnot_GetFormControlCount(form: Handle, widget: Handle): number
  FPDFAnnot_GetOptionCount(form: Handle, widget: Handle): number
  FPDFAnnot_GetOptionLabel(form: Handle, widget: Handle, index: number, ...out: Fill): number
  FPDFAnnot_IsOptionSelected(form: Handle, widget: Handle, index: number): Bool
  FPDFAnnot_IsChecked(form: Handle, widget: Handle): Bool
}

interface Structure {
  FPDFCatalog_IsTagged(document: Handle): Bool
  FPDF_StructTree_GetForPage(page: Handle): Handle
  FPDF_StructTree_Close(tree: Handle): void
  FPDF_StructTree_CountChildren(tree: Handle): number
  FPDF_StructTree_GetChildAtIndex(tree: Handle, index: number): Handle
  FPDF_StructElement_GetType(element: Handle, ...out: Fill): number
  FPDF_StructElement_CountChildren(element: Handle): number
  FPDF_StructElement_GetChildAtIndex(element: Handle, index: number): Handle
  FPDF_StructElement_GetChildMarkedContentID(element: Handle, index: number): number
}

interface Bitmaps {
  FPDFBitmap_Create(width: number, height: number, alpha: Bool): Handle
  FPDFBitmap_FillRect(bitmap: Handle, ...area: [...Area, argb: number]): Bool
  FPDFBitmap_GetBuffer(bitmap: Handle): Pointer
  FPDFBitmap_Destroy(bitmap: Handle): void
  FPDF_RenderPageBitmap(bitmap: Handle, page: Handle, ...view: View): void
  FPDF_FFLDraw(form: Handle, bitmap: Handle, page: Handle, ...view: View): void
}

export interface Api extends Documents, Pages, PageObjects, Text, Annotations, Forms, Structure, Bitmaps {
  readonly memory: { readonly buffer: ArrayBuffer }
  malloc(size: number): Pointer
  free(pointer: Pointer): void
}
