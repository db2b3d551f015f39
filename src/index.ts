export * as PdfTool from "./PdfTool.ts"
export * as Settings from "./settings/Settings.ts"
export * as Fallback from "./pipeline/Fallback.ts"

export * as Input from "./stages/Input.ts"
export * as Reference from "./stages/Reference.ts"
export * as Policy from "./stages/Policy.ts"
export * as Load from "./stages/Load.ts"
export * as Models from "./stages/Models.ts"
export * as NativeSend from "./stages/NativeSend.ts"
export * as Extract from "./stages/Extract.ts"
export * as Select from "./stages/Select.ts"
export * as Ranker from "./retrieval/Ranker.ts"
export * as Windows from "./stages/Windows.ts"
export * as Render from "./stages/Render.ts"
export * as Compose from "./stages/Compose.ts"
export * as Verify from "./stages/Verify.ts"

export * as Ocr from "./engine/Ocr.ts"
export * as PageCache from "./engine/PageCache.ts"
export * as PdfEngine from "./engine/PdfEngine.ts"
export * as Provider from "./providers/Provider.ts"
export * as AddressGuard from "./sources/AddressGuard.ts"
export * as Source from "./sources/Source.ts"

export { describeGap } from "./request/gaps.ts"
export { describeOmission } from "./domain/omission.ts"
export { RetrySchedule } from "./pipeline/RetrySchedule.ts"
export { PromptCache } from "./request/question.ts"
export { Progress, type ProgressEvent, type Route } from "./domain/Progress.ts"
export { SdkClients, SessionKeys, SessionModel } from "./stages/Models.ts"
export { Workspace } from "./sources/roots.ts"

export { EngineFailed, InvalidPdf, PasswordRequired } from "./domain/pdfErrors.ts"
export { AllModelsFailed } from "./pipeline/Fallback.ts"
export { ProviderError } from "./domain/ProviderError.ts"
export { InvalidSettings } from "./settings/Settings.ts"
export * from "./sources/errors.ts"
export { ContextTooSmall } from "./request/tokens.ts"
export { NoReadableText } from "./stages/Compose.ts"
export { InvalidReply } from "./request/question.ts"
export { CallTimedOut } from "./pipeline/deadline.ts"
export * from "./domain/inputErrors.ts"
export { NoPagesMatched } from "./stages/Load.ts"
export { UnknownSection } from "./stages/Select.ts"
export { NoUsableModel } from "./stages/Models.ts"
export { NativePagesUnsupported, NativePasswordUnsupported, NativePdfUnsuitable } from "./stages/NativeSend.ts"
export { PathNotAllowed, UrlNotAllowed } from "./stages/Policy.ts"
export { InvalidPdfReference, UnsupportedPdfReference } from "./stages/Reference.ts"

export type { StreamEvent } from "./pipeline/stream.ts"
export type { Usage } from "./domain/usage.ts"
export type { BrowseResult } from "./pipeline/browse.ts"
export type { Omission } from "./domain/omission.ts"
export type { ToolDefinition } from "./pipeline/definition.ts"
export type { OutlineEntry, Page, PictureNeed } from "./domain/page.ts"
export type { AskDetails, AskResult, Citation, Coverage, ExtractResult } from "./domain/results.ts"
export type { OutlineResult, ReadPage, ReadResult, TablesResult } from "./pipeline/read.ts"
export type { SearchHit, SearchResult } from "./pipeline/search.ts"
export type { Table } from "./domain/tables.ts"
export type { Location, Origin } from "./domain/location.ts"
export type { Delivery, Gap } from "./request/delivery.ts"
export type {
  AskArguments,
  BrowseArguments,
  OutlineArguments,
  PdfEntry,
  PdfInput,
  ReadArguments,
  SearchArguments,
  TablesArguments,
} from "./domain/arguments.ts"
