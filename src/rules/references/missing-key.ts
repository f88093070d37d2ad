import { secretsMadeAs } from "../../kubernetes/links/made-secrets.js";
import { terraformIn } from "../../kubernetes/sources/terraform.js";
import {
  type Cluster,
  defineRule,
  fieldIn,
  type KubeObject,
  nearest,
  type ObjectReference,
  referencesIn,
  type Report,
  type ResourceInstance,
} from "../api.js";

const MAPS = ["data", "stringData", "binaryData"];
/** Annotations and labels that ask a controller to write keys. */
const ASKS_FOR_KEYS = /generat|inject|replicat|reflect|service-account|cert-manager|serving-cert/i;

function mayAddData(instance: ResourceInstance, holder: KubeObject): boolean {
  if (instance.resource.type !== `kubernetes_${holder.kind === "Secret" ? "secret" : "config_map"}_v1_data`)
    return false;
  const [metadata] = fieldIn(instance).get("metadata").items();
  return metadata?.get("name").compare(holder.name) !== "different";
}

function mayGetMoreKeys(cluster: Cluster, holder: KubeObject): boolean {
  const metadata = ["annotations", "labels"].flatMap((map) => holder.get("metadata", map).entries());
  return (
    ["data", "binary_data", ...MAPS].some((map) => holder.leavesToOthers(map)) ||
    metadata.some(([key]) => ASKS_FOR_KEYS.test(key)) ||
    holder.origin.sendsWriteOnlyData() ||
    (terraformIn(cluster)?.instances ?? []).some((instance) => mayAddData(instance, holder)) ||
    (holder.kind === "Secret" && secretsMadeAs(cluster, holder.name, holder.namespace).length > 0)
  );
}

function helpFor(key: string, present: readonly string[]): string {
  const meant = nearest(key, present);
  const choices =
    present.length > 0 && present.length <= 8
      ? `, or use one of ${present.map((other) => `"${other}"`).join(", ")}`
      : "";
  return meant ? `did you mean "${meant}"?` : `add the key${choices}`;
}

/** Keys that the Secret of a Certificate or an ExternalSecret will not have. */
function notMade(cluster: Cluster, { user, kind, name, namespace, keys = [] }: ObjectReference): Report[] {
  const [made, other] = kind === "Secret" ? secretsMadeAs(cluster, name, namespace) : [];
  const isIt =
    made?.name.compare(name) === "same" &&
    made.namespace.compare(namespace) === "same" &&
    made.maker.world === user.world;
  const present = isIt && !other && !cluster.mayHave(kind, name, namespace) ? (made.keys ?? []) : [];
  if (!made || present.length === 0) return [];
  return keys
    .filter(({ text }) => text !== undefined && !present.includes(text))
    .map((key) => ({
      at: key,
      because: [name, made.maker.get("spec", "data")],
      message: `${user} asks for the key ${key}, which ${made.maker} does not put in the Secret ${name}`,
      related: [{ at: made.name, label: "the Secret is made here" }],
      help: helpFor(key.text ?? "", present),
    }));
}

export default defineRule({
  id: "missing-key",
  summary: "A pod or a custom resource can only use keys that the ConfigMap or Secret has",
  level: "error",
  check({ cluster, report }) {
    for (const reference of referencesIn(cluster)) {
      const { user, kind, name, namespace, keys = [], isOptional } = reference;
      if (keys.length === 0 || isOptional) continue;
      const holder = cluster.resolve(user, kind, name, namespace);
      if (!holder) notMade(cluster, reference).forEach(report);
      if (!holder) continue;
      const maps = MAPS.map((map) => holder.get(map));
      for (const key of keys) {
        const { text } = key;
        if (text === undefined || !maps.every((map) => map.get(text).isAbsent)) continue;
        const present = maps.flatMap((map) => map.entries().map(([other]) => other));
        // One without any key is a placeholder that something else fills.
        if (present.length === 0 || mayGetMoreKeys(cluster, holder)) continue;
        // The keys of a map that is sensitive as a whole are part of the secret.
        const shown = maps.some((map) => map.marks?.sensitive) ? [] : present;
        report({
          at: key,
          because: [
            ...maps.map((map) => key.with({ kind: "null", marks: map.marks })),
            ...cluster.evidenceOfMatch(name, holder),
          ],
          message: `${user} asks for the key ${key}, which ${holder} does not have`,
          related: maps
            .filter(({ isWritten }) => isWritten)
            .map((map) => ({ at: { range: map.key.range }, label: `the keys of the ${kind}` })),
          help: helpFor(text, shown),
        });
      }
    }
  },
});
