import { callContext } from "../../terraform/evaluate/calls.js";
import { callFunction } from "../../terraform/functions/index.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { sketch } from "../../values/describe.js";
import { marked, SENSITIVE } from "../../values/marks.js";
import { list, object, string, unknown, type Value } from "../../values/value.js";
import { decodeYamlDocuments } from "../../values/yaml/decode.js";
import { type Field } from "../model/field.js";
import { fieldIn } from "./resource-owner.js";
import { convertedMembers } from "../typed/collections.js";

// Data sources that only read or split text, and so can be worked out here.

function call(instance: ResourceInstance, name: string, ...args: Value[]): Value {
  const { header } = instance.resource.block;
  const { run } = instance.scope;
  return run.settle(header, () => callFunction(name, args, callContext(header, run, "provider")));
}

function argument(instance: ResourceInstance, name: string, fallback: Value = unknown()): Value {
  return instance.config.entries.get(name) ?? fallback;
}

/** These providers take a map of strings, so `true` reaches the template as "true". */
function templateVariables(instance: ResourceInstance): Value {
  const none = object(new Map());
  const secret = argument(instance, "sensitive_vars", none);
  const all = call(
    instance,
    "merge",
    argument(instance, "vars", none),
    secret === none ? none : marked(secret, SENSITIVE),
  );
  return convertedMembers(all, "string");
}

/** The key that the kubectl provider gives a document in `manifests`. */
function selfLink(document: Field): string {
  const [apiVersion, kind, namespace, name] = [
    ["apiVersion"],
    ["kind"],
    ["metadata", "namespace"],
    ["metadata", "name"],
  ]
    .map((path) => document.get(...path))
    .map((field) => (field.isAbsent ? "" : field.marks?.sensitive ? field.toString() : sketch(field.value)));
  const plural = kind ? kind.toLowerCase() + (kind.endsWith("s") ? "es" : "s") : "";
  return ["", apiVersion === "v1" ? "api" : "apis", apiVersion, namespace && `namespaces/${namespace}`, plural, name]
    .filter((part, index) => index === 0 || part)
    .join("/");
}

function splitDocuments(instance: ResourceInstance, texts: readonly Value[]): Map<string, Value> | undefined {
  const { run } = instance.scope;
  const { header } = instance.resource.block;
  const lists = texts.map((text) =>
    run.settle(header, () => decodeYamlDocuments(text, callContext(header, run), "kubernetes")),
  );
  if (!lists.every((documents) => documents.kind === "list")) return undefined;
  const isOpen = lists.some((documents) => documents.extent === "open");
  const documents = lists.flatMap((found) => found.items.map((document) => marked(document, found.marks)));
  // The exact text is the provider's own; what it decodes to is known.
  const asText = (document: Value, index: number): Value => ({
    kind: "unknown",
    type: "string",
    symbol: `${instance.address}.documents[${index}]`,
    call: { name: "yamlencode", args: [document] },
  });
  const byLink = documents.map((document, index): [string, Value] => [
    selfLink(fieldIn(instance, document)),
    asText(document, index),
  ]);
  return new Map<string, Value>([
    ["documents", list(documents.map(asText), "list", isOpen)],
    ["manifests", object(new Map(byLink), "map", isOpen)],
  ]);
}

function matchingTexts(instance: ResourceInstance): Value[] | undefined {
  const pattern = argument(instance, "pattern");
  // The provider uses Go's own globs: they have no braces, and ** matches one level, as * does.
  if (pattern.kind !== "string" || pattern.value.includes("{")) return undefined;
  const [, folder = "", glob = ""] = /^([^*?[]*\/)?(.*)$/s.exec(pattern.value) ?? [];
  const names = call(instance, "fileset", string(folder || "."), string(glob.replace(/\*+/g, "*")));
  const isRaw = fieldIn(instance).get("disable_template").text === "true";
  if (names.kind !== "list" || names.extent !== "exact") return undefined;
  return names.items.map((name) => {
    const file = marked(string(folder + sketch(name)), pattern.marks);
    return isRaw ? call(instance, "file", file) : call(instance, "templatefile", file, templateVariables(instance));
  });
}

/** This is how a configuration reads a file that the apply writes, so one that is missing is no fault. */
function localFile(instance: ResourceInstance): Value {
  const { header } = instance.resource.block;
  const { run } = instance.scope;
  const context = { ...callContext(header, run), noteFault: () => undefined };
  return run.settle(header, () => callFunction("file", [argument(instance, "filename")], context));
}

/** The attributes of such a data source; nothing for any other. */
export function textAttributes(instance: ResourceInstance): Map<string, Value> | undefined {
  const { mode, type } = instance.resource;
  const content = mode === "resource" && type === "local_file" ? instance.config.entries.get("content") : undefined;
  if (content) return new Map([["content", content]]);
  switch (mode === "data" && type) {
    case "kubectl_file_documents":
      return splitDocuments(instance, [argument(instance, "content")]);
    case "kubectl_path_documents": {
      const texts = matchingTexts(instance);
      return texts && splitDocuments(instance, texts);
    }
    case "local_file":
      return new Map([["content", localFile(instance)]]);
    case "template_file": {
      const template = argument(instance, "template");
      const file = template.call?.name === "file" ? template.call.args[0] : undefined;
      const rendered = call(
        instance,
        file ? "templatefile" : "templatestring",
        file ?? template,
        templateVariables(instance),
      );
      return new Map([["rendered", rendered]]);
    }
    default:
      return undefined;
  }
}
