import { defineTerraformRule, referencesIn } from "../api.js";

export default defineTerraformRule({
  id: "replicas-under-autoscaler",
  summary: "A workload that an autoscaler scales should not have its replicas fixed by Terraform",
  level: "warning",
  check({ cluster, report }) {
    for (const { user, role, kind, name } of referencesIn(cluster)) {
      const workload = role === "scale target" ? cluster.resolve(user, kind, name) : undefined;
      const replicas = workload?.get("spec", "replicas");
      if (!workload || !replicas?.isWritten || !replicas.isSet || workload.leavesToOthers("spec", "replicas")) continue;
      const bounds = (user.isBuiltIn ? ["minReplicas", "maxReplicas"] : ["minReplicaCount", "maxReplicaCount"]).map(
        (bound) => user.get("spec", bound).or("1"),
      );
      if (bounds.every((bound) => bound.compare(replicas) === "same")) continue;
      const switches = user.owner.marks?.assumed ?? [];
      const followsSwitch = replicas.marks?.assumed.some((assumption) => switches.includes(assumption)) ?? false;
      const otherWay = workload.origin.howToIgnore(["spec", "replicas"]);
      report({
        at: replicas,
        // Any number from a variable conflicts with the autoscaler. But the variable that turns the autoscaler on may
        // make it null.
        isCertain: !followsSwitch && cluster.evidenceOfMatch(name, workload).length === 0,
        message: `every apply sets the replicas of ${workload} back to ${replicas}, whatever ${user} has scaled it to`,
        related: [{ at: name, label: "the autoscaler's target" }],
        help: otherWay ? `remove replicas, or ${otherWay}` : "remove replicas",
      });
    }
  },
});
