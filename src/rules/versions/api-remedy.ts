import { versionOf } from "../../kubernetes/api/kinds.js";
import { typedSchema } from "../../kubernetes/typed/schema.js";
import type { KubeObject } from "../api.js";

/** What to write in place of an object whose API version goes away. */
export function remedy({ schema, kind }: KubeObject, replacement: string | undefined): string {
  if (!replacement)
    return kind === "PodSecurityPolicy"
      ? "remove it, and label namespaces for Pod Security admission instead"
      : "remove it: the kind has no successor";
  if (!schema) return `use apiVersion ${replacement}, and check the fields against that version`;
  const successor = `${schema.type.replace(/_v\d\w*$/, "")}_${versionOf(replacement)}`;
  const since = typedSchema(schema.mode, successor)?.since;
  return since
    ? `use ${successor}, which needs provider ${since} or later`
    : `write it as a kubernetes_manifest of ${replacement}`;
}
