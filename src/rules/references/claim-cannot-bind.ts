import { amountOf } from "../../kubernetes/api/quantity.js";
import {
  type Cluster,
  comesBefore,
  defineRule,
  type Field,
  groupBy,
  identityOf,
  type KubeObject,
  NULL,
  referencesIn,
  type Report,
  slipOf,
  TerraformObject,
} from "../api.js";

/** A field of a claim, the field of a volume that does not satisfy it, and what the volume does, in words. */
type Misfit = readonly [asked: Field, offered: Field, words: string];

function classOf(object: KubeObject): Field {
  const annotation = object.get("metadata", "annotations", "volume.beta.kubernetes.io/storage-class");
  return annotation.isWritten ? annotation : object.get("spec", "storageClassName");
}

function misfitOf(claim: KubeObject, volume: KubeObject): Misfit | undefined {
  const modes = volume.get("spec", "accessModes");
  const mode = claim
    .get("spec", "accessModes")
    .items()
    .find((asked) => modes.items().every((one) => one.compare(asked) === "different"));
  if (mode && modes.isComplete) return [mode, modes, `lacks the access mode ${mode}`];
  const [size, capacity] = [
    claim.get("spec", "resources", "requests", "storage"),
    volume.get("spec", "capacity", "storage"),
  ];
  const [wanted, held] = [size, capacity].map(({ text }) => (text === undefined ? undefined : amountOf(text)));
  if (wanted !== undefined && held !== undefined && wanted > held)
    return [size, capacity, `holds ${capacity}, which is less than ${size}`];
  const [asked, offered] = [classOf(claim), classOf(volume)];
  if (!asked.isAbsent && asked.or("").compare(offered.or("")) === "different")
    return [
      asked,
      offered,
      offered.isEmpty ? `has no class, and the claim asks for ${asked}` : `is of the class ${offered}, not ${asked}`,
    ];
  const [use, form] = [
    claim.get("spec", "volumeMode").or("Filesystem"),
    volume.get("spec", "volumeMode").or("Filesystem"),
  ];
  return use.compare(form) === "different" ? [use, form, `has the volume mode ${form}, not ${use}`] : undefined;
}

function misfitReport(claim: KubeObject, volume: KubeObject, [at, offered, words]: Misfit): Report {
  return {
    at,
    message: `${claim} stays pending: ${volume} ${words}`,
    related: [{ at: offered, label: "what the volume offers" }],
    help: "change the claim or the volume, so that they agree",
  };
}

function namedVolumeFault(cluster: Cluster, claim: KubeObject, volume: KubeObject): Report | undefined {
  const [name, holder] = [claim.get("spec", "volumeName"), volume.get("spec", "claimRef", "name")];
  const because = cluster.evidenceOfMatch(name, volume);
  // A volume that is reserved for the claim binds without any check.
  if (!holder.isAbsent && holder.compare(claim.name) !== "different") return undefined;
  const misfit: Misfit | undefined = holder.isAbsent
    ? misfitOf(claim, volume)
    : [name, holder, `is reserved for the claim ${holder}`];
  if (misfit) return { ...misfitReport(claim, volume, misfit), because };
  const [asked, offered] = [classOf(claim), classOf(volume)];
  if (!asked.isAbsent || !offered.text) return undefined;
  return {
    ...misfitReport(claim, volume, [
      name,
      offered,
      `is of the class ${offered}, and the claim names none; that works only if it is the cluster's default class`,
    ]),
    because: [...because, asked],
    level: "note",
  };
}

/** A claim that names no volume, of a class that only the volumes here have. */
function classFault(claim: KubeObject, volumes: readonly KubeObject[], storageClass?: KubeObject): Report | undefined {
  if (storageClass && storageClass.get("provisioner").text !== "kubernetes.io/no-provisioner") return undefined;
  const [first] = volumes;
  const misfit = first && misfitOf(claim, first);
  if (!misfit || !volumes.every((volume) => volume.get("spec", "claimRef").isAbsent && misfitOf(claim, volume)))
    return undefined;
  const found = misfitReport(claim, first, misfit);
  return {
    ...found,
    level: storageClass ? "warning" : "note",
    message: `${found.message}, and no other volume of its class here fits`,
  };
}

