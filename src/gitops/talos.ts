import { expressionsIn, itemOf, walk } from "../hcl/walk.js";
import { Field } from "../kubernetes/model/field.js";
import { ONLY_APPLIES, type Owner } from "../kubernetes/model/owner.js";
import { Attempt } from "../kubernetes/sources/kustomize/attempt.js";
import { asSent } from "../kubernetes/sources/kustomize/rework.js";
import { fieldIn, ownerOf } from "../kubernetes/sources/resource-owner.js";
import { BuildGap } from "../kustomize/errors.js";
import { textAt } from "../kustomize/nodes.js";
import { documentsInText } from "../kustomize/yaml.js";
import { settledValue } from "../terraform/evaluate/evaluate.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import { concatenate } from "../values/concatenate.js";
import { copyWith } from "../values/copy.js";
import { partsOf, sliceText } from "../values/spans.js";
import { symbolOf } from "../values/symbols.js";
import { string, type StringValue, type Value } from "../values/value.js";
import { deployedOrigin } from "./deployment.js";
import type { Follower } from "./follower.js";
import { scopeIn } from "./scope.js";

/** The texts between the lines `---`, so that one which `yamlencode` has made is known as such. */
function piecesOf(text: Value): Value[] {
  if (text.kind !== "unknown" || !text.parts) return [text];
  const pieces: Value[][] = [[]];
  for (const part of partsOf(text)) {
    let start = 0;
    for (const { index, 0: line } of part.kind === "string" ? part.value.matchAll(/^---[ \t]*$/gm) : []) {
      pieces.at(-1)?.push(sliceText(part as StringValue, start, index));
      pieces.push([]);
      start = index + line.length;
    }
    pieces.at(-1)?.push(part.kind === "string" ? sliceText(part, start) : part);
  }
  return pieces.map((parts) => {
    const [only, other] = parts.filter((part) => textAt(part)?.trim() !== "");
    return only && !other ? only : concatenate(parts);
  });
}

/** The documents of a text, with an unknown for those that cannot be told. */
function documentsOf(text: Field): Field[] {
  return (text.value.call ? [text] : text.sides()).flatMap((side) =>
    piecesOf(side.value).flatMap((piece) => {
      try {
        const documents = side.isAbsent ? [] : documentsInText(piece, "kubernetes", side.range);
        return documents.map((document) => side.with(copyWith(document, { when: side.value.when })));
      } catch (error) {
        if (error instanceof BuildGap) return side.with({ kind: "unknown", at: side.range });
        throw error;
      }
    }),
  );
}

function ownerFor({ name, header, marks, lifecycle }: Owner, manifest: Field, world: string): Owner {
  const own = `the inline manifest ${manifest.get("name")}`;
  const address = `${name}/${manifest.get("name").text}`;
  const conduct = { ...ONLY_APPLIES, controller: "Talos" } as const;
  const deployer = { ...conduct, id: address, declaration: manifest };
  return {
    address,
    name: own,
    header: manifest.value.at ?? header,
    when: manifest.when,
    marks,
    world,
    mode: "creates",
    lifecycle: { ...lifecycle, mode: "creates", ignored: [] },
    deployer,
  };
}

/** Patches are often kept by node, under keys that are not known. The list in them is the same for all, and can be found as it is written. */
function writtenLists(instance: ResourceInstance): Field[] {
  const { declarations, scope } = instance.module;
  const lists: Field[] = [];
  for (const expression of declarations.files.flatMap(expressionsIn))
    walk(expression, (node) => {
      const list = node.kind === "object" ? itemOf(node, "inlineManifests") : undefined;
      if (list) lists.push(fieldIn(instance, settledValue(list, scope)));
    });
  return lists;
}

/** The objects in `cluster.inlineManifests` of the patches for Talos machines. Each node of a cluster has the same. */
export function deployInlineManifests(context: Follower, instances: readonly ResourceInstance[]): void {
  const seen = new Set<string>();
  for (const instance of instances) {
    const outer = new Attempt(context.configuration, context.handover, ownerOf(instance));
    const patches = outer.run(() => fieldIn(instance).get("config_patches").items().flatMap(documentsOf)) ?? [];
    const given = patches.flatMap((patch) => patch.sides()).map((patch) => patch.get("cluster", "inlineManifests"));
    const isHidden =
      !fieldIn(instance).get("config_patches").isComplete || given.some(({ value }) => value.kind === "unknown");
    const lists = isHidden ? [...given, ...writtenLists(instance)] : given;
    const isOpen = lists.some((list) => list.value.kind === "list" && !list.isComplete);
    if (isOpen && !seen.has(instance.module.prefix) && seen.add(instance.module.prefix))
      outer.skip("unknown-deployment", "its list of inline manifests is not known", undefined, true);
    for (const manifest of lists.flatMap((list) => list.items()).flatMap((item) => item.sides())) {
      const contents = manifest.get("contents");
      const key = `${instance.module.prefix} ${manifest.get("name")} ${symbolOf(contents.value)}`;
      if (manifest.isAbsent || seen.has(key)) continue;
      seen.add(key);
      const owner = ownerFor(outer.owner, manifest, `${instance.module.prefix}Talos`);
      const attempt = new Attempt(context.configuration, context.handover, owner);
      attempt.run(() => {
        const documents = documentsOf(contents)
          .flatMap((document) => document.sides())
          .filter(({ isAbsent }) => !isAbsent);
        if (documents.some(({ value }) => value.kind === "unknown"))
          attempt.skip("unknown-deployment", "its text is not known", contents.range, true);
        const known = documents.filter(({ value }) => value.kind !== "unknown");
        const origin = deployedOrigin(owner, false, new Field(string("default"), owner));
        context.deploy(asSent(known, origin), scopeIn(owner.world));
      });
    }
  }
}
