import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { fieldIn, ownerOf } from "../sources/resource-owner.js";
import { schemaOf, syntaxOf } from "../sources/object-value.js";
import { spelledPath, type TypedSchema } from "../typed/schema.js";
import { type Origin, plainOrigin } from "./origin.js";

function typedResource(instance: ResourceInstance, schema: TypedSchema): Origin {
  return plainOrigin(ownerOf(instance), {
    rebuildsObject: true,
    sendsWriteOnlyData: () => ["data_wo", "binary_data_wo"].some((name) => !fieldIn(instance).get(name).isAbsent),
    schema,
    convertsScalars: true,
    nameAttribute: "metadata[0].name",
    describeId: (isNamespaced) => (isNamespaced ? '"namespace/name"' : undefined),
    namespaceOf: (written) => written.or("default"),
    howToIgnore: (path) => `add lifecycle { ignore_changes = [${spelledPath(schema, path).join("[0].")}] }`,
  });
}

function kubernetesManifest(instance: ResourceInstance): Origin {
  return plainOrigin(ownerOf(instance), {
    isManifest: true,
    needsClusterToPlan: true,
    demandsExactCopy: true,
    convertsScalars: true,
    isAppliedServerSide: true,
    nameAttribute: "object.metadata.name",
    // The provider does not report an unknown field that is inside a list.
    dropsUnknownField: ({ path }) => path.some((step) => typeof step === "number"),
    howToIgnore: (path) => `add "${path.join(".")}" to computed_fields`,
  });
}

function kubectlManifest(instance: ResourceInstance): Origin {
  const serverSide = fieldIn(instance).get("server_side_apply").or("false").text;
  return plainOrigin(ownerOf(instance), {
    isManifest: true,
    isAppliedServerSide: serverSide === "true",
    whenItExists: serverSide === "false" ? "overwrites" : "shares",
    nameAttribute: "name",
    describeId: () => "a path in the API",
    namespaceOf: (written) => written.or("default"),
    dropsUnknownField: () => serverSide !== "true",
    howToIgnore: (path) => `add "${path.join(".")}" to ignore_fields`,
  });
}

function kustomizationResource(instance: ResourceInstance): Origin {
  return plainOrigin(ownerOf(instance), { isManifest: true, dropsUnknownField: () => true });
}

/** The origin of the one object that a resource or data source stands for; nothing for any other. */
export function resourceOrigin(instance: ResourceInstance): Origin | undefined {
  const schema = schemaOf(instance.resource);
  if (schema) return typedResource(instance, schema);
  const syntax = syntaxOf(instance.resource);
  if (syntax === "kustomization") return kustomizationResource(instance);
  return syntax && (syntax === "kubectl" ? kubectlManifest(instance) : kubernetesManifest(instance));
}
