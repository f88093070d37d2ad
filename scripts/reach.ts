// How much of real code the model sees: npm run reach -- FOLDER…
import { openProject } from "../src/engine/run/project.js";
import { rootsOf } from "../src/engine/roots/root.js";
import type { Field } from "../src/kubernetes/model/field.js";
import { syntaxOf } from "../src/kubernetes/sources/object-value.js";
import type { Resource } from "../src/terraform/load/module.js";

interface Seen {
  instances: number;
  unread: number;
  unnamed: number;
}

const blocks = new Map<string, Seen>();

function seen({ block }: Resource): Seen {
  const key = `${block.file.path}:${block.start}`;
  const record = blocks.get(key) ?? { instances: 0, unread: 0, unnamed: 0 };
  blocks.set(key, record);
  return record;
}

function isMerelyUnknown({ value }: Field): boolean {
  return value.kind === "unknown" && value.symbol === undefined;
}

for (const cwd of process.argv.slice(2)) {
  for (const { cluster } of rootsOf(openProject({ cwd, config: false }, []))) {
    const declared = cluster.configuration.tree.nodes.flatMap(({ module }) => module.resources);
    for (const resource of declared) if (resource.mode === "resource" && syntaxOf(resource)) seen(resource);
    for (const { owner } of cluster.unread) if (owner.instance) seen(owner.instance.resource).unread += 1;
    for (const { instance, name, namespace } of cluster.objects()) {
      seen(instance.resource).instances += 1;
      if (isMerelyUnknown(name) || isMerelyUnknown(namespace)) seen(instance.resource).unnamed += 1;
    }
  }
}

const all = [...blocks.values()];
const read = all.filter(({ instances, unread }) => instances > 0 && unread === 0);
const share = (part: readonly Seen[], whole: readonly Seen[]): string =>
  `${part.length} of ${whole.length} (${((100 * part.length) / whole.length).toFixed(1)}%)`;
console.log(`resource blocks whose every instance is an object of a known kind: ${share(read, all)}`);
console.log(
  `  of the others, switched off in every root: ${all.filter(({ instances, unread }) => instances + unread === 0).length}`,
);
console.log(
  `of those read, with every name and namespace known or symbolic: ${share(
    read.filter(({ unnamed }) => unnamed === 0),
    read,
  )}`,
);
