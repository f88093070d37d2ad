import path from "node:path";
import { relativePath } from "../../files/paths.js";
import type { SourceFile } from "../../files/source.js";
import type { Field } from "../../kubernetes/model/field.js";
import type { Given } from "../../kustomize/build.js";
import { BuildFailure, neededText } from "../../kustomize/errors.js";
import { child, itemsAt, textAt } from "../../kustomize/nodes.js";
import { documentsInFile } from "../../kustomize/yaml.js";
import type { Value } from "../../values/value.js";
import type { Deployment } from "../deployment.js";
import { walk } from "../walk.js";
import { globMatcher } from "./glob.js";

const SKIPS_FILE = "+argocd:skip-file-rendering";

/** Argo CD passes over a file that it cannot read as objects, unless the file has the words of one. */
function objectsOf(file: SourceFile): readonly Value[] {
  const looksLikeObject = ["apiVersion:", "kind:", "metadata:"].every((word) => file.text.includes(word));
  try {
    const documents = documentsInFile(file, "kubernetes");
    const odd = documents.find((document) => !child(document, "kind"));
    if (odd) throw new BuildFailure("this document has no kind", odd.at, "only Kubernetes objects belong here");
    return documents.flatMap((one) =>
      textAt(one, "kind")?.endsWith("List") && child(one, "items") ? itemsAt(one, "items") : one,
    );
  } catch (error) {
    if (error instanceof BuildFailure && !looksLikeObject) return [];
    throw error;
  }
}

/** The objects of a folder of plain manifests. */
export function manifestsIn({ context, attempt }: Deployment, folder: string, settings: Field): Given[] {
  const { files } = context.builder;
  if (files.kind(folder) !== "directory")
    throw new BuildFailure(
      `${files.nameOf(folder)} is a file, and Argo CD needs a folder`,
      attempt.evidence[0]?.range,
      "name its folder, and the file in directory.include",
    );
  const [include, exclude] = ["include", "exclude"].map((name) => {
    const glob = neededText(settings.get(name).value);
    return glob ? globMatcher(glob, true) : undefined;
  });
  const recurses = neededText(settings.get("recurse").value) === "true";
  return walk(files, folder, () => recurses).flatMap((file) => {
    const name = relativePath(folder, file);
    if (
      !/\.(ya?ml|json|jsonnet)$/.test(name) ||
      exclude?.(name) ||
      include?.(name) === false ||
      files.kind(file) !== "file"
    )
      return [];
    if (name.endsWith(".jsonnet")) {
      attempt.skip("kustomize-plugin", `${path.basename(file)} is Jsonnet, which is not run`, undefined, true);
      return [];
    }
    const source = files.source(file, settings.range);
    return source.text.includes(SKIPS_FILE) ? [] : objectsOf(source).map((value) => ({ value }));
  });
}
