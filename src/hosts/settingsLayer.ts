import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Layer from "effect/Layer"
import * as Settings from "../Settings.ts"

/** Settings from an object, or from the path of a JSON5 file. */
export const settingsLayer = (
  settings: Settings.SettingsInput | string | undefined,
): Layer.Layer<Settings.Settings, Settings.InvalidSettings> =>
  typeof settings === "string"
    ? Layer.provide(Settings.layerFile(settings), NodeFileSystem.layer)
    : Settings.layer(settings)
