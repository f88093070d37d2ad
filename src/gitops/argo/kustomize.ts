import path from "node:path";
import type { Field } from "../../kubernetes/model/field.js";
import type { Builder } from "../../kustomize/build.js";
import { neededItems, neededText } from "../../kustomize/errors.js";
import { child, standingAt, mapOf, mapScalars, unknownAt } from "../../kustomize/nodes.js";
import { merged } from "../../kustomize/strategic-merge.js";
import { splitImage } from "../../kustomize/transformers.js";
import { bool, number, type ObjectValue, string, type Value } from "../../values/value.js";
import { withAdded, withNamedEntries, withSettings } from "../edits.js";

/** Argo CD fills in variables of its own, such as `$ARGOCD_APP_NAME`. */
export function withoutBuildVariables(value: Value): Value {
  return mapScalars(value, (text) => (text.kind === "string" && text.value.includes("$") ? unknownAt(text) : text));
}

/** From `name=new-name:tag`, `name:tag` or `name@digest`. */
function imageEntry(written: Value): Value {
  const image = withoutBuildVariables(written);
  const [start] = written.kind === "unknown" ? (written.parts ?? []) : [written];
  const known = start?.kind === "string" ? /^[^$]*/.exec(start.value)?.[0] : undefined;
  const text = image.kind === "unknown" && known && /[=@]|:[^/]*$/.test(known) ? known : neededText(image);
  const [first = "", second] = text.split("=");
  const [name, tag, digest] = splitImage(second ?? first);
  const part = (own: string): Value | undefined => (own && own !== "*" ? standingAt(written, string(own)) : undefined);
  const old = second === undefined ? name : first;
  if (image.kind === "unknown")
    return mapOf({ name: old, [second === undefined ? "newTag" : "newName"]: unknownAt(image) });
  return mapOf({
    name: old,
    newName: second === undefined ? undefined : part(name),
    newTag: part(tag),
    digest: part(digest),
  });
}

/** The kustomization of a folder, with what the source's `kustomize` adds. */
export function withArgoSettings(builder: Builder, folder: string, source: Field): ObjectValue {
  const settings = source.get("kustomize");
  const each = (name: string): readonly Value[] => neededItems(settings.get(name).value);
  const isOn = (name: string): boolean => neededText(settings.get(name).value) === "true";
  const isThere = (component: Value): boolean =>
    !isOn("ignoreMissingComponents") || builder.files.kind(path.resolve(folder, neededText(component))) !== undefined;
  const labels = settings.get("commonLabels");
  const labelEntry = mapOf({
    pairs: withoutBuildVariables(labels.value),
    includeSelectors: bool(!isOn("labelWithoutSelector")),
    includeTemplates: bool(isOn("labelIncludeTemplates")),
  });
  const replicas = settings
    .get("replicas")
    .items()
    .map((entry) => {
      const count = entry.get("count");
      return standingAt(
        entry.value,
        mapOf({
          name: entry.get("name").value,
          count: count.number === undefined ? count.value : standingAt(count.value, number(count.number)),
        }),
      );
    });
  const own = builder.kustomizationIn(folder, source.get("path").range);
  const annotations = settings.get("commonAnnotations");
  const allAnnotations = annotations.with(
    annotations.isEmpty || annotations.value.kind !== "object"
      ? annotations.value
      : (merged(child(own, "commonAnnotations"), withoutBuildVariables(annotations.value)) ?? annotations.value),
  );
  let kustomization = withSettings(own, {
    namePrefix: settings.get("namePrefix"),
    nameSuffix: settings.get("nameSuffix"),
    namespace: settings.get("namespace"),
    commonAnnotations: allAnnotations,
  });
  kustomization = withNamedEntries(kustomization, "images", each("images").map(imageEntry));
  kustomization = withNamedEntries(kustomization, "replicas", replicas);
  kustomization = withAdded(kustomization, "labels", labels.isEmpty ? [] : [labelEntry]);
  kustomization = withAdded(kustomization, "patches", each("patches"));
  return withAdded(kustomization, "components", each("components").filter(isThere));
}
