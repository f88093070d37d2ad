import type { Value } from "../../values/value.js";
import { builtInKind, groupOf, isBuiltInGroup } from "../api/kinds.js";
import { isShippedKindNamespaced } from "../custom/shipped.js";
import type { Origin } from "../origins/origin.js";
import { spelledPath, type TypedSchema } from "../typed/schema.js";
import { Field } from "./field.js";
import type { Owner } from "./owner.js";

/** One Kubernetes object with the API's own field names, however it was written. */
export class KubeObject {
  readonly root: Field;
  readonly apiVersion: string | undefined;
  /** Empty if it is not known. */
  readonly kind: string;
  readonly group: string | undefined;
  /** Of a group that Kubernetes itself serves: not Knative's Service, for one. */
  readonly isBuiltIn: boolean;
  /** A custom kind goes with its group: `HTTPRoute.gateway.networking.k8s.io`. */
  readonly qualifiedKind: string;
  /** Nothing for a custom kind that we do not ship. */
  readonly isNamespaced: boolean | undefined;
  readonly name: Field;
  /** Where it ends up: its origin says what an omitted namespace means. Absent for a cluster-scoped kind. */
  readonly namespace: Field;

  constructor(
    readonly origin: Origin,
    value: Value,
  ) {
    this.root = new Field(value, origin);
    this.apiVersion = this.get("apiVersion").text;
    this.kind = this.get("kind").text ?? "";
    this.group = this.apiVersion === undefined ? undefined : groupOf(this.apiVersion);
    this.isBuiltIn = origin.schema !== undefined || (this.group !== undefined && isBuiltInGroup(this.group));
    this.qualifiedKind = this.isBuiltIn ? this.kind : `${this.kind}.${this.group}`;
    this.isNamespaced =
      origin.schema?.namespaced ??
      builtInKind(this.apiVersion ?? "", this.kind)?.namespaced ??
      isShippedKindNamespaced(this.group ?? "", this.kind);
    this.name = this.get("metadata", "name");
    const namespace = this.get("metadata", "namespace");
    this.namespace = this.isNamespaced ? origin.namespaceOf(namespace) : namespace;
  }

  get owner(): Owner {
    return this.origin.owner;
  }

  /** For a typed resource: its arguments. */
  get schema(): TypedSchema | undefined {
    return this.origin.schema;
  }

  /** Objects in different worlds may be in different clusters. */
  get world(): string {
    return this.owner.world;
  }

  get(...path: readonly string[]): Field {
    return this.root.get(...path);
  }

  /** The configuration makes it. A data source only reads one, and a default service account is adopted. */
  get isCreated(): boolean {
    return this.owner.mode === "creates";
  }

  /** Whether its owner may leave a field to others, as with `ignore_changes` or `computed_fields`. */
  leavesToOthers(...path: readonly string[]): boolean {
    return this.owner.lifecycle.ignored.some((steps) =>
      steps.slice(0, path.length).every((step, index) => step === "*" || step === path[index]),
    );
  }

  /** The name of a field as the user writes it: `path_type` or `pathType`. */
  spell(field: Field): string {
    const path = field.path.filter((step) => typeof step === "string");
    return (this.schema ? spelledPath(this.schema, path) : path).at(-1) ?? "";
  }

  /** For a message: `Service "web"`. */
  toString(): string {
    const { value } = this.name;
    const isNamed = value.kind !== "null" && (value.kind !== "unknown" || value.parts !== undefined);
    // A name too long to show is usually an expression, and then the resource's address is clearer.
    const name = isNamed && this.name.toString();
    return `${this.kind || "object"} ${name && !(value.kind === "unknown" && name.endsWith('…"')) ? name : this.owner.name}`;
  }
}

/** Whether a document is a CustomResourceDefinition. */
export function isDefinition(document: Value): boolean {
  const kind = document.kind === "object" ? document.entries.get("kind") : undefined;
  return kind?.kind === "string" && kind.value === "CustomResourceDefinition";
}
