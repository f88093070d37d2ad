import { identityOf } from "../kubernetes/model/cluster.js";
import type { Field } from "../kubernetes/model/field.js";
import type { Owner } from "../kubernetes/model/owner.js";
import type { TerraformCluster } from "../kubernetes/sources/terraform.js";
import { isImported } from "../terraform/imports.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import { termsIn } from "../values/terms.js";
import type { Value } from "../values/value.js";
import { type Address, addressOfInstance, blockOf, entryInOpenTofu, entryOf, StateMoves } from "./addresses.js";
import type { Cause, Change, Uncompared } from "./change.js";
import type { Likeness } from "./match.js";
import { Side } from "./side.js";

/** An object or a release. */
interface Owned {
  readonly instance: ResourceInstance;
  readonly owner: Owner;
  readonly name: Field;
}

/** It is known, or rests only on the root's variables. A random name or a resource's attribute may change by itself. */
export function isSteady(value: Value): boolean {
  if (value.kind === "list") return value.items.every(isSteady);
  if (value.kind === "object") return [...value.entries.values()].every(isSteady);
  if (value.kind !== "unknown") return true;
  if (value.parts) return value.parts.every(isSteady);
  if (value.choice) return isSteady(value.choice.whenTrue) && isSteady(value.choice.whenFalse);
  const sources = termsIn(value).filter((term) => !("operands" in term));
  return sources.length > 0 && sources.every(({ kind }) => kind === "root variable");
}

/** What the cluster tells a thing from others of its kind by. */
export function nameKey(name: Field, namespace: Field | undefined): string | undefined {
  return name.isAbsent ? undefined : identityOf(name, ...(namespace ? [namespace] : []));
}

function conditionsOf({ when }: Owner): string[] {
  return when.map(({ subject, holds }) => `${holds} ${subject}`);
}

/** One root at two commits, and how the state gets from the first to the second. */
export class Sides {
  readonly before: Side;
  readonly after: Side;
  readonly uncompared: Uncompared[] = [];
  private readonly moves: StateMoves;
  private readonly addresses = new Map<ResourceInstance, Address>();

  constructor(before: TerraformCluster, after: TerraformCluster) {
    [this.before, this.after] = [new Side(before), new Side(after)];
    this.moves = new StateMoves(after.configuration);
  }

  /** For the earlier side, after `moved` blocks. */
  addressOf({ instance }: Pick<Owned, "instance">): Address {
    let address = this.addresses.get(instance);
    if (!address) {
      const own = addressOfInstance(instance);
      address = instance.module.configuration === this.before.cluster.configuration ? this.moves.moved(own) : own;
      this.addresses.set(instance, address);
    }
    return address;
  }

  entryOf(thing: Pick<Owned, "instance">): string {
    return entryOf(this.addressOf(thing));
  }

  /** The same owner and name; then the same name; then the same owner and `part`. */
  likenesses<T extends Owned>(identity: (thing: T) => string | undefined, part: (thing: T) => string): Likeness<T>[] {
    const withIdentity =
      (prefix: (thing: T) => string): Likeness<T> =>
      (thing) => {
        const own = identity(thing);
        return own && `${prefix(thing)} ${own}`;
      };
    return [
      withIdentity((thing) => this.entryOf(thing)),
      withIdentity(({ owner }) => owner.world),
      (thing) => `${this.entryOf(thing)} ${part(thing)}`,
    ];
  }

  isForgotten(old: Owned): boolean {
    return this.moves.forgets(this.addressOf(old));
  }

  /** Notes a pair whose owner may come, go or talk to another cluster, whatever its fields say. True for the last. */
  noteDoubts(old: Owned, now: Owned): boolean {
    const [was, is] = [old, now].map(({ instance }) => instance.provider.alias);
    const [before, after] = [old, now].map(({ owner }) => conditionsOf(owner).sort().join());
    const cause =
      was !== is
        ? "it has another provider configuration, which may be for another cluster"
        : before !== after && "something else decides whether it exists, and that is not known";
    if (cause) this.uncompared.push({ thing: now, isEarlier: false, cause });
    return was !== is;
  }

  /** Whether the old owner certainly existed if the new one does, or if there is none. */
  existTogether(old: Owned, now: Owned | undefined): boolean {
    const vague = [old, now].some((thing) => thing && this.addressOf(thing).some(({ isVague }) => isVague));
    const isSameOwner = now !== undefined && this.entryOf(old) === this.entryOf(now);
    if (vague && !isSameOwner) return false;
    return isSameOwner || conditionsOf(old.owner).every((one) => now && conditionsOf(now.owner).includes(one));
  }

  /** What becomes of a thing that stays, at another entry of the state. Nothing if it is handed over in good order. */
  moveOf(old: Owned, now: Owned): Cause | undefined {
    const [from, to] = [this.addressOf(old), this.addressOf(now)];
    if (entryOf(from) === entryOf(to) || (this.isForgotten(old) && isImported(now.instance))) return undefined;
    if (entryInOpenTofu(from) === entryInOpenTofu(to) && this.after.isForOpenTofu) return undefined;
    const isIndex = ({ key }: Address[number], index: number): boolean =>
      key === to[index]?.key || [key, to[index]?.key].every((each) => /^\[\d+\]$/.test(each ?? ""));
    return blockOf(from) === blockOf(to) && from.every(isIndex) ? "shifted count" : "new address";
  }

  /** A thing that only one side has. Nothing if the other side may have it unseen. */
  alone<T extends Owned>(before: T | undefined, after: T | undefined): Change<T> | undefined {
    const thing = (before ?? after) as T;
    const address = this.addressOf(thing);
    const cause = (before ? this.after : this.before).whyUnseen(address);
    if (cause !== undefined) return void this.uncompared.push({ thing, isEarlier: !before, cause });
    const isKept = before !== undefined && (this.isForgotten(before) || before.owner.mode === "adopts");
    const action = !before ? "add" : isKept ? "leave" : "delete";
    const isCertain = thing.owner.when.length === 0;
    return { before, after, action, differences: [], stateAddress: before && address, isKept, isCertain };
  }
}
