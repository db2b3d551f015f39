/**
 * The layers that the tool stands on unless a user swaps them. Each is fresh: Effect builds a layer once, whatever it is
 * given, so a second tool in a program would otherwise run on the first one's settings, policy and models.
 */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as PdfEngine from "../engine/PdfEngine.ts"
import * as Provider from "../providers/Provider.ts"
import * as Settings from "../settings/Settings.ts"
import * as AddressGuard from "../sources/AddressGuard.ts"
import * as Source from "../sources/Source.ts"
import * as Compose from "../stages/Compose.ts"
import * as Extract from "../stages/Extract.ts"
import * as Input from "../stages/Input.ts"
import * as Load from "../stages/Load.ts"
import * as Models from "../stages/Models.ts"
import * as NativeSend from "../stages/NativeSend.ts"
import * as Policy from "../stages/Policy.ts"
import * as Reference from "../stages/Reference.ts"
import * as Render from "../stages/Render.ts"
import * as Select from "../stages/Select.ts"
import * as Verify from "../stages/Verify.ts"
import * as Windows from "../stages/Windows.ts"

export type Stages =
  | Input.Input
  | Reference.Reference
  | Policy.Policy
  | Load.Load
  | Models.Models
  | NativeSend.NativeSend
  | Extract.Extract
  | Select.Select
  | Windows.Windows
  | Render.Render
  | Compose.Compose
  | Verify.Verify

/** What the default stages stand on: all that touches the world outside. */
export type Platform = Provider.Provider | PdfEngine.PdfEngine | Source.Source | AddressGuard.AddressGuard | FileSystem

/** The default stages. None depends on another, so any can be swapped alone. */
export const layerStages: Layer.Layer<Stages, Settings.InvalidSettings, Platform | Settings.Settings> = Layer.mergeAll(
  Input.layer,
  Reference.layer,
  Policy.layer,
  Load.layer,
  Models.layer,
  NativeSend.layer,
  Extract.layer,
  Select.layer,
  Windows.layer,
  Render.layer,
  Compose.layer,
  Verify.layer,
).pipe(Layer.fresh)

/** Real files, downloads, PDFium and providers. */
export const layerPlatform: Layer.Layer<Platform, never, Settings.Settings> = Layer.mergeAll(
  Provider.layer,
  PdfEngine.layer,
  Source.layer,
).pipe(Layer.provideMerge([AddressGuard.layer, NodeFileSystem.layer]), Layer.fresh)

/** Settings from an object, or from the path of a JSON5 file. */
export const layerSettings = (
  settings: Settings.SettingsInput | string,
): Layer.Layer<Settings.Settings, Settings.InvalidSettings> =>
  typeof settings === "string"
    ? Layer.provide(Settings.layerFile(settings), NodeFileSystem.layer)
    : Settings.layer(settings)
