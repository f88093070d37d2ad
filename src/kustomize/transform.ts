import type { Value } from "../values/value.js";
import type { Step } from "./accumulation.js";
import { BuildGap, neededItems } from "./errors.js";
import { type FieldSpec, fieldSpecOf, mergedSpecs } from "./field-specs.js";
import { child, itemsAt, textAt } from "./nodes.js";
import { applyJsonPatch, applyMergePatches, applyPatch } from "./patches.js";
import { applyReplacement } from "./replacements.js";
import { ANY_KIND } from "./resource.js";
import { addAffix, addPairs, setImage, setNamespace, setReplicas } from "./transformers.js";

const OWN_LABELS: FieldSpec = { ...ANY_KIND, path: "metadata/labels", creates: true };

function labelSpecs({ state: { configuration } }: Step, entry: Value): readonly FieldSpec[] {
  if (child(entry, "includeVolumeClaimTemplates"))
    throw new BuildGap("unknown-build", "includeVolumeClaimTemplates is newer than kustomize 5.8", entry.at);
  const includes = (part: string): boolean => textAt(entry, `include${part}`) === "true";
  const own = mergedSpecs(itemsAt(entry, "fields").map(fieldSpecOf), configuration.labels);
  if (includes("Selectors")) return mergedSpecs(own, configuration.commonLabels);
  return mergedSpecs(own, [...(includes("Templates") ? configuration.templateLabels : []), OWN_LABELS]);
}

/** Applies the fields of a kustomization that change objects, in the order in which kustomize does. */
export function transform(step: Step, kustomization: Value): void {
  const { configuration } = step.state;
  const field = (name: string): Value | undefined => child(kustomization, name);
  const each = (name: string): readonly Value[] => neededItems(field(name));
  applyMergePatches(step, each("patchesStrategicMerge"));
  for (const entry of each("patches")) applyPatch(step, entry);
  setNamespace(step, field("namespace"), configuration.namespace);
  addAffix(step, "prefixes", field("namePrefix"), configuration.namePrefix);
  addAffix(step, "suffixes", field("nameSuffix"), configuration.nameSuffix);
  for (const entry of each("labels")) addPairs(step, child(entry, "pairs"), labelSpecs(step, entry));
  addPairs(step, field("commonLabels"), configuration.commonLabels);
  addPairs(step, field("commonAnnotations"), configuration.commonAnnotations);
  for (const entry of each("patchesJson6902")) applyJsonPatch(step, entry);
  for (const entry of each("replicas")) setReplicas(step, entry, configuration.replicas);
  for (const entry of [...each("images"), ...each("imageTags")]) setImage(step, entry, configuration.images);
  for (const entry of each("replacements")) applyReplacement(step, entry);
}

/** Applies an object under `transformers`. Only those that are built into kustomize can be followed. */
export function applyTransformer(step: Step, plugin: Value): void {
  const specs = itemsAt(plugin, "fieldSpecs").map(fieldSpecOf);
  const kind = textAt(plugin, "kind");
  const field = (...path: string[]): Value | undefined => child(plugin, ...path);
  switch (textAt(plugin, "apiVersion") === "builtin" && kind) {
    case "NamespaceTransformer":
      return setNamespace(step, field("metadata", "namespace"), specs, plugin);
    case "PrefixTransformer":
    case "SuffixTransformer":
    case "PrefixSuffixTransformer":
      addAffix(step, "prefixes", field("prefix"), specs);
      return addAffix(step, "suffixes", field("suffix"), specs);
    case "LabelTransformer":
      return addPairs(step, field("labels"), specs);
    case "AnnotationsTransformer":
      return addPairs(step, field("annotations"), specs);
    case "PatchTransformer":
      return applyPatch(step, plugin);
    case "PatchJson6902Transformer":
      return applyJsonPatch(step, plugin);
    case "PatchStrategicMergeTransformer":
      return applyMergePatches(step, itemsAt(plugin, "paths").concat(field("patches") ?? []));
    case "ImageTagTransformer":
      return setImage(step, field("imageTag") ?? plugin, specs);
    case "ReplicaCountTransformer":
      return setReplicas(step, field("replica") ?? plugin, specs);
    case "ReplacementTransformer":
      return itemsAt(plugin, "replacements").forEach((entry) => applyReplacement(step, entry));
    default:
      throw new BuildGap(
        "kustomize-plugin",
        `the plugin ${kind} may change any object, and plugins are not run`,
        field("kind")?.at,
      );
  }
}
