import type { ProviderModel } from "../../terraform/instances/configuration.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { marked } from "../../values/marks.js";
import { object, string, type Value } from "../../values/value.js";
import { type Field } from "../model/field.js";
import { buildsKustomization } from "./handing-over.js";
import { builtAttributes } from "./kustomize/provider.js";
import { fieldIn } from "./resource-owner.js";
import { KubeObject } from "../model/object.js";
import { resourceOrigin } from "../origins/resources.js";
import type { ChartSettings } from "../releases/chart-store.js";
import { releaseOf } from "./helm/helm-release.js";
import { templateAttributes } from "./helm/template-output.js";
import { readableAttributes } from "../typed/attributes.js";
import type { TypedSchema } from "../typed/schema.js";
import { textAttributes } from "./documents.js";
import { isAnyKindSource, objectValue, schemaOf, syntaxOf } from "./object-value.js";

type Attributes = Map<string, Value>;

function isScalar({ value }: Field): boolean {
  return value.kind === "string" || value.kind === "number" || value.kind === "unknown";
}

function scalars(fields: Readonly<Record<string, Field>>): Attributes {
  return new Map(
    Object.entries(fields)
      .filter(([, field]) => isScalar(field))
      .map(([name, field]) => [name, marked(field.value, field.marks)]),
  );
}

function typedAttributes(instance: ResourceInstance, schema: TypedSchema): Attributes {
  const attributes = readableAttributes(schema, instance.config);
  const [metadata] = fieldIn(instance, attributes).get("metadata").items();
  const parts =
    metadata &&
    (schema.namespaced ? [metadata.get("namespace").or("default"), metadata.get("name")] : [metadata.get("name")]);
  const entries = new Map(attributes.entries);
  const [first, second] = parts?.every(isScalar) ? parts.map(({ value }) => value) : [];
  if (first) entries.set("id", second ? concatenate([first, string("/"), second]) : first);
  return entries;
}

/** What the server stores: what was sent, and anything more. */
function asStored(value: Value): Value {
  if (value.kind === "list") return copyWith(value, { items: value.items.map(asStored) });
  if (value.kind !== "object") return value;
  const entries = [...value.entries].filter(([, member]) => member.kind !== "null" && !member.when);
  return copyWith(value, {
    extent: "open",
    symbol: undefined,
    entries: new Map(entries.map(([name, member]) => [name, asStored(member)])),
  });
}

function attributesOf(instance: ResourceInstance, charts: ChartSettings | undefined): Attributes | undefined {
  const { resource } = instance;
  const schema = schemaOf(resource);
  if (schema) return typedAttributes(instance, schema);
  if (isAnyKindSource(resource)) return new Map(instance.config.entries).set("object", asStored(objectValue(instance)));
  const syntax = syntaxOf(resource);
  if (syntax === "manifest") {
    const manifest = objectValue(instance);
    return new Map([
      ["manifest", manifest],
      ["object", asStored(manifest)],
    ]);
  }
  const origin = resourceOrigin(instance);
  if (origin) {
    const { root, name, namespace } = new KubeObject(origin, objectValue(instance));
    return scalars({ name, namespace, kind: root.get("kind"), api_version: root.get("apiVersion") });
  }
  const release = releaseOf(instance, charts);
  if (release && resource.mode === "data") return release.chart && templateAttributes(release.chart);
  if (release) {
    const { name, namespace, root } = release;
    return scalars({ name, namespace, id: name, chart: root.get("chart") });
  }
  return buildsKustomization(resource) ? builtAttributes(instance) : textAttributes(instance);
}

/** Tells Terraform's evaluator what references to Kubernetes, kubectl and Helm resources give. */
export function kubernetesProviders(charts?: ChartSettings): ProviderModel {
  return {
    attributes(instance) {
      const attributes = attributesOf(instance, charts);
      return attributes && object(attributes);
    },
  };
}
