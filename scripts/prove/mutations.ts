import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { type Finding, lint, overlay } from "../../src/index.js";
import { type ApiServer, DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import { type ApiObject, collectionOf } from "../lab/discovery.js";
import { type Mutant, mutantsOf } from "./mutants.js";
import { readRecording } from "./object-suites.js";
import type { Proof } from "./proof.js";

const SAMPLE = 2000;
const LEAST_SHARE = 0.9;
/** The rules were written against the misses of this seed. */
const TUNED_SEED = "1";

const COMMON_KINDS = new Set([
  ...["Pod", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "HorizontalPodAutoscaler"],
  ...["PodDisruptionBudget", "Service", "Ingress", "NetworkPolicy", "Namespace", "ConfigMap", "Secret"],
  ...["ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "ResourceQuota", "LimitRange"],
  ...["PersistentVolume", "PersistentVolumeClaim", "StorageClass"],
]);
/** Admission looks these up for a pod. */
const LOOKED_UP = new Set(["Namespace", "PriorityClass", "RuntimeClass"]);

/** The rules that say that the API server rejects an object. */
const REJECTION_RULES = new Set([
  ...["manifest-schema", "invalid-value", "invalid-name", "invalid-label", "invalid-quantity", "invalid-schedule"],
  ...["selector-mismatch", "service-ports", "mount-without-volume", "duplicate-name", "env-value-conflict"],
  ...["request-exceeds-limit", "job-restart-policy", "secret-required-keys", "disruption-budget-conflict"],
  ...["invalid-combination", "removed-api", "ingress-path"],
]);

// A conflict of names is found after validation. Other refusals are about the state of the cluster.
const ACCEPTED = new Set([201, 409]);
const REJECTED = new Set([400, 422]);

/** A stored object as a client would send it: the server labels a Job's pods itself. */
function asSent(object: ApiObject): ApiObject {
  if (object.kind !== "Job") return object;
  const generated = /(^|\/)(controller-uid|job-name|selector|manualSelector)$/;
  return JSON.parse(
    JSON.stringify(object, (key, value: unknown) => (generated.test(key) ? undefined : value)),
  ) as ApiObject;
}

function sampled(mutants: readonly Mutant[], seed: string): Mutant[] {
  const ranked = mutants.map(
    (one) =>
      [
        createHash("sha1")
          .update(seed + one.change)
          .digest("hex"),
        one,
      ] as const,
  );
  return ranked
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, SAMPLE)
    .map(([, mutant]) => mutant);
}

/** The errors and warnings for each mutant, written as a `kubectl_manifest`, which sends an object as it is. */
async function findingsFor(mutants: readonly Mutant[]): Promise<Finding[][]> {
  const cwd = resolve("/mutants");
  const files = mutants.map(({ object }, index): [string, string] => [
    join(cwd, String(index), "main.tf"),
    `resource "kubectl_manifest" "it" {\n  yaml_body = yamlencode(${JSON.stringify(object).replaceAll("${", "$$${")})\n}\n`,
  ]);
  const kubernetesVersion = DEFAULT_KUBERNETES.replace(/\.\d+$/, "");
  const { findings, errors } = await lint({ cwd, fileSystem: overlay(new Map(files)), kubernetesVersion });
  if (errors.length > 0) throw new Error(JSON.stringify(errors.slice(0, 3)));
  const found = mutants.map((): Finding[] => []);
  for (const finding of findings)
    if (REJECTION_RULES.has(finding.rule) && finding.level !== "note")
      found[parseInt(finding.location.file)]?.push(finding);
  return found;
}

async function measure(server: ApiServer, seed: string): Promise<string[]> {
  const stored = Object.values(readRecording("current")).map(asSent);
  const collections = new Map<string, string>();
  const keyOf = ({ apiVersion, kind, metadata }: ApiObject): string => `${apiVersion} ${kind} ${metadata.namespace}`;
  const post = (object: ApiObject, query = "?dryRun=All&fieldValidation=Strict"): ReturnType<ApiServer["request"]> =>
    server.request("POST", `${collections.get(keyOf(object))}${query}`, object);
  for (const object of stored) collections.set(keyOf(object), await collectionOf(server, object));
  for (const object of stored) if (LOOKED_UP.has(object.kind)) await post(object, "");

  const failures: string[] = [];
  const originals = stored.filter(({ kind }) => COMMON_KINDS.has(kind));
  for (const object of originals) {
    const { status, body } = await post(object);
    if (!ACCEPTED.has(status))
      failures.push(`The unchanged ${object.kind} ${object.metadata.name} is refused: ${body}`);
  }
  const all = originals.flatMap((object) => [...mutantsOf(object)]);
  const tunedOn = new Set(sampled(all, TUNED_SEED));
  // Another seed draws only from the changes that the rules were not written against.
  const mutants =
    seed === TUNED_SEED
      ? [...tunedOn]
      : sampled(
          all.filter((one) => !tunedOn.has(one)),
          seed,
        );
  const findings = await findingsFor(mutants);
  const count = { rejected: 0, reported: 0, accepted: 0, falseAlarms: 0 };
  for (const [index, { object, change }] of mutants.entries()) {
    const { status, body } = await post(object);
    const found = findings[index] ?? [];
    const error = found.find(({ level }) => level === "error");
    if (ACCEPTED.has(status)) {
      count.accepted += 1;
      if (error) count.falseAlarms += 1;
      if (error) failures.push(`The server accepts ${change}, and ${error.rule} says: ${error.message}`);
    } else if (REJECTED.has(status)) {
      count.rejected += 1;
      if (found.length > 0) count.reported += 1;
      else console.log(`missed ${change}: ${(JSON.parse(body) as { message: string }).message.slice(0, 600)}`);
    }
  }
  const share = count.reported / count.rejected;
  console.log(
    `Seed ${seed}: ${mutants.length} of ${all.length} changes to ${originals.length} objects. ` +
      `Rejected ${count.rejected}, reported ${count.reported} (${(100 * share).toFixed(1)}%). ` +
      `Accepted ${count.accepted}, with an error ${count.falseAlarms}.`,
  );
  return share >= LEAST_SHARE ? failures : [...failures, `Less than ${100 * LEAST_SHARE}% of rejections are reported`];
}

/** Changes valid objects one field at a time, and compares what the API server rejects with what we report. */
export const proveMutations: Proof = () =>
  withServer(DEFAULT_KUBERNETES, (server) => measure(server, process.env["SEED"] ?? TUNED_SEED));
