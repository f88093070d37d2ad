import { defineRule, nearest, podsOf } from "../api.js";

export default defineRule({
  id: "mount-without-volume",
  summary: "A container can only mount a volume that its pod declares",
  level: "error",
  check({ cluster, report }) {
    for (const { object, spec, containers } of podsOf(cluster)) {
      const [volumes, claims] = [spec.get("volumes"), object.get("spec", "volumeClaimTemplates")];
      if (!volumes.isComplete || !claims.isComplete) continue;
      const names = [
        ...volumes.items().map((volume) => volume.get("name")),
        ...claims.items().map((claim) => claim.get("metadata", "name")),
      ];
      const known = new Set(names.flatMap(({ text }) => text ?? []));
      const unknown = names.filter(({ text, isAbsent }) => text === undefined && !isAbsent);
      const mounts = containers.flatMap((one) => [
        ...one.get("volumeMounts").items(),
        ...one.get("volumeDevices").items(),
      ]);
      for (const name of mounts.map((mount) => mount.get("name"))) {
        const { text } = name;
        if (!text || known.has(text) || unknown.some((other) => other.compare(name) !== "different")) continue;
        const meant = nearest(text, known);
        const near = meant === undefined ? undefined : names.find((other) => other.text === meant);
        report({
          at: name,
          // A conditional volume counts as there. As evidence, its condition would drop the finding.
          because: [volumes, claims, ...names.filter((other) => other.when.length === spec.when.length)],
          message: `${object} mounts the volume ${name}, which its pod does not have`,
          help: near ? `did you mean ${near}?` : "declare a volume of that name in the pod's spec, or remove the mount",
        });
      }
    }
  },
});
