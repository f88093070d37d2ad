import path from "node:path";
import type { Release } from "../kubernetes/releases/release.js";
import type { TerraformCluster } from "../kubernetes/sources/terraform.js";
import type { ModuleInstance } from "../terraform/instances/module-instance.js";
import { isOpenTofuFile, LOCK_FILE } from "../terraform/load/file-names.js";
import { type Address, addressOfInstance, entryOf, hasVagueKey } from "./addresses.js";

export const UNKNOWN_CONTENT = "what it sends is not known";

/** For a release whose objects are not all seen. */
export function whyChartUnseen({ chart }: Release): string {
  return chart?.tree ? "its chart cannot be rendered in full" : "its chart is not at hand";
}

/** A root at one commit, and how far it can be seen. */
export class Side {
  private readonly entries: ReadonlySet<string>;
  private readonly hiding = new Map<string, string>();

  constructor(readonly cluster: TerraformCluster) {
    this.entries = new Set(cluster.instances.map((instance) => entryOf(addressOfInstance(instance))));
    for (const { owner } of cluster.unread)
      if (owner.instance) this.hiding.set(entryOf(addressOfInstance(owner.instance)), UNKNOWN_CONTENT);
    for (const release of cluster.releases) {
      const isUnreadable = release.unknownTexts.some(({ reason }) => reason !== undefined);
      if (!release.chart?.isSeenInFull || isUnreadable)
        this.hiding.set(entryOf(addressOfInstance(release.instance)), whyChartUnseen(release));
    }
  }

  /** It has a .tofu file, or a lock file that OpenTofu wrote. */
  get isForOpenTofu(): boolean {
    const { root, loader } = this.cluster.configuration;
    const { files, directory } = root.declarations;
    const lock = path.join(directory, LOCK_FILE);
    return (
      files.some(({ file }) => isOpenTofuFile(file.path)) ||
      (loader.files.kind(lock) === "file" && Buffer.from(loader.files.read(lock)).includes("registry.opentofu.org/"))
    );
  }

  /** Whether a resource certainly or possibly has this address. */
  has(address: Address): boolean {
    return this.entries.has(entryOf(address));
  }

  /** Why the owner at an address may have objects on this side that we do not see. */
  whyUnseen(address: Address): string | undefined {
    const { root, run, tree, wrapper } = this.cluster.configuration;
    if ([...run.skips, ...tree.skips].some(({ isLimit }) => isLimit)) return "the root is past a limit";
    const { isWhole, files } = root.declarations;
    if (!isWhole)
      return wrapper && files.length === 0 ? "the source of its unit is not at hand" : "a file does not parse";
    return this.hiding.get(entryOf(address)) ?? (this.has(address) ? undefined : whyNoInstance(root, address));
  }
}

const VAGUE_KEYS = "its count or for_each is not known";

function whyNoInstance(module: ModuleInstance, [step, ...rest]: Address): string | undefined {
  const { declarations } = module;
  if (!step) return undefined;
  if (!declarations.isWhole) return "a file does not parse";
  const call = rest.length > 0 ? declarations.calls.get(step.name.slice("module.".length)) : undefined;
  const resource = rest.length === 0 ? declarations.resource(step.name) : undefined;
  const children = call && module.children(call);
  if (call && !children) return `${step.name} is not at hand`;
  const placements =
    (children ?? (resource && module.instances(resource)))?.all.map(({ placement }) => placement) ?? [];
  if (placements.some(hasVagueKey) || (step.isVague && (call ?? resource))) return VAGUE_KEYS;
  const child = children?.all.find(
    ({ placement }) => entryOf([{ ...step, key: placement.suffix }]) === entryOf([step]),
  );
  return child && whyNoInstance(child, rest);
}
