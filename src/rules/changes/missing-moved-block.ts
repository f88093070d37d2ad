import { type Address, addressOfInstance, addressText, entryInOpenTofu } from "../../changes/addresses.js";
import { type Change, holdsData } from "../../changes/change.js";
import { isImported } from "../../terraform/imports.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import {
  type Block,
  defineChangeRule,
  type HelmRelease,
  type Report,
  type ResourceInstance,
  type RuleFix,
  type TerraformObject,
} from "../api.js";

/** The least that one `moved` block must say, and the block beside which it goes. */
interface Move {
  readonly from: string;
  readonly to: string;
  readonly block: Block;
  readonly module: ModuleInstance;
}

function moveOf(from: Address, instance: ResourceInstance): Move {
  const to = addressOfInstance(instance);
  const isSame = (a: Address[number] | undefined, b: Address[number] | undefined): boolean =>
    a?.name === b?.name && a?.key === b?.key;
  const shortest = Math.min(from.length, to.length) - 1;
  let [start, end] = [0, 0];
  while (start < shortest && isSame(from[start], to[start])) start += 1;
  // A whole module moves only from one call to another.
  while (from.length === to.length && start + end < shortest && isSame(from.at(-1 - end), to.at(-1 - end))) end += 1;
  const parts = [from, to].map((address) => address.slice(start, address.length - end));
  const isWholeBlock = parts[0]?.at(-1)?.key === parts[1]?.at(-1)?.key;
  const [old = "", now = ""] = parts.map((steps) =>
    addressText(steps.map((step, index) => (isWholeBlock && index === steps.length - 1 ? { ...step, key: "" } : step))),
  );
  const caller = instance.module.callers.toReversed()[start];
  return {
    from: old,
    to: now,
    block: caller?.call.block ?? instance.resource.block,
    module: caller?.module ?? instance.module,
  };
}

function fixOf({ from, to, block }: Move): RuleFix | undefined {
  const { file, end } = block;
  const text = ["", "", "moved {", `  from = ${from}`, `  to   = ${to}`, "}"].join(
    file.text.includes("\r\n") ? "\r\n" : "\n",
  );
  // The state may hold something else than the commit says.
  return file.path.endsWith(".json")
    ? undefined
    : { title: "Add a moved block", safe: false, edits: [{ range: { file, start: end, end }, text }] };
}

function reportOf({
  before,
  after,
  cause,
  stateAddress,
  isKept,
  isCertain,
}: Change<TerraformObject | HelmRelease>): Report | undefined {
  if (!before || !after || !stateAddress || !isCertain || (cause !== "new address" && cause !== "shifted count"))
    return undefined;
  const { instance } = after;
  const move = moveOf(stateAddress, instance);
  const at = {
    range: move.block.header,
    instance: move.block === instance.resource.block ? instance : undefined,
    node: move.module.node,
  };
  const common = { at, because: [after.name], mistake: { name: cause === "shifted count" ? cause : move.from } };
  const harm = isKept
    ? "Terraform tries to make it again, although it exists"
    : isImported(instance)
      ? "Terraform imports it, and then deletes it"
      : "Terraform deletes it and makes it again, both at once";
  const message = `${after} moves from ${addressText(stateAddress)} to ${instance.address}, so ${harm}`;
  if (cause === "shifted count")
    return { ...common, message, help: "use for_each, with a moved block from each index to its key" };
  if (isKept) return { ...common, message, help: `add an import block for ${instance.address}` };
  if (before.instance.resource.type !== instance.resource.type)
    return {
      ...common,
      message,
      help: "a moved block cannot change the type: write a removed block with destroy = false and an import block, as tfkubelint migrate does",
    };
  const isImplied = entryInOpenTofu(stateAddress) === entryInOpenTofu(addressOfInstance(instance));
  const help = `add moved { from = ${move.from}, to = ${move.to} }, unless you ${isImplied ? "use OpenTofu 1.11 or later, or " : ""}have run terraform state mv`;
  return { ...common, message, help, fix: isOldInUse(move) ? undefined : fixOf(move) };
}

/** Terraform refuses a move from what is still declared. */
function isOldInUse({ from, to, module: { declarations } }: Move): boolean {
  // With a new count or for_each, the block's address without a key is free.
  if (to.startsWith(`${from}[`)) return false;
  return (
    declarations.resource(from) !== undefined ||
    [...declarations.calls.keys()].some((name) => from === `module.${name}`)
  );
}

export default defineChangeRule({
  id: "missing-moved-block",
  summary: "An object at a new address needs a moved block, or Terraform deletes it and makes it again",
  level: "warning",
  fixable: true,
  check({ changes, report }) {
    const objects = changes.objects.filter(({ after, cause }) => {
      // The rule data-loss tells of a claim whose index shifts.
      const isTold = after !== undefined && cause === "shifted count" && holdsData(after);
      return after?.isCreated && !isTold;
    });
    for (const change of [...objects, ...changes.releases]) {
      const { isKept, after } = change;
      const takesOver = isKept && after && !("origin" in after) && after.options.adoptsRelease.text !== "false";
      const found = takesOver ? undefined : reportOf(change);
      if (found) report(found);
    }
  },
});
