import { defineRule, type Report } from "../engine/rule.js";
import { Field } from "../kubernetes/field.js";
import type { KubeObject } from "../kubernetes/object.js";
import { isGiven } from "../kubernetes/parts.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import { countYamlDocuments } from "../terraform/yaml/decode.js";

const SET_BY_SERVER = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];

function* faultsOf(object: KubeObject): Generator<Report> {
  const { root, name, namespace } = object;
  // The key is refused even with a null.
  if (root.value.kind === "object" && root.value.entries.has("status")) {
    yield {
      at: object.get("status").key,
      message: `${object} has a status, which kubernetes_manifest refuses`,
      help: "remove it: only the cluster writes a status",
    };
  }
  for (const field of SET_BY_SERVER.map((key) => object.get("metadata", key)).filter(isGiven)) {
    yield {
      at: field.key,
      message: `${object} sets metadata.${field.name}, which belongs to the API server, so the apply fails`,
      help: "remove it",
    };
  }
  if (name.isAbsent) {
    yield {
      at: name,
      message: `${object} has no metadata.name`,
      help: "give it one: kubernetes_manifest cannot use generateName",
    };
  }
  if (object.isNamespaced && namespace.isEmpty) {
    yield {
      at: namespace,
      message: `${object} has no namespace, and kubernetes_manifest supplies none`,
      help: 'set metadata.namespace, to "default" if that is meant',
    };
  } else if (object.isNamespaced === false && (isGiven(namespace) || namespace.text === "")) {
    yield {
      at: namespace,
      message: `${object} is cluster-scoped, so kubernetes_manifest refuses its namespace`,
      help: "remove metadata.namespace",
    };
  }
}

function* extraDocuments(instance: ResourceInstance): Generator<Report> {
  const { type, address } = instance.resource;
  const config = new Field(instance.config, instance);
  const at = config.get(type === "kubectl_manifest" ? "yaml_body" : "manifest");
  const { call } = at.value;
  const text = type === "kubectl_manifest" ? at.value : call?.name === "yamldecode" ? call.args[0] : undefined;
  const hasSeparator = (text?.kind === "unknown" ? text.parts : [text])?.some(
    (part) => part?.kind === "string" && /\n---/.test(part.value),
  );
  const count = (text && hasSeparator && countYamlDocuments(text)) || 0;
  if (count < 2) return;
  yield type === "kubectl_manifest"
    ? {
        at,
        message: `the yaml_body of ${address} holds ${count} documents, and only the first is applied`,
        help: 'split it with data "kubectl_file_documents" and for_each, or give each document a resource',
      }
    : {
        at,
        message: `the YAML of ${address} holds ${count} documents, and yamldecode reads only one`,
        help: "split it with provider::kubernetes::manifest_decode_multi and for_each",
      };
}

export default defineRule({
  id: "manifest-shape",
  summary: "A manifest is one object, with a name, a namespace if its kind has one, and nothing that the server sets",
  level: "error",
  check({ cluster, report }) {
    for (const object of cluster.objects()) if (object.spelling === "manifest") [...faultsOf(object)].forEach(report);
    for (const instance of cluster.instances) {
      const { mode, type } = instance.resource;
      if (mode === "resource" && type.endsWith("_manifest")) [...extraDocuments(instance)].forEach(report);
    }
  },
});
