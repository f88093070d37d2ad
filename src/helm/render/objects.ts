import { posix } from "node:path";
import { copyWith } from "../../values/copy.js";
import type { Value } from "../../values/value.js";
import type { Chart } from "../chart/chart.js";
import { globTest } from "../chart/glob.js";
import { memberOf, TEXT_FIELDS, textIn } from "../chart/metadata.js";
import { Context } from "../data/context.js";
import { type Data, Dict, dict, MAP_OF_STRINGS, type Method, Text, Unknown } from "../data/data.js";
import { dataOf } from "../data/from-value.js";
import { plain } from "../data/inspect.js";
import { piecesOf } from "../data/text.js";
import { printed } from "../data/print.js";
import { withName } from "../functions/define.js";
import { textOfBytes } from "../functions/encodings.js";
import { type ActiveNode, dataAt } from "../values/coalesce.js";
import { writeYaml } from "../yaml/write.js";

// Helm's built-in objects: `.Release`, `.Chart`, `.Files` and the rest.

const OTHER_FIELDS = ["sources", "keywords", "maintainers", "annotations", "dependencies"];

function fieldName(key: string): string {
  return key === "apiVersion" ? "APIVersion" : key === "url" ? "URL" : key.charAt(0).toUpperCase() + key.slice(1);
}

function withoutPlaces(value: Value): Data {
  if (value.kind === "list") return value.items.map(withoutPlaces);
  if (value.kind === "object") return new Dict([...value.entries].map(([key, member]) => [key, withoutPlaces(member)]));
  return value.kind === "null" ? null : textIn(value);
}

function struct(members: Dict, name: string): Dict {
  const fields = Object.fromEntries([...members].map(([key, member]) => [fieldName(key), member]));
  return dict(fields, { name, isStruct: true, encoded: () => new Unknown() });
}

function chartObject({ chart, name }: ActiveNode, isRoot: boolean): Dict {
  const members = new Dict(
    [...TEXT_FIELDS, ...OTHER_FIELDS].map((key) => [key, withoutPlaces(memberOf(chart.metadata, key))]),
  );
  for (const key of TEXT_FIELDS) members.set(key, members.get(key) ?? "");
  for (const key of ["sources", "keywords"]) members.set(key, members.get(key) ?? []);
  const [maintainers, annotations] = [members.get("maintainers"), members.get("annotations")];
  const texts = annotations instanceof Dict ? [...annotations].map(([key, text]) => [key, text ?? ""] as const) : [];
  members
    .set("name", name)
    .set("isRoot", isRoot)
    .set("deprecated", textIn(memberOf(chart.metadata, "deprecated")) === "true")
    .set("annotations", dict(Object.fromEntries(texts), MAP_OF_STRINGS))
    .set("dependencies", chart.dependencies.length > 0 ? new Unknown() : [])
    .set(
      "maintainers",
      Array.isArray(maintainers)
        ? maintainers.map((one) => (one instanceof Dict ? struct(one, "*chart.Maintainer") : one))
        : [],
    );
  return struct(members, "chart.Metadata");
}

function filesObject(chart: Chart, names: readonly string[], isEditable: boolean): Dict {
  const files = new Dict();
  const bytesOf = (name: string): Uint8Array => (files.has(name) && chart.files.get(name)?.read()) || new Uint8Array();
  const textOf = (name: string): Data => {
    const text = textOfBytes(bytesOf(name));
    return text && typeof text === "string" ? chart.text(name, isEditable) : text;
  };
  // As a struct it counts as true.
  const bytesObject = (name: string, exists = files.has(name)): Dict =>
    dict({}, { name: "[]uint8", isStruct: exists, text: () => textOf(name), encoded: () => new Unknown() });
  const byBaseName = (encode: (name: string) => Data): Data =>
    writeYaml(new Dict(names.map((name) => [posix.basename(name), encode(name)])));
  const lines = (name: string): Data => {
    const text = plain(textOf(name));
    return typeof text === "string" ? (text ? text.replace(/\n$/, "").split("\n") : []) : text;
  };
  for (const name of names) files.set(name, bytesObject(name, true));
  const methods = new Map<string, Method>([
    ["Get", withName(textOf)],
    ["GetBytes", withName(bytesObject)],
    ["Lines", withName(lines)],
    ["Glob", withName((pattern) => filesObject(chart, names.filter(globTest(pattern)), isEditable))],
    ["AsConfig", () => byBaseName(textOf)],
    ["AsSecrets", () => byBaseName((name) => Buffer.from(bytesOf(name)).toString("base64"))],
  ]);
  files.type = { name: "engine.files", methods, zero: bytesObject(""), encoded: () => new Unknown() };
  return files;
}

/** The release's name is in every object, but it is not what makes a chart's object wrong. So it has no place. */
function unplaced(value: Value): Text {
  const pieces = piecesOf(printed(dataOf(value)));
  return new Text(
    pieces.map((piece) => ({
      ...piece,
      source: piece.source && copyWith(piece.source, { at: undefined, key: undefined, from: piece.source }),
    })),
  );
}

function asValues(values: Dict): Dict {
  const methods = new Map<string, Method>([
    ["AsMap", () => Object.assign(new Dict(values), values, { type: undefined })],
    ["Table", withName((path) => dataAt(values, path))],
    ["PathValue", withName((path) => dataAt(values, path))],
    ["YAML", () => new Unknown()],
  ]);
  values.type = { name: "chartutil.Values", methods };
  return values;
}

/** The dot at the top of each chart's templates. */
export function contextsOf(
  root: ActiveNode,
  allValues: Dict,
  release: { name: Value; namespace: Value; isEditable(chart: Chart): boolean },
  capabilities: Dict,
): Map<ActiveNode, Context> {
  const contexts = new Map<ActiveNode, Context>();
  const shared = {
    Capabilities: capabilities,
    Release: dict({
      Name: unplaced(release.name),
      Namespace: unplaced(release.namespace),
      Service: "Helm",
      IsInstall: true,
      IsUpgrade: false,
      Revision: 1n,
    }),
  };
  const add = (node: ActiveNode, values: Dict): Dict => {
    const subcharts = new Dict(node.children.map((child) => [child.name, add(child, values.get(child.name) as Dict)]));
    subcharts.isOpen = node.missing.length > 0;
    const context = new Context(
      Object.entries({
        ...shared,
        Values: asValues(values),
        Chart: chartObject(node, node === root),
        Files: filesObject(node.chart, node.chart.otherNames, release.isEditable(node.chart)),
        Subcharts: subcharts,
      }),
    );
    contexts.set(node, context);
    return context;
  };
  add(root, allValues);
  return contexts;
}
