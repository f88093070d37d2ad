import { pluralOf } from "../api/resources.js";
import { groupBy } from "../../support/group-by.js";
import { object, string, unknown, type Value } from "../../values/value.js";
import { versionOf } from "../api/kinds.js";
import { definitionFor, isNamespacedIn } from "../custom/definitions.js";
import { partialWritesIn } from "../links/partial-writes.js";
import { type Cluster, identityOf } from "../model/cluster.js";
import { coexist, Field } from "../model/field.js";
import { KubeObject } from "../model/object.js";
import { perCluster } from "../model/per-cluster.js";
import type { Release } from "../releases/release.js";
import { terraformIn } from "../sources/terraform.js";
import { unknownAt, withEntries } from "../typed/collections.js";
import { asAdmitted } from "./admitted.js";

/** The group under which a Helm release is offered to policies. No cluster has it. */
export const RELEASE_GROUP = "tfkubelint";
const NEVER_SHOWN = /^(values|set(_\w+)?|repository_password)$/;

/** What a policy is evaluated on. */
export interface Subject {
  readonly source: KubeObject | Release;
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** The plural by which a policy's rules name the kind. */
  readonly resource: string;
  readonly isNamespaced: boolean | undefined;
  /** As the server would show it to a policy. */
  readonly object: () => Field;
}

export function once<T>(compute: () => T): () => T {
  let result: T | undefined;
  return () => (result ??= compute());
}

export function subjectOf(cluster: Cluster, source: KubeObject): Subject {
  const { group = "", apiVersion = "", kind } = source;
  return {
    source,
    group,
    version: versionOf(apiVersion),
    kind,
    resource: definitionFor(cluster, source)?.get("spec", "names", "plural").text ?? pluralOf(kind),
    isNamespaced: isNamespacedIn(cluster, source),
    object: once(() => asAdmitted(cluster, source)),
  };
}

/** Its `spec` holds the resource's own arguments, by their names in Terraform. */
function releaseSubject(source: Release): Subject {
  const { root, name, namespace } = source;
  const { value: written } = root;
  const spec =
    written.kind === "object"
      ? withEntries(written, new Map([...written.entries].filter(([argument]) => !NEVER_SHOWN.test(argument))))
      : written;
  const members: [string, Value][] = [
    ["apiVersion", string(`${RELEASE_GROUP}/v1`)],
    ["kind", string("HelmRelease")],
    [
      "metadata",
      object(
        new Map([
          ["name", name.value],
          ["namespace", namespace.value],
        ]),
      ),
    ],
    ["spec", spec],
  ];
  const shown = root.with(object(new Map(members)));
  return {
    source,
    group: RELEASE_GROUP,
    version: "v1",
    kind: "HelmRelease",
    resource: "helmreleases",
    isNamespaced: true,
    object: () => shown,
  };
}

export const subjectsIn = perCluster((cluster): readonly Subject[] => [
  // The server does not hold policies and bindings to policies, so that a bad one can always be mended.
  ...[...cluster.objects()]
    .filter(
      ({ kind, apiVersion, isCreated }) =>
        isCreated && apiVersion !== undefined && !kind.startsWith("ValidatingAdmissionPolicy"),
    )
    .map((source) => subjectOf(cluster, source)),
  ...cluster.releases.map(releaseSubject),
]);

const namespaces = perCluster((cluster) =>
  groupBy(
    subjectsIn(cluster).filter(({ kind, group }) => kind === "Namespace" && group === ""),
    ({ source }) => identityOf(source.name)?.concat(source.world),
  ),
);

const namespaceWrites = perCluster((cluster) => {
  const terraform = terraformIn(cluster);
  return groupBy(terraform ? partialWritesIn(terraform) : [], ({ target }): KubeObject | undefined => target);
});

/** A resource such as `kubernetes_labels` may or may not have written to a Namespace before an object goes into it. */
function withLaterEntries(cluster: Cluster, { source, object: shown }: Subject): Field {
  const writes = source instanceof KubeObject ? (namespaceWrites(cluster).get(source) ?? []) : [];
  const paths = writes.flatMap(({ body }) =>
    ["labels", "annotations"].flatMap((name) => {
      const map = body.get(name);
      return map.isComplete ? map.entries().map(([key]) => ["metadata", name, key]) : [["metadata", name]];
    }),
  );
  return shown().with(paths.reduce(unknownAt, shown().value));
}

/** The Namespace that a subject lives in. Of one that is made elsewhere, only the name is known. */
export function namespaceObjectOf(cluster: Cluster, { source: { namespace, world } }: Subject): Field {
  const [only, other] = namespaces(cluster).get(identityOf(namespace)?.concat(world) ?? "") ?? [];
  if (only && !other && coexist(only.source.root, namespace)) return withLaterEntries(cluster, only);
  const name = namespace.isAbsent ? unknown() : namespace.value;
  const open = (...entries: [string, Value][]): Value => object(new Map(entries), "object", true);
  const metadata = open(["name", name], ["labels", open(["kubernetes.io/metadata.name", name])]);
  return new Field(open(["metadata", metadata]), { header: namespace.range, when: [] });
}
