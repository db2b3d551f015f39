/** Reads the value that a form field shows. */
import type { Field } from "../../../layout/content.ts"
import type { Box } from "../../../layout/geometry.ts"
import type { Handle } from "../api.ts"
import { eachAnnotation, type LoadedPage, WIDGET } from "../file.ts"
import { oneLine, tidy } from "../strings.ts"
import { appearanceText } from "./appearance.ts"

const FieldType = { button: 1, checkBox: 2, radio: 3, combo: 4, list: 5, text: 6, signature: 7 } as const
const TYPE_NAMES: Readonly<Record<number, string>> = {
  [FieldType.combo]: "Ch",
  [FieldType.list]: "Ch",
  [FieldType.text]: "Tx",
}
const ABSENT = 0
const PASSWORD = 1 << 13
/** Of one length, whatever the password's. */
const MASK = "••••••"

/** What `separateNamesakes` adds to a name. */
const SUFFIX = /\.?\ue000\d+$/

let renamed = 0

const chosenLabels = ({ api, memory, form }: LoadedPage, widget: Handle): string =>
  Array.from({ length: api.FPDFAnnot_GetOptionCount(form, widget) }, (_, index) => index)
    .filter((index) => api.FPDFAnnot_IsOptionSelected(form, widget, index))
    .map((index) => oneLine(memory.utf16((...out) => api.FPDFAnnot_GetOptionLabel(form, widget, index, ...out))))
    .join(", ")

/** A program that fills in a form may set a box's value, and leave its appearance as it was. */
const isTicked = ({ api, memory, form }: LoadedPage, widget: Handle): boolean => {
  if (api.FPDFAnnot_IsChecked(form, widget)) return true
  const value = memory.utf16((...out) => api.FPDFAnnot_GetStringValue(widget, memory.constant("V"), ...out))
  const whenTicked = memory.utf16((...out) => api.FPDFAnnot_GetFormFieldExportValue(form, widget, ...out))
  return value !== "" && value !== "Off" && value === whenTicked
}

/**
 * PDFium gives all the fields of one name the value of the first, but copies of a form that were joined into one file
 * each have their own. A widget with a name of its own becomes a field, whose value PDFium seeks among its parents.
 */
export const separateNamesakes = (page: LoadedPage): void => {
  const { api, memory, form, handle } = page
  const before = renamed
  const set = (widget: Handle, key: string, value: string): void => {
    const text = memory.copy(Buffer.from(`${value}\0`, "utf16le"))
    api.FPDFAnnot_SetStringValue(widget, memory.constant(key), text)
    api.free(text)
  }
  eachAnnotation(page, handle, (widget, subtype) => {
    const type = subtype === WIDGET ? TYPE_NAMES[api.FPDFAnnot_GetFormFieldType(form, widget)] : undefined
    if (type === undefined || api.FPDFAnnot_GetFormControlCount(form, widget) <= 1) return
    const name = memory.utf16((...out) => api.FPDFAnnot_GetStringValue(widget, memory.constant("T"), ...out))
    if (SUFFIX.test(name)) return
    set(widget, "T", `${name}\ue000${++renamed}`)
    set(widget, "FT", type)
  })
  if (renamed === before) return
  api.FORM_OnBeforeClosePage(handle, form)
  api.FORM_OnAfterLoadPage(handle, form)
}

const valueOf = (page: LoadedPage, widget: Handle, type: number): Field["value"] => {
  const { api, memory, form } = page
  const stored = (): string => tidy(memory.utf16((...out) => api.FPDFAnnot_GetFormFieldValue(form, widget, ...out)))
  const drawn = (): string => tidy(appearanceText(page, widget))
  switch (type) {
    case FieldType.checkBox:
    case FieldType.radio:
      return isTicked(page, widget)
    case FieldType.combo:
    case FieldType.list:
      return chosenLabels(page, widget) || stored()
    case FieldType.signature: {
      const isSigned = api.FPDFAnnot_GetValueType(widget, memory.constant("V")) !== ABSENT
      return isSigned ? oneLine(`(signed) ${drawn()}`) : drawn()
    }
    case FieldType.text:
      return api.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD ? stored() && MASK : stored() || drawn()
    default:
      return drawn()
  }
}

/** Undefined for a push button, and for a field with no area, though a signature counts even without one. */
export const readField = (page: LoadedPage, widget: Handle, box: Box): Field | undefined => {
  const { api, memory, form } = page
  const type = api.FPDFAnnot_GetFormFieldType(form, widget)
  const hasArea = box.left < box.right && box.top < box.bottom
  if (type === FieldType.button || (!hasArea && type !== FieldType.signature)) return undefined
  const name =
    oneLine(memory.utf16((...out) => api.FPDFAnnot_GetFormFieldAlternateName(form, widget, ...out))) ||
    oneLine(memory.utf16((...out) => api.FPDFAnnot_GetFormFieldName(form, widget, ...out)).replace(SUFFIX, ""))
  return { ...box, name, value: valueOf(page, widget, type) }
}
