import { Handover, handoverIn } from "../../kubernetes/model/handover.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Deployer, Owner } from "../../kubernetes/model/owner.js";
import type { Release } from "../../kubernetes/releases/release.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Address } from "../addresses.js";
import { type Side, UNKNOWN_CONTENT, whyChartUnseen } from "../side.js";

export const PINNED = "it reads another revision than the one that is checked out";

/** The same for one Application, Kustomization or HelmRelease at both commits. */
export function idOf({ owner }: KubeObject | Release): string {
  return `${owner.world} ${owner.deployer?.id}`;
}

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
    for (const { owner } of whole.unread) if (owner.deployer) this.unseen.set(owner.deployer.id, UNKNOWN_CONTENT);
    for (const release of this.releases) {
      const { deployer } = release.owner;
      if (deployer && !release.chart?.isSeenInFull) this.unseen.set(deployer.id, whyChartUnseen(release));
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
