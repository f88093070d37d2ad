import type { Block, Expression } from "../hcl/ast.js";
import { attributeOf, flatSteps } from "../hcl/walk.js";
import { groupBy } from "../support/group-by.js";
import { isSet } from "../terraform/blocks.js";
import type { Configuration } from "../terraform/instances/configuration.js";
import type { Placement, ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { ModuleNode } from "../terraform/load/module-tree.js";
import { isPrimitive } from "../values/value.js";

/** A module call or a resource, as `module.web` or `helm_release.app`, and its key: `[0]`, `["a"]` or nothing. */
export interface AddressStep {
  readonly name: string;
  readonly key: string;
  /** The key is not known, or is secret. */
  readonly isVague?: boolean;
}

export type Address = readonly AddressStep[];

export function hasVagueKey({ key }: Placement): boolean {
  return key !== undefined && (!isPrimitive(key) || key.marks?.sensitive === true);
}

function stepAt(name: string, placement: Placement): AddressStep {
  return { name, key: placement.suffix, isVague: hasVagueKey(placement) };
}

export function addressOfInstance({ module, resource, placement }: ResourceInstance): Address {
  const steps = [stepAt(resource.address, placement)];
  for (let own = module; own.caller; own = own.caller.module)
    steps.unshift(stepAt(`module.${own.caller.call.name}`, own.placement));
  return steps;
}

export function addressText(address: Address): string {
  return address.map(({ name, key }) => name + key).join(".");
}

/** Equal for the addresses of one entry in the state. Terraform itself moves a resource to `[0]`, but not a module. */
export function entryOf(address: Address): string {
  return addressText(address).replace(/\[0\]$/, "");
}

/** As `entryOf`, for OpenTofu 1.11, which moves a module too. */
export function entryInOpenTofu(address: Address): string {
  return addressText(address.map(({ name, key }) => ({ name, key: key === "[0]" ? "" : key })));
}

/** Equal for all instances of one block. */
export function blockOf(address: Address): string {
  return address.map(({ name }) => name).join(".");
}

/** An address as `moved` and `removed` write it. */
function addressIn(expression: Expression | undefined): Address | undefined {
  if (expression?.kind !== "reference") return undefined;
  const steps: AddressStep[] = [];
  let words = expression.name === "resource" ? [] : [expression.name];
  for (const step of flatSteps(expression.steps)) {
    if (step.kind === "attribute") words.push(step.name);
    else {
      const last = steps.pop();
      if (!last || step.kind !== "index" || step.key.kind !== "literal") return undefined;
      steps.push({ name: last.name, key: `[${JSON.stringify(step.key.value)}]` });
    }
    if (words.length < 2) continue;
    steps.push({ name: words.join("."), key: "" });
    words = [];
  }
  return steps;
}

interface Statement {
  /** The calls that lead to the module in which it is written. */
  readonly calls: readonly string[];
  readonly from: Address;
  readonly to: Address | undefined;
  readonly block: Block;
}

function callsTo({ caller }: ModuleNode): string[] {
  return caller ? [...callsTo(caller.node), `module.${caller.call.name}`] : [];
}

/** `anyKey` tells which steps of `from` stand for all instances of their block. */
function startsWith(address: Address, { calls, from }: Statement, anyKey: (index: number) => boolean): boolean {
  const own = address.slice(calls.length);
  return (
    calls.every((name, index) => address[index]?.name === name) &&
    from.every(({ name, key }, index) => own[index]?.name === name && (own[index].key === key || anyKey(index)))
  );
}

/** The statements about a resource itself, and then those about the module calls around it. */
function concerning(statements: ReadonlyMap<string, readonly Statement[]>, address: Address): Statement[] {
  if (statements.size === 0) return [];
  return address.flatMap((_, index) => statements.get(blockOf(address.slice(0, address.length - index))) ?? []);
}

/** What the `moved` and `removed` blocks of a configuration say of the entries of an older state. */
export class StateMoves {
  /** By the block that they start from, since a migration may write thousands. */
  private readonly moves: ReadonlyMap<string, readonly Statement[]>;
  private readonly removals: ReadonlyMap<string, readonly Statement[]>;

  constructor({ tree }: Configuration) {
    const all: Statement[] = [];
    for (const node of tree.nodes)
      for (const block of node.module.files.flatMap(({ blocks }) => blocks)) {
        const from =
          block.type === "moved" || block.type === "removed" ? addressIn(attributeOf(block, "from")) : undefined;
        if (from)
          all.push({
            calls: callsTo(node),
            from,
            to: addressIn(attributeOf(block, "to")),
            block,
          });
      }
    const ofType = (type: string): Map<string, Statement[]> =>
      groupBy(
        all.filter(({ block }) => block.type === type),
        ({ calls, from }) => [...calls, blockOf(from)].join("."),
      );
    [this.moves, this.removals] = [ofType("moved"), ofType("removed")];
  }

  /** Where an entry ends up. Moves may follow each other, and each is made once. */
  moved(start: Address): Address {
    const made = new Set<Statement>();
    let address = start;
    for (let isMoving = true; isMoving;) {
      isMoving = false;
      for (const move of concerning(this.moves, address)) {
        const next = made.has(move) ? undefined : this.afterMove(address, move);
        if (!next) continue;
        [address, isMoving] = [next, true];
        made.add(move);
      }
    }
    return address;
  }

  /** Whether a `removed` block lets go of it, and leaves its object in the cluster. OpenTofu does so without `lifecycle`. */
  forgets(address: Address): boolean {
    const destroys = ({ blocks }: Block): boolean => blocks.some((inner) => isSet(inner, "destroy", true));
    return concerning(this.removals, address).some(
      (removal) => startsWith(address, removal, () => true) && !destroys(removal.block),
    );
  }

  private afterMove(address: Address, move: Statement): Address | undefined {
    const { calls, from, to } = move;
    const [last, target] = [from.length - 1, to?.at(-1)];
    const keepsKey = from[last]?.key === "" && target?.key === "";
    const own = address[calls.length + last];
    if (!to || !target || !own || !startsWith(address, move, (index) => keepsKey && index === last)) return undefined;
    const end = keepsKey ? { ...own, name: target.name } : target;
    return [...address.slice(0, calls.length), ...to.slice(0, -1), end, ...address.slice(calls.length + from.length)];
  }
}
