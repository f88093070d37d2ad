import { memoized } from "../../support/memo.js";
import { callContext } from "../../terraform/evaluate/calls.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Resource } from "../../terraform/load/module.js";
import { copyWith } from "../../values/copy.js";
import { marked } from "../../values/marks.js";
import { either } from "../../values/symbols.js";
import { NULL, object, type ObjectValue, unknown, type Value } from "../../values/value.js";
import { decodeYamlDocuments } from "../../values/yaml/decode.js";
import { withMember } from "../typed/collections.js";
import { withSides } from "../typed/scalars.js";
import { typedSchema, type TypedSchema } from "../typed/schema.js";
import { toApiObject } from "../typed/to-api.js";
import { openIfPatch } from "./patches.js";
import { ownerOf } from "./resource-owner.js";
import { withSecretsMarked } from "./secret-fields.js";

export function schemaOf({ mode, type }: Resource): TypedSchema | undefined {
  return mode === "ephemeral" ? undefined : typedSchema(mode, type);
}

/** The data source that reads one object of any kind. */
export function isAnyKindSource({ mode, type }: Resource): boolean {
  return mode === "data" && type === "kubernetes_resource";
}

/** How a resource writes its object. Nothing for one that is not one whole object. */
export function syntaxOf(resource: Resource): "typed" | "manifest" | "kubectl" | "kustomization" | undefined {
  if (resource.mode === "resource" && resource.type === "kubernetes_manifest") return "manifest";
  if (resource.mode === "resource" && resource.type === "kubectl_manifest") return "kubectl";
  if (resource.mode === "resource" && resource.type === "kustomization_resource") return "kustomization";
  if (isAnyKindSource(resource)) return "manifest";
  return schemaOf(resource) && "typed";
}

function firstDocument(text: Value, instance: ResourceInstance): Value {
  if (text.kind === "unknown" && text.choice && !text.call)
    return withSides(text, (side) => firstDocument(side, instance));
  const { run } = instance.scope;
  const at = text.at ?? instance.resource.block.header;
  const documents = run.settle(at, () =>
    decodeYamlDocuments(text, { ...callContext(at, run), readsFirstOnly: true }, "kubernetes"),
  );
  // The provider reads the first document and drops the rest.
  return documents.kind === "list"
    ? marked(
        documents.items[0] ??
          (documents.extent === "open"
            ? unknown(text.kind === "unknown" ? text.reason : undefined)
            : unknown("its YAML is empty")),
        documents.marks,
      )
    : documents;
}

function kubectlValue(instance: ResourceInstance): Value {
  const { entries } = instance.config;
  const manifest = firstDocument(entries.get("yaml_body") ?? unknown("it has no yaml_body"), instance);
  const override = entries.get("override_namespace") ?? NULL;
  if (override.kind === "null" || (override.kind === "string" && override.value === "")) return manifest;
  return withMember(manifest, "metadata", (metadata) =>
    withMember(metadata ?? object(new Map()), "namespace", (written) =>
      // An unknown override may be empty, and then overrides nothing.
      written && override.kind === "unknown" && !override.parts && !override.read
        ? copyWith(either(unknown(), override, written), { at: override.at })
        : override,
    ),
  );
}

/** All that is known of the object that `kubernetes_resource` reads is what it asks for. */
function askedFor({ entries }: ObjectValue): Value {
  const blocks = entries.get("metadata");
  const [metadata] = blocks?.kind === "list" && blocks.extent === "exact" ? blocks.items : [];
  const members: [string, Value][] = [
    ["apiVersion", entries.get("api_version") ?? unknown()],
    ["kind", entries.get("kind") ?? unknown()],
    ["metadata", metadata?.kind === "object" ? copyWith(metadata, { extent: "open" }) : unknown()],
  ];
  return object(new Map(members), "object", true);
}

/** The API object that an instance stands for. */
export const objectValue = memoized((instance: ResourceInstance): Value => {
  const { resource, config, scope } = instance;
  const schema = schemaOf(resource);
  const value = scope.run.settle(resource.block.header, () => {
    if (schema) return toApiObject(schema, config);
    if (isAnyKindSource(resource)) return askedFor(config);
    if (syntaxOf(resource) === "kustomization")
      return firstDocument(config.entries.get("manifest") ?? unknown("it has no manifest"), instance);
    return syntaxOf(resource) === "kubectl"
      ? openIfPatch(kubectlValue(instance), instance)
      : (config.entries.get("manifest") ?? unknown("it has no manifest"));
  });
  return withSecretsMarked(value, ownerOf(instance));
});
