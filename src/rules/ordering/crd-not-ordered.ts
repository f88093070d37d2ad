import { isImported } from "../../terraform/imports.js";
import { coexist, comesBefore, defineTerraformRule, placeOf } from "../api.js";
import { definersOf } from "./definers.js";
import { isGatedOnInput } from "./dependence.js";

export default defineTerraformRule({
  id: "crd-not-ordered",
  summary: "A custom resource must wait for what installs its definition",
  level: "warning",
  check({ cluster, report }) {
    // A broken file may hold the local or the override that orders them.
    for (const object of cluster.isWhole ? cluster.objects() : []) {
      const { owner, origin, instance, root } = object;
      // A template that asks the cluster for the kind leaves the object out, and does not fail.
      if (origin.needsClusterToPlan || !object.isCreated || root.value.when) continue;
      const definers = definersOf(cluster, object);
      const isSettled = definers.some(
        ({ source }) => source.instance.resource === instance.resource || comesBefore(source.owner, owner),
      );
      const found = isSettled ? undefined : definers.find(({ at }) => coexist(at, root));
      if (!found || isGatedOnInput(instance, found.source.instance) || isImported(found.source.instance)) continue;
      const { name } = found.source.owner;
      const user = origin.template?.chart.release;
      report({
        at: placeOf(owner),
        because: [object.get("kind")],
        mistake: { name, of: "many places" },
        related: [{ at: found.at, label: "the definition is installed here" }],
        message: `${user ? `${user} has ${object}` : `${owner.name} is ${object}`}, and nothing makes it wait for ${name}, which defines that kind, so a first apply may fail`,
        help: comesBefore(owner, found.source.owner)
          ? `${name} waits for ${owner.name}: install the definition in a resource that both wait for`
          : found.source.instance.module === instance.module
            ? `add depends_on = [${name}]`
            : `make it or its module wait for ${found.source.owner.address}, with depends_on or through an output`,
      });
    }
  },
});
