/** Finds the labels of an XFA form's choices, since its data holds only their codes. */
import { oneLine } from "../strings.ts"
import { childNamed, elementsOf, innerText, type XmlElement, type XmlNode } from "./xml.ts"

interface ChoiceField {
  /** The names from the form's root down to the field. */
  readonly path: string
  /** The name of its value in the data. */
  readonly name: string
  readonly labels: ReadonlyMap<string, string>
}

const textIn = ({ children }: XmlElement): string => oneLine(innerText(children))

const namesIn = (path: string): Array<string> => path.replaceAll(/\[.*?\]/g, "").split(".")

/** A field has a list of the codes that it saves, beside a list of what it shows. */
const listedLabels = (field: ReadonlyArray<XmlElement>): Array<[string, string]> => {
  const lists = field.filter(({ name }) => name === "items")
  const saved = lists.find(({ attributes }) => attributes["save"] === "1")
  const textsOf = (list?: XmlElement): Array<string> => elementsOf(list?.children ?? []).map(textIn)
  const labels = textsOf(lists.find((list) => list !== saved))
  return textsOf(saved).map((code, index) => [code, labels[index] ?? ""])
}

/** Or it takes both from records in the form's data sets. */
const boundLabels = (field: ReadonlyArray<XmlElement>, datasets: ReadonlyArray<XmlNode>): Array<[string, string]> => {
  const { ref, labelRef = "$", valueRef = "$" } = childNamed(field, "bindItems")?.attributes ?? {}
  if (ref === undefined) return []
  const records = namesIn(ref.replace(/^(\$?xfa\.datasets\.|!|\$(?=data\.))/, "")).reduce(
    (parents, name) => parents.flatMap(({ children }) => elementsOf(children).filter((child) => child.name === name)),
    [{ name: "datasets", attributes: {}, children: datasets }] as Array<XmlElement>,
  )
  const read = (record: XmlElement, name: string): string => {
    const element = name === "$" ? record : childNamed(record.children, name)
    return element ? textIn(element) : oneLine(record.attributes[name] ?? "")
  }
  return records.map((record) => [read(record, valueRef), read(record, labelRef)])
}

/** Gives the label of a code at a path in the data, where the form leaves no doubt of it. */
export const labelFinder = (
  form: ReadonlyArray<XmlNode>,
  datasets: ReadonlyArray<XmlNode>,
): ((path: string, code: string) => string | undefined) => {
  const fieldsIn = (nodes: ReadonlyArray<XmlNode>, parent: string): Array<ChoiceField> =>
    elementsOf(nodes).flatMap(({ name: kind, attributes: { name }, children }) => {
      const path = name === undefined ? parent : `${parent}.${name}`
      if (kind !== "field") return fieldsIn(children, path)
      const parts = elementsOf(children)
      const labels = new Map([...boundLabels(parts, datasets), ...listedLabels(parts)].filter(([, label]) => label))
      return [{ path, name: namesIn(childNamed(parts, "bind")?.attributes["ref"] ?? path).at(-1) ?? "", labels }]
    })
  const byName = Map.groupBy(fieldsIn(form, ""), ({ name }) => name)

  return (path, code) => {
    const names = namesIn(path)
    const namesakes = byName.get(names.at(-1) ?? "") ?? []
    const exact = namesakes.filter((field) => field.path.endsWith(`.${names.join(".")}`))
    const labels = new Set((exact.length > 0 ? exact : namesakes).map((field) => field.labels.get(code)))
    // The saved state of a form repeats its fields, and has lists only for those that a script filled.
    if (exact.length > 0) labels.delete(undefined)
    return labels.size === 1 ? [...labels][0] : undefined
  }
}
