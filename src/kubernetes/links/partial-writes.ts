import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { groupOf, isBuiltInGroup } from "../api/kinds.js";
import { identityOf } from "../model/cluster.js";
import { type Field } from "../model/field.js";
import { fieldIn } from "../sources/resource-owner.js";
import type { TerraformCluster, TerraformObject } from "../sources/terraform.js";
import { worldOf } from "../sources/world.js";

/** A resource such as `kubernetes_annotations`, which sets some entries of an object that is already there. */
export interface PartialWrite {
  readonly instance: ResourceInstance;
  /** Its arguments. */
  readonly body: Field;
  readonly kind: string;
  readonly isBuiltIn: boolean;
  /** Equal for those that write to one object. Nothing if its name is not known. */
  readonly identity: string | undefined;
  readonly name: Field;
  /** The object, if this configuration manages it too. */
  readonly target: TerraformObject | undefined;
  readonly parts: readonly WrittenPart[];
}

export interface WrittenPart {
  /** In the object, with the API's names. */
  readonly path: readonly string[];
  readonly entries: readonly (readonly [string, Field])[];
}

const KINDS = new Map([
  ["kubernetes_annotations", undefined],
  ["kubernetes_labels", undefined],
  ["kubernetes_env", undefined],
  ["kubernetes_config_map_v1_data", "ConfigMap"],
  ["kubernetes_secret_v1_data", "Secret"],
]);

function writtenParts(body: Field, kind: string): WrittenPart[] {
  const template = kind === "Pod" ? [] : [...(kind === "CronJob" ? ["spec", "jobTemplate"] : []), "spec", "template"];
  const containers = body.get("init_container").isAbsent ? "containers" : "initContainers";
  const variables = body
    .get("env")
    .items()
    .flatMap((variable) => {
      const { text } = variable.get("name");
      return text === undefined ? [] : [[text, variable.get("value")] as const];
    });
  return [
    { path: ["metadata", "annotations"], entries: body.get("annotations").entries() },
    { path: [...template, "metadata", "annotations"], entries: body.get("template_annotations").entries() },
    { path: ["metadata", "labels"], entries: body.get("labels").entries() },
    { path: [kind === "Secret" ? "stringData" : "data"], entries: body.get("data").entries() },
    { path: [...template, "spec", containers, "env"], entries: variables },
  ].filter(({ entries }) => entries.length > 0);
}

export function partialWritesIn(cluster: TerraformCluster): PartialWrite[] {
  return cluster.instances.flatMap((instance) => {
    if (!KINDS.has(instance.resource.type)) return [];
    const body = fieldIn(instance);
    const kind = KINDS.get(instance.resource.type) ?? body.get("kind").text;
    const [metadata] = body.get("metadata").items();
    if (!kind || !metadata) return [];
    const group = groupOf(body.get("api_version").text ?? "v1");
    const isBuiltIn = isBuiltInGroup(group);
    const qualified = isBuiltIn ? kind : `${kind}.${group}`;
    const [name, written] = [metadata.get("name"), metadata.get("namespace")];
    const world = worldOf(instance);
    const [target] = [written.or("default"), written].flatMap((namespace) =>
      cluster.named({ world, namespace }, qualified, name),
    );
    const identity = identityOf(name, written.or("default"))?.concat(` ${world} ${qualified}`);
    return { instance, body, kind, isBuiltIn, identity, name, target, parts: writtenParts(body, kind) };
  });
}

/** Whether one write certainly leaves out, or changes, an entry that the other sets. */
export function undoes(write: PartialWrite, other: PartialWrite): boolean {
  const { body } = write;
  const variables = body.get("env");
  const isWhole =
    ["annotations", "template_annotations", "labels", "data"].every((name) => body.get(name).isComplete) &&
    variables.isComplete &&
    variables.items().every((variable) => variable.get("name").text !== undefined);
  if (body.get("container").compare(other.body.get("container")) === "different") return true;
  if (body.get("init_container").compare(other.body.get("init_container")) === "different") return true;
  return other.parts.some(({ path, entries }) => {
    const own = new Map(write.parts.find((part) => part.path.join() === path.join())?.entries);
    return entries.some(([key, value]) => (own.has(key) ? own.get(key)?.compare(value) === "different" : isWhole));
  });
}