/** Such a class binds a claim only once a pod uses it, and the pods wait for the claim. */
function deadlock(claim: KubeObject, storageClass: KubeObject, users: readonly KubeObject[]): Report | undefined {
  if (!(claim instanceof TerraformObject) || !claim.schema) return undefined;
  const [mode, waits] = [storageClass.get("volumeBindingMode"), claim.argument("wait_until_bound").or("true")];
  const [user] = users;
  if (mode.text !== "WaitForFirstConsumer" || waits.text !== "true" || !user) return undefined;
  // The scheduler sets this annotation for the first pod, and a user who sets it needs no pod.
  if (!claim.get("metadata", "annotations", "volume.kubernetes.io/selected-node").isAbsent) return undefined;
  if (!users.every(({ owner }) => comesBefore(claim.owner, owner))) return undefined;
  return {
    at: classOf(claim),
    because: [waits],
    message: `${claim} is bound only once a pod uses it, but Terraform waits for that before it creates ${user}`,
    related: [{ at: mode, label: "binds when a pod is scheduled" }],
    help: "set wait_until_bound = false",
  };
}

/** A volume of that name may exist elsewhere, so this needs one here that no claim names. */
function wrongName(claim: KubeObject, [volume, other]: readonly KubeObject[]): Report | undefined {
  const at = claim.get("spec", "volumeName");
  if (!volume?.name.text || other || !at.text) return undefined;
  const isSlip = at.compare(claim.name) === "same" || slipOf(at.text, [volume.name.text]) !== undefined;
  return {
    at,
    level: isSlip ? "warning" : "note",
    message: `${claim} names the volume ${at}, which nothing here makes`,
    related: [{ at: volume.name, label: "no claim names this volume" }],
    help: `did you mean ${volume.name}?`,
  };
}

export default defineRule({
  id: "claim-cannot-bind",
  summary: "A PersistentVolumeClaim must fit the volume that it is meant for",
  level: "error",
  check({ cluster, report }) {
    const claims = [...cluster.objects("PersistentVolumeClaim")];
    if (claims.length === 0) return;
    const volumes = [...cluster.objects("PersistentVolume")];
    const keyOf = ({ world }: KubeObject, field: Field): string => `${world} ${identityOf(field)}`;
    const named = new Set(claims.map((claim) => keyOf(claim, claim.get("spec", "volumeName"))));
    const unclaimed = groupBy(volumes, (volume) => (named.has(keyOf(volume, volume.name)) ? undefined : volume.world));
    const offers = groupBy(
      volumes,
      (volume) =>
        ["storageClassName", "accessModes", "capacity", "volumeMode", "claimRef"]
          .map((name) => keyOf(volume, volume.get("spec", name)))
          .join() + keyOf(volume, classOf(volume)),
    );
    const byClass = groupBy(
      [...offers.values()].flatMap((alike) => alike.slice(0, 1)),
      (volume) => keyOf(volume, classOf(volume)),
    );
    const reserved = groupBy(volumes, (volume) => {
      const holder = volume.get("spec", "claimRef", "name");
      return holder.isAbsent ? undefined : (holder.text ?? "");
    });
    // Such a volume is bound at once, whatever the class says.
    const mayHaveReservedVolume = ({ name, namespace }: KubeObject): boolean =>
      (name.text === undefined
        ? [...reserved.values()].flat()
        : [name.text, ""].flatMap((key) => reserved.get(key) ?? [])
      )
        .map((volume) => volume.get("spec", "claimRef"))
        .some(
          (holder) =>
            holder.get("name").compare(name) !== "different" &&
            holder.get("namespace").or("default").compare(namespace) !== "different",
        );
    const users = groupBy(referencesIn(cluster), ({ user, kind, name }) =>
      kind === "PersistentVolumeClaim" ? cluster.resolve(user, kind, name)?.owner.address : undefined,
    );
    for (const claim of claims) {
      const [name, className] = [claim.get("spec", "volumeName"), classOf(claim)];
      const clusterWide = (kind: string, field: Field): KubeObject | undefined =>
        cluster.named(claim, kind, field, field.with(NULL))[0];
      let found: Report | undefined;
      if (name.isEmpty) {
        if (className.isEmpty || !identityOf(className) || mayHaveReservedVolume(claim)) continue;
        const storageClass = clusterWide("StorageClass", className);
        found =
          classFault(claim, byClass.get(keyOf(claim, className)) ?? [], storageClass) ??
          (storageClass &&
            deadlock(
              claim,
              storageClass,
              (users.get(claim.owner.address) ?? []).map(({ user }) => user),
            ));
      } else {
        const volume = clusterWide("PersistentVolume", name);
        found = volume ? namedVolumeFault(cluster, claim, volume) : wrongName(claim, unclaimed.get(claim.world) ?? []);
      }
      if (found) report(found);
    }
  },
});
