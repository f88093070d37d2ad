import type { Field } from "../../kubernetes/model/field.js";
import { KubeObject } from "../../kubernetes/model/object.js";
import { child, mapOf, withChild } from "../../kustomize/nodes.js";
import { merged } from "../../kustomize/strategic-merge.js";
import { copyWith } from "../../values/copy.js";
import { list, NULL, type ObjectValue, string, type Value } from "../../values/value.js";
import { valuesInText } from "../declared-release.js";
import { Deployment } from "../deployment.js";
import type { Follower, Job } from "../follower.js";
import type { Scope } from "../scope.js";
import { applicationJob, RESOURCES_FINALIZER } from "./application.js";
import { Generators, mayBeDropped } from "./generators.js";
import { Templates } from "./templates.js";

/** A generator's own template must have some fields, and an empty one leaves the set's value. */
function withoutBlanks(value: Value): Value {
  if (value.kind !== "object") return value;
  return [...value.entries].reduce<Value>(
    (reached, [name, member]) =>
      withChild(
        reached,
        [name],
        member.kind === "null" || (member.kind === "string" && member.value === "") ? undefined : withoutBlanks(member),
      ),
    value,
  );
}

function applicationOf(set: KubeObject, generator: Field, parameters: ObjectValue, templates: Templates): KubeObject {
  const own = generator
    .entries()
    .map(([, settings]) => child(settings.value, "template"))
    .find(Boolean);
  const template = merged(set.get("spec", "template").value, own && withoutBlanks(own)) ?? NULL;
  const patch = set.get("spec", "templatePatch");
  const filled = templates.filled(template, parameters);
  const change = patch.isEmpty ? NULL : valuesInText(patch.with(templates.filled(patch.value, parameters)));
  const patched = change.kind === "null" ? filled : merged(filled, change);
  const preserves = set.get("spec", "syncPolicy", "preserveResourcesOnDeletion").or("false").text !== "false";
  const finalizers =
    child(patched, "metadata", "finalizers") ?? (preserves ? undefined : list([string(RESOURCES_FINALIZER)]));
  const metadata = withChild(
    mapOf({ name: child(patched, "metadata", "name"), finalizers }),
    ["namespace"],
    set.namespace.value,
  );
  const value = mapOf({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata,
    spec: child(patched, "spec"),
  });
  const when = [...(set.root.value.when ?? []), ...(parameters.when ?? [])];
  return new KubeObject(set.origin, copyWith(value, { at: template.at, when: when.length > 0 ? when : undefined }));
}

export function applicationSetJob(context: Follower, set: KubeObject, scope: Scope): Job {
  // Whether a set may hold back the deletion of its Applications is a setting of the controller.
  const deletes =
    /^(sync|create-delete)$/.test(set.get("spec", "syncPolicy", "applicationsSync").or("sync").text ?? "") || undefined;
  const deployment = new Deployment(context, set, scope, {
    controller: "Argo CD",
    prunes: deletes,
    cascades: deletes,
    replaces: false,
  });
  return {
    deployment,
    run() {
      const { attempt, spec } = deployment;
      const [usesGo, all] = [spec.get("goTemplate").or("false").text, spec.get("generators")];
      if (usesGo === undefined || !all.isComplete)
        attempt.skip("unknown-deployment", "its generators are not known", undefined, true);
      if (usesGo === undefined) return;
      const templates = new Templates(usesGo === "true", set.toString(), set.name.range);
      const generators = new Generators(deployment, templates);
      for (const generator of all.items())
        for (const parameters of generators.parametersOf(generator)) {
          const job = applicationJob(
            context,
            applicationOf(set, generator, parameters, templates),
            scope,
            attempt.owner,
          );
          job.deployment.mayBeUnselected = mayBeDropped(parameters);
          context.schedule(job);
        }
    },
  };
}
