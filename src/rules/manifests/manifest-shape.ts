import { isNamespacedIn } from "../../kubernetes/custom/definitions.js";
import { termsIn } from "../../values/terms.js";
import { countYamlDocuments } from "../../values/yaml/decode.js";
import {
  defineTerraformRule,
  fieldIn,
  isGiven,
  missing,
  pattern,
  type Report,
  type ResourceInstance,
  type TerraformObject,
} from "../api.js";

const SET_BY_SERVER = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];

function* faultsOf(object: TerraformObject, isNamespaced: boolean | undefined): Generator<Report> {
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
      mistake: missing(name),
      message: `${object} has no metadata.name`,
      help: "give it one: kubernetes_manifest cannot use generateName",
    };
  }
  if (isNamespaced && namespace.isEmpty) {
    yield {
      at: namespace,
      mistake: { name: "namespace" },
      message: `${object} has no namespace, and kubernetes_manifest supplies none`,
      help: 'set metadata.namespace, to "default" if that is meant',
    };
  } else if (isNamespaced === false && (isGiven(namespace) || namespace.text === "")) {
    yield {
      at: namespace,
      message: `${object} is cluster-scoped, so kubernetes_manifest refuses its namespace`,
      help: "remove metadata.namespace",
    };
  }
}

function* extraDocuments(instance: ResourceInstance): Generator<Report> {
  const { address } = instance.resource;
  const config = fieldIn(instance);
  const [manifest, body] = [config.get("manifest"), config.get("yaml_body")];
  if (
    manifest.value.kind === "unknown" &&
    termsIn(manifest.value).some((term) => term.kind === "failure" && term.code === "several documents")
  ) {
    yield {
      at: manifest,
      message: `the YAML of ${address} holds several documents, and yamldecode reads only one`,
      help: "split it with provider::kubernetes::manifest_decode_multi and for_each",
    };
  }
  // Counting means parsing again, which few texts need.
  const count = /\n---/.test(pattern(body.value)) ? (countYamlDocuments(body.value) ?? 0) : 0;
  if (count > 1) {
    yield {
      at: body,
      message: `the yaml_body of ${address} holds ${count} documents, and only the first is applied`,
      help: 'split it with data "kubectl_file_documents" and for_each, or give each document a resource',
    };
  }
}

export default defineTerraformRule({
  id: "manifest-shape",
  summary: "A manifest is one object, with a name, a namespace if its kind has one, and nothing that the server sets",
  level: "error",
  check({ cluster, report }) {
    for (const object of cluster.objects())
      if (object.origin.demandsExactCopy) [...faultsOf(object, isNamespacedIn(cluster, object))].forEach(report);
    for (const instance of cluster.instances) {
      const { mode, type } = instance.resource;
      if (mode === "resource" && type.endsWith("_manifest")) [...extraDocuments(instance)].forEach(report);
    }
  },
});
