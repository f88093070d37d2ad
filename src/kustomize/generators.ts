import { isUtf8 } from "node:buffer";
import path from "node:path";
import type { Range } from "../files/source.js";
import { copyWith } from "../values/copy.js";
import { marked, SENSITIVE } from "../values/marks.js";
import { bool, object, type ObjectValue, string, type Value } from "../values/value.js";
import type { Step } from "./accumulation.js";
import { BuildFailure, neededItems, neededText } from "./errors.js";
import type { RepositoryFiles } from "./files.js";
import { child, entriesAt, standingAt, isBlank, mapOf, textAt, unknownAt, withChild } from "./nodes.js";
import { allIdsOf, describeId, keyOf, type Resource, resourceOf, withValue } from "./resource.js";
import { isEncryptedBySops } from "./yaml.js";

interface Pair {
  readonly key: string;
  readonly keyAt: Range | undefined;
  /** For a file that is no text, its bytes in base64. */
  readonly value: Value;
  readonly isBinary?: boolean;
}

const BASE64_LINE = 70;

function base64Of(bytes: Uint8Array | string): string {
  const text = Buffer.from(bytes).toString("base64");
  return text.length < BASE64_LINE ? text : text.replace(new RegExp(`.{1,${BASE64_LINE}}`, "g"), "$&\n");
}

function textValue(text: string, at: Range | undefined): Value {
  return isEncryptedBySops(text) ? { kind: "unknown", type: "string", at } : copyWith(string(text), { at });
}

