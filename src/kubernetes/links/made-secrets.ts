import { groupBy } from "../../support/group-by.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { perCluster } from "../model/per-cluster.js";

/** A Secret that a controller writes for a custom resource. */
export interface MadeSecret {
  readonly maker: KubeObject;
  readonly name: Field;
  readonly namespace: Field;
  /** All its keys, where they are certain. */
  readonly keys: readonly string[] | undefined;
}

function certificateKeys(spec: Field): string[] | undefined {
  const hasMore = ["keystores", "additionalOutputFormats"].some((name) => !spec.get(name).isEmpty);
  return hasMore ? undefined : ["tls.crt", "tls.key", "ca.crt"];
}

function externalSecretKeys(spec: Field): string[] | undefined {
  const [data, template] = [spec.get("data"), spec.get("target", "template")];
  const templated = template.get("data");
  const ownsIt = spec.get("target", "creationPolicy").or("Owner").text === "Owner";
  const isListed = [spec.get("dataFrom"), template.get("templateFrom")].every(({ isEmpty }) => isEmpty);
  const keys = [...data.items().map((item) => item.get("secretKey").text), ...templated.entries().map(([key]) => key)];
  const known = keys.filter((key) => key !== undefined).filter((key) => !key.includes("{{"));
  return ownsIt && isListed && data.isComplete && templated.isComplete && known.length === keys.length
    ? known
    : undefined;
}

/** For each kind: where under `spec` it names its Secret, and how to tell the keys. Without a name, the Secret has its own. */
const MAKERS: readonly (readonly [
  kind: string,
  path: readonly string[],
  keysOf?: (spec: Field) => string[] | undefined,
])[] = [
  ["Certificate.cert-manager.io", ["secretName"], certificateKeys],
  ["ExternalSecret.external-secrets.io", ["target", "name"], externalSecretKeys],
  ["SealedSecret.bitnami.com", ["template", "metadata", "name"]],
  ["VaultStaticSecret.secrets.hashicorp.com", ["destination", "name"]],
];

export const madeSecrets = perCluster((cluster): readonly MadeSecret[] =>
  MAKERS.flatMap(([kind, path, keysOf]) =>
    cluster.objects(kind).map((maker) => {
      const name = maker.get("spec", ...path);
      return {
        maker,
        name: name.isAbsent ? maker.name : name,
        namespace: maker.namespace,
        keys: keysOf?.(maker.get("spec")),
      };
    }),
  ),
);

const byName = perCluster((cluster) => groupBy(madeSecrets(cluster), ({ name }) => name.text ?? ""));

/** The Secrets that controllers write which may be the one of this name and namespace. */
export function secretsMadeAs(cluster: Cluster, name: Field, namespace: Field): MadeSecret[] {
  const candidates = name.text
    ? [name.text, ""].flatMap((text) => byName(cluster).get(text) ?? [])
    : madeSecrets(cluster);
  return candidates.filter(
    (made) => made.name.compare(name) !== "different" && made.namespace.compare(namespace) !== "different",
  );
}
