import { type Build, isRemote } from "../../../kustomize/build.js";
import { BuildGap, neededText } from "../../../kustomize/errors.js";
import { child, itemsAt, textAt } from "../../../kustomize/nodes.js";
import { memoized } from "../../../support/memo.js";
import type { ResourceInstance } from "../../../terraform/instances/resource-instance.js";
import { isRunDirectly, mayAppearLater, startsFromModule } from "../../../terraform/missing-files.js";
import { groupOf } from "../../api/kinds.js";
import { list, object, type ObjectValue, string, type Value } from "../../../values/value.js";
import { handoverOf } from "../../model/handover.js";
import { fieldIn, ownerOf } from "../resource-owner.js";
import { withSecretsMarked } from "../secret-fields.js";
import { Attempt } from "./attempt.js";
import { type BlockLayout, fromBlocks } from "./blocks.js";
import { builderOf } from "./builder.js";

/** The arguments of `kustomization_overlay` are a kustomization's fields, in Terraform's spelling. */
const OVERLAY: BlockLayout = {
  single: [
    "generator_options",
    "options",
    "patches.target",
    "source",
    "select",
    "obj_ref",
    "field_ref",
    "helm_globals",
  ],
  names: { obj_ref: "objref", field_ref: "fieldref", "replacements.target": "targets" },
  free: ["common_labels", "common_annotations", "pairs", "options.labels", "generator_options.labels", "annotations"],
};

function build(instance: ResourceInstance, attempt: Attempt): Build {
  const { configuration } = instance.module;
  const builder = builderOf(configuration);
  const { config, resource } = instance;
  const root = configuration.root.declarations;
  const written = fieldIn(instance).get(resource.type === "kubectl_kustomize_documents" ? "target" : "path");
  const isOverlay = resource.type === "kustomization_overlay";
  const isPlaced = isRunDirectly(root) || root.variables.size === 0 || startsFromModule(written.value);
  const restrictor =
    textAt(itemsAt(config, "kustomize_options")[0], "load_restrictor") ?? textAt(config, "load_restrictor");
  const options = {
    at: resource.block.header,
    isRootOnly: !isOverlay && restrictor !== "none",
    // A module that others call reads relative paths from its caller's folder.
    mayAppear: (file: string) => (isOverlay && !isPlaced) || mayAppearLater(configuration, file),
  };
  if (isOverlay) return builder.build(root.directory, fromBlocks(config, OVERLAY) as ObjectValue, options);
  attempt.evidence = [written];
  const name = neededText(written.value);
  if (isRemote(name)) throw new BuildGap("remote-base", "its path is on a server", written.range);
  const folder =
    configuration.run.access.resolvePath(name) ?? builder.files.resolve(root.directory, name, written.range);
  if (!builder.files.kind(folder)) {
    if (!isPlaced || options.mayAppear(folder))
      throw new BuildGap("unknown-build", `${name} is not there yet`, written.range);
    throw builder.files.missing(folder, written.range);
  }
  return builder.build(folder, builder.kustomizationIn(folder, written.range), options);
}

/** As the provider writes it: `apps/Deployment/shop/web`. */
function idOf(value: Value): string | undefined {
  const part = (...path: string[]): string | undefined => (child(value, ...path) ? textAt(value, ...path) : "_");
  const parts = [
    groupOf(textAt(value, "apiVersion") ?? "") || "_",
    part("kind"),
    part("metadata", "namespace"),
    part("metadata", "name"),
  ];
  return parts.includes(undefined) ? undefined : parts.join("/");
}

function priorityOf(id: string): number {
  const [, kind = ""] = id.split("/");
  return /^(Namespace|CustomResourceDefinition)$/.test(kind) ? 0 : kind.endsWith("WebhookConfiguration") ? 2 : 1;
}

/** The attributes of a data source that builds a kustomization. Nothing if the build fails, or cannot be followed. */
export const builtAttributes = memoized((instance: ResourceInstance): Map<string, Value> | undefined => {
  const { configuration } = instance.module;
  const attempt = new Attempt(configuration, handoverOf(configuration), ownerOf(instance));
  const built = attempt.run(() => attempt.noted(build(instance, attempt)));
  if (!built) return undefined;
  const manifests = built.objects.map(({ value }, index): [string, Value] => {
    const id = idOf(value) ?? `${textAt(value, "kind")} ${index + 1}`;
    const symbol = `${instance.address}.manifests[${index}]`;
    // The exact text is the provider's own; what it decodes to is known.
    return [
      id,
      { kind: "unknown", type: "string", symbol, call: { name: "jsonencode", args: [withSecretsMarked(value)] } },
    ];
  });
  const isOpen = built.gaps.length > 0;
  const setOf = (ids: readonly string[]): Value =>
    list(
      ids.toSorted().map((id) => string(id)),
      "set",
      isOpen,
    );
  const ids = manifests.map(([id]) => id);
  return new Map<string, Value>([
    ["ids", setOf(ids)],
    [
      "ids_prio",
      list(
        [0, 1, 2].map((priority) => setOf(ids.filter((id) => priorityOf(id) === priority))),
        "list",
      ),
    ],
    ["manifests", object(new Map(manifests), "map", isOpen)],
    [
      "documents",
      list(
        manifests.map(([, text]) => text),
        "list",
        isOpen,
      ),
    ],
  ]);
});