/** Kustomize takes all that follows the first `=` as it is, quotes too, so a dotenv library would give other values. */
function pairsInEnvFile(step: Step, files: RepositoryFiles, name: Value): Pair[] {
  const file = files.source(step.locate(name), name.at);
  const isEncrypted = isEncryptedBySops(file.text);
  return [...file.text.matchAll(/^([ \t]*)([^\s#=][^=\r\n]*)(?:=([^\r\n]*))?/gm)].flatMap((match) => {
    const { 0: line, 1: indent = "", 2: key = "", 3: text = "", index } = match;
    const [start, end] = [index + indent.length, index + line.length];
    const value = textValue(text, { file, start: end - text.length, end });
    return isEncrypted && key.startsWith("sops_")
      ? []
      : { key, keyAt: { file, start, end: start + key.length }, value };
  });
}

function literalPair(literal: Value): Pair {
  const [start] = literal.kind === "unknown" ? (literal.parts ?? []) : [];
  const text = start?.kind === "string" && start.value.includes("=") ? start.value : neededText(literal);
  const equals = text.indexOf("=");
  if (equals <= 0) throw new BuildFailure("a literal must be written as key=value", literal.at, 'add the key and "="');
  const value = start
    ? unknownAt(literal)
    : textValue(text.slice(equals + 1).replace(/^(["'])(.*)\1$/s, "$2"), literal.at);
  return { key: text.slice(0, equals), keyAt: literal.at, value: marked(value, literal.marks) };
}

function filePair(step: Step, files: RepositoryFiles, entry: Value): Pair {
  const pieces = neededText(entry).split("=");
  const name = pieces.at(-1) ?? "";
  if (pieces.length > 2 || pieces.includes(""))
    throw new BuildFailure("a file must be written as path or as key=path", entry.at, "correct the entry");
  const file = step.locate(standingAt(entry, string(name)));
  const [key, bytes] = [pieces.length > 1 ? (pieces[0] ?? "") : path.posix.basename(name), files.bytes(file, entry.at)];
  if (!isUtf8(bytes)) return { key, keyAt: entry.at, value: textValue(base64Of(bytes), entry.at), isBinary: true };
  const [source, text] = [files.source(file, entry.at), Buffer.from(bytes).toString()];
  const whole = { file: source, start: 0, end: source.text.length };
  // The spans lead a finding about YAML in the file to its line.
  const spans = [{ offset: text.length - source.text.length, length: source.text.length, at: whole }];
  const value = isEncryptedBySops(text) ? textValue(text, entry.at) : copyWith(string(text, spans), { at: entry.at });
  return { key, keyAt: entry.at, value };
}

function pairsOf(step: Step, files: RepositoryFiles, entry: Value): Pair[] {
  const single = child(entry, "env");
  const pairs = [
    ...[...neededItems(child(entry, "envs")), ...(single && !isBlank(single) ? [single] : [])].flatMap((name) =>
      pairsInEnvFile(step, files, name),
    ),
    ...neededItems(child(entry, "literals")).map(literalPair),
    ...neededItems(child(entry, "files")).map((file) => filePair(step, files, file)),
  ];
  const keys = new Set<string>();
  for (const { key, keyAt } of pairs) {
    if (keys.has(key)) throw new BuildFailure(`the generator has the key "${key}" twice`, keyAt, "remove one of them");
    keys.add(key);
  }
  return pairs;
}

/** Kustomize takes each further line of a value in an env file for a key. We show keys, so we leave out what may be one. */
function isPieceOfValue({ key, value }: Pair): boolean {
  return (
    /^=?$/.test(textAt(value) ?? "-") && /^[A-Za-z\d+/]{12,}$/.test(key) && /[a-z]/.test(key) && /[\d+/]/.test(key)
  );
}

function encoded({ value, isBinary }: Pair): Value {
  if (value.kind !== "string" || isBinary) return marked(value, SENSITIVE);
  return copyWith(string(base64Of(value.value)), {
    at: value.at,
    marks: SENSITIVE,
    call: { name: "base64encode", args: [value] },
  });
}

function mapFrom(entries: readonly (readonly [string, Value])[], at: Range | undefined): ObjectValue | undefined {
  return entries.length > 0 ? copyWith(object(new Map(entries)), { at }) : undefined;
}

/** The ConfigMap or Secret of one entry. `shared` are the kustomization's `generatorOptions`. */
export function generated(
  step: Step,
  files: RepositoryFiles,
  kind: "ConfigMap" | "Secret",
  entry: Value,
  shared?: Value,
): Resource {
  const [name, namespace, own] = [child(entry, "name"), child(entry, "namespace"), child(entry, "options")];
  if (isBlank(name)) throw new BuildFailure(`a generated ${kind} needs a name`, entry.at, "add name");
  const all = pairsOf(step, files, entry);
  const pairs = kind === "Secret" ? all.filter((pair) => !isPieceOfValue(pair)) : all;
  const dataOf = (some: readonly Pair[]): ObjectValue | undefined =>
    mapFrom(
      some.map((pair) => [pair.key, copyWith(kind === "Secret" ? encoded(pair) : pair.value, { key: pair.keyAt })]),
      name?.at,
    );
  const isOn = (option: string): boolean =>
    [own, shared].some((options) => neededText(child(options, option)) === "true");
  const metadata = (map: string): Value | undefined =>
    mapFrom([...entriesAt(shared, map), ...entriesAt(own, map)], name?.at);
  if (kind === "Secret") step.state.secrets = [...step.state.secrets, ...pairs.map(({ value }) => value)];
  const value = mapOf({
    apiVersion: "v1",
    kind,
    metadata: mapOf({
      name,
      namespace: isBlank(namespace) ? undefined : namespace,
      labels: metadata("labels"),
      annotations: metadata("annotations"),
    }),
    ...(kind === "Secret"
      ? {
          type: isBlank(child(entry, "type")) ? "Opaque" : child(entry, "type"),
          data: copyWith(dataOf(pairs) ?? mapOf({}), { extent: pairs.length < all.length ? "open" : "exact" }),
        }
      : {
          data: dataOf(pairs.filter(({ isBinary }) => !isBinary)),
          binaryData: dataOf(pairs.filter(({ isBinary }) => isBinary)),
        }),
    immutable: isOn("immutable") ? bool(true) : undefined,
  });
  return resourceOf(copyWith(value, { at: name?.at }), { needsHash: !isOn("disableNameSuffixHash") });
}

function joined(old: Resource, fresh: Resource, paths: readonly (readonly string[])[]): Resource {
  let { value } = fresh;
  for (const path of paths) {
    const entries = [...entriesAt(old.value, ...path), ...entriesAt(fresh.value, ...path)];
    const before = child(old.value, ...path);
    const isOpen = before?.kind === "unknown" || (before?.kind === "object" && before.extent === "open");
    value = withChild(value, path, isOpen ? object(new Map(entries), "object", true) : mapFrom(entries, value.at));
  }
  for (const name of ["name", "namespace"])
    value = withChild(value, ["metadata", name], child(old.value, "metadata", name));
  return { ...withValue(old, value), needsHash: old.needsHash && fresh.needsHash };
}

/** Adds a generated object, or with the entry's `behavior` puts it together with the one that is there. */
export function absorb({ state }: Step, fresh: Resource, entry: Value): void {
  const behavior = textAt(entry, "behavior");
  const changesOne = behavior === "merge" || behavior === "replace";
  const [key, at, subject] = [keyOf(fresh.id), child(entry, "name")?.at ?? entry.at, describeId(fresh.id)];
  const [old, other] = state.resources.filter((resource) =>
    allIdsOf(resource).some((id) => id.name === fresh.id.name && keyOf(id) === key),
  );
  if (!old && changesOne && state.gaps.length === 0)
    throw new BuildFailure(
      `there is no ${subject} to ${behavior}`,
      at,
      "give it the name and namespace that the base has, or remove behavior",
    );
  if (old && (other || !changesOne))
    throw new BuildFailure(
      `${subject} is there already`,
      at,
      other ? "give it the namespace of one of them" : "set behavior to merge or replace",
    );
  const maps = [
    ["metadata", "labels"],
    ["metadata", "annotations"],
    ...(behavior === "merge" ? [["data"], ["binaryData"]] : []),
  ];
  if (old)
    state.resources = state.resources.map((resource) => (resource === old ? joined(old, fresh, maps) : resource));
  else if (!changesOne) state.resources = [...state.resources, fresh];
  else {
    // It is in a base that we do not see, which may give it more keys.
    const unseen = maps.reduce((value, path) => withChild(value, path, { kind: "unknown" }), fresh.value);
    state.resources = [...state.resources, joined(withValue(fresh, unseen), fresh, maps)];
  }
}
