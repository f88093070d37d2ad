import { spelledPath } from "../../kubernetes/typed/schema.js";
import {
  defineTerraformRule,
  type Field,
  fieldIn,
  isGiven,
  podsOf,
  type Report,
  type TerraformObject,
} from "../api.js";

/** The blocks or the argument at a path of Terraform names, as they are written and before the provider reads them. */
function written({ instance }: TerraformObject, path: readonly string[]): Field[] {
  const below = (field: Field): Field[] => (field.value.kind === "list" ? field.items() : [field]);
  return path.reduce((fields, name) => fields.flatMap((field) => below(field.get(name))), [fieldIn(instance)]);
}

function* podFaults(object: TerraformObject, spec: readonly string[]): Generator<Report> {
  for (const source of ["ceph_fs", "local"]) {
    for (const at of written(object, [...spec, "volume", source]).filter(isGiven)) {
      yield {
        at,
        message: `the provider never sends ${source} in a pod's volume, so ${object} gets an empty directory, and every plan shows a change`,
        help: "put the source in a kubernetes_persistent_volume_v1, and mount a claim for it",
      };
    }
  }
  for (const at of written(object, [...spec, "security_context", "windows_options"])) {
    const because = ["gmsa_credential_spec", "gmsa_credential_spec_name", "run_as_username"].map((name) =>
      at.get(name),
    );
    const blank = because.find(({ isEmpty }) => isEmpty);
    if (!blank || !because.some(isGiven)) continue;
    yield {
      at,
      because,
      message: `the provider sends an empty ${blank.name} with the windows_options of ${object}, which the API server refuses`,
      help: "write this object as a kubernetes_manifest",
    };
  }
}

/** The one argument of a metric's target that the provider sends, by the target's type. */
const TARGET_ARGUMENTS = new Map([
  ["Utilization", "average_utilization"],
  ["AverageValue", "average_value"],
  ["Value", "value"],
]);

function* autoscalerFaults(autoscaler: TerraformObject): Generator<Report> {
  for (const at of ["scale_up", "scale_down"].flatMap((name) => written(autoscaler, ["spec", "behavior", name]))) {
    if (!at.get("select_policy").isEmpty || at.get("policy").isEmpty) continue;
    yield {
      at,
      because: [at.get("select_policy")],
      message: `the provider sends an empty select_policy for ${autoscaler}, which the API server refuses`,
      help: 'set select_policy = "Max", which is the default of Kubernetes',
    };
  }
  for (const source of ["resource", "container_resource", "pods", "object", "external"]) {
    for (const target of written(autoscaler, ["spec", "metric", source, "target"])) {
      const type = target.get("type");
      const sent = TARGET_ARGUMENTS.get(type.text ?? "");
      if (!sent) continue;
      for (const [meant, name] of TARGET_ARGUMENTS) {
        const at = target.get(name);
        if (name === sent || !isGiven(at) || at.number === 0) continue;
        const isRefused = target.get(sent).isEmpty;
        yield {
          at,
          because: [type, target.get(sent)],
          message: `the provider sends only ${sent} for a target of type ${type}, so ${isRefused ? `the API server refuses ${autoscaler}` : `${name} of ${autoscaler} is lost`}`,
          help: isRefused ? `make the type "${meant}", or write ${sent}` : `remove ${name}`,
        };
      }
    }
  }
}

export default defineTerraformRule({
  id: "ignored-argument",
  summary: "The Kubernetes provider accepts some arguments and does not send them as they are written",
  level: "error",
  check({ cluster, report }) {
    for (const { object, spec } of podsOf(cluster)) {
      if (object.schema) [...podFaults(object, spelledPath(object.schema, spec.path.map(String)))].forEach(report);
    }
    for (const autoscaler of cluster.objects("HorizontalPodAutoscaler")) {
      if (autoscaler.schema) [...autoscalerFaults(autoscaler)].forEach(report);
      if (autoscaler.schema?.apiVersion !== "autoscaling/v2") continue;
      for (const at of written(autoscaler, ["spec", "target_cpu_utilization_percentage"]).filter(
        ({ number }) => number,
      )) {
        report({
          at,
          message: `the provider never sends target_cpu_utilization_percentage for ${autoscaler}, and every plan shows a change`,
          help: 'write a metric block of type "Resource" for "cpu", or use kubernetes_horizontal_pod_autoscaler_v1',
        });
      }
    }
    for (const claim of cluster.objects("PersistentVolumeClaim")) {
      for (const at of claim.schema ? written(claim, ["spec", "storage_class_name"]) : []) {
        if (at.text !== "") continue;
        report({
          at,
          level: "warning",
          message: `the provider drops the empty storage_class_name of ${claim}, so it gets the cluster's default class, if there is one`,
          help: 'give the claim and its volume the same made-up class, such as "manual"; if the default class is meant, write null',
        });
      }
    }
  },
});
