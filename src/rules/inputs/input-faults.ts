import { startKey } from "../../files/source.js";
import type { CertainFault } from "../../terraform/evaluate/input-faults.js";
import {
  type Body,
  contains,
  Field,
  gateOf,
  type ModuleNode,
  perCluster,
  type Range,
  type ResourceInstance,
  type TerraformCluster,
} from "../api.js";

/** A fault in a file or text, with the block that runs into it. */
export interface PlacedFault {
  readonly fault: CertainFault;
  readonly node: ModuleNode;
  readonly instance: ResourceInstance | undefined;
  /** A `count`, a `for_each` or a `dynamic` block may keep Terraform from getting there. */
  readonly isConditional: boolean;
  /** For a report: the fault's place, and the defaults that it rests on. */
  readonly field: Field;
}

function isInDynamicBlock({ blocks }: Body, range: Range): boolean {
  return blocks.some((block) => contains(block, range) && (block.type === "dynamic" || isInDynamicBlock(block, range)));
}

function isBehindGate({ caller }: ModuleNode): boolean {
  return caller !== undefined && (gateOf(caller.call.block) !== undefined || isBehindGate(caller.node));
}

function place(cluster: TerraformCluster, fault: CertainFault): PlacedFault | undefined {
  const { at, usedAt, marks } = fault;
  const { wrapper, tree } = cluster.configuration;
  if (wrapper?.faults.includes(fault)) {
    const field = new Field({ kind: "unknown", at, marks }, { header: at, when: [] });
    return { fault, node: tree.root, instance: undefined, isConditional: false, field };
  }
  for (const node of cluster.configuration.tree.nodes) {
    const block = node.module.files
      .find(({ file }) => file.path === usedAt.file.path)
      ?.blocks.find((one) => contains(one, usedAt));
    // A provider's settings name files of the machine that applies, such as certificates.
    if (!block || block.type === "provider") continue;
    const instances = cluster.instances.filter(({ resource }) => contains(resource.block, usedAt));
    const [instance] = instances;
    const isGated = instance
      ? instances.every(({ placement }) => placement.when.length > 0)
      : isBehindGate(node) || gateOf(block) !== undefined;
    const field = new Field({ kind: "unknown", at, marks }, { header: at, when: [], instance });
    return { fault, node, instance, isConditional: isGated || isInDynamicBlock(block, usedAt), field };
  }
  return undefined;
}

/** The faults in the files and texts that the objects and releases are made from. */
export const inputFaultsIn = perCluster((cluster: TerraformCluster): readonly PlacedFault[] => {
  // The values of a release are decoded on first use.
  for (const release of cluster.releases) void release.documents;
  const { run, wrapper } = cluster.configuration;
  const faults = [...run.faults, ...(cluster.instances.length > 0 ? (wrapper?.faults ?? []) : [])];
  const keyOf = ({ kind, at, usedAt, ...rest }: CertainFault): string =>
    [kind, startKey(at), startKey(usedAt), "file" in rest && rest.file].join();
  return [...new Map(faults.map((fault) => [keyOf(fault), fault])).values()].flatMap(
    (fault) => place(cluster, fault) ?? [],
  );
});
