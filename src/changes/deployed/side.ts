import { Handover, handoverIn } from "../../kubernetes/model/handover.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Deployer, Owner } from "../../kubernetes/model/owner.js";
import type { Release } from "../../kubernetes/releases/release.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Address } from "../addresses.js";
import type { Side } from "../side.js";

export const PINNED = "it reads another revision than the one that is checked out";

/** An owner, the one that deploys it, and so on up to a Terraform resource or a person. */
export function lineOf(owner: Owner): Owner[] {
  const sender = owner.deployer?.sender;
  return [owner, ...(sender ? lineOf(sender) : [])];
}

/** What a root has handed over at one commit, and how far that can be seen. */
export class DeployedSide {
  readonly objects: readonly KubeObject[];
  readonly releases: readonly Release[];
  private readonly handover: Handover;
  private readonly unseen: Map<string, string>;
  private filesRead: ReadonlySet<string> | undefined;

  constructor(
    private readonly side: Side,
    private readonly addressOf: (instance: ResourceInstance) => Address,
  ) {
    const { whole, configuration } = side.cluster;
    this.handover = handoverIn(configuration) ?? new Handover();
    this.objects = whole.objects().filter(({ owner }) => owner.deployer);
    this.releases = whole.releases.filter(({ owner }) => owner.deployer);
    this.unseen = new Map(this.handover.unseen);
    for (const { owner } of whole.unread)
      if (owner.deployer) this.unseen.set(owner.deployer.id, "what it sends is not known");
    for (const { owner, chart } of this.releases) {
      if (!owner.deployer || chart?.isSeenInFull) continue;
      this.unseen.set(
        owner.deployer.id,
        chart?.tree ? "its chart cannot be rendered in full" : "its chart is not at hand",
      );
    }
  }

  hasFile(file: string): boolean {
    return this.side.cluster.loader.files.kind(file) === "file";
  }

  reads(file: string): boolean {
    this.filesRead ??= new Set([...this.side.cluster.configuration.filesRead].map(({ path }) => path));
    return this.filesRead.has(file);
  }

  /** This side's version of the deployer of an owner. */
  deployerOf({ deployer }: Owner): Deployer | undefined {
    return deployer && this.handover.deployers.get(deployer.id);
  }

  isPinned(owner: Owner): boolean {
    return lineOf(owner).some(({ deployer }) => deployer && this.handover.pinned.has(deployer.id));
  }

  /** Why an owner of either side may have objects on this one that we do not see. */
  whyUnseen(owner: Owner): string | undefined {
    if (this.isPinned(owner)) return PINNED;
    for (const one of lineOf(owner)) {
      if (one.instance) return this.side.whyUnseen(this.addressOf(one.instance));
      const cause = this.unseen.get(one.deployer?.id ?? "");
      if (cause !== undefined || this.deployerOf(one)) return cause;
    }
    return undefined;
  }
}
