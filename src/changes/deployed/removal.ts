import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Deployer, Owner } from "../../kubernetes/model/owner.js";
import type { Field } from "../../kubernetes/model/field.js";
import type { DeployedChange, ObjectChange } from "../change.js";
import { asksToStay, isInstalledByHelm } from "./conduct.js";
import type { DeployedSide } from "./side.js";

export type Removal = Pick<DeployedChange, "action" | "cause" | "isCertain">;

function removal(deletes: boolean | undefined, cause: Removal["cause"]): Removal {
  return deletes === false
    ? { action: "leave", cause: "not pruned", isCertain: true }
    : { action: "delete", cause, isCertain: deletes === true };
}

/** What becomes of an object that its old owner no longer has. */
export class Removals {
  private readonly byDeclaration: ReadonlyMap<Field, KubeObject>;
  private readonly ofTerraform: ReadonlyMap<Field | undefined, ObjectChange>;

  constructor(
    before: DeployedSide,
    private readonly after: DeployedSide,
    terraform: readonly ObjectChange[],
  ) {
    this.byDeclaration = new Map(before.objects.map((object) => [object.root, object]));
    this.ofTerraform = new Map(terraform.map((change) => [change.before?.root, change]));
  }

  of(object: KubeObject): Removal {
    const { owner } = object;
    const [old, now] = [owner.deployer as Deployer, this.after.deployerOf(owner)];
    if (now && asksToStay(object, now, "Prune")) return removal(false, undefined);
    if (now) return removal(now.prunes, isInstalledByHelm(object) ? "left the chart" : "pruned");
    return asksToStay(object, old, "Delete") ? removal(false, undefined) : this.withOwner(owner);
  }

  /** For the objects of an owner that is gone from the files. */
  private withOwner({ deployer }: Owner): Removal {
    const isDeleted = deployer?.cascades === false ? false : deployer && this.isDeleted(deployer);
    return removal(isDeleted && deployer?.cascades, "owner deleted");
  }

  private isDeleted({ declaration, sender }: Deployer): boolean | undefined {
    const object = this.byDeclaration.get(declaration);
    const change = object ? this.of(object) : this.ofTerraform.get(declaration);
    if (change)
      return change.isCertain ? change.action !== "leave" && !("isKept" in change && change.isKept) : undefined;
    // An ApplicationSet makes its Applications, which are in no file.
    if (sender?.deployer?.declaration.get("kind").text !== "ApplicationSet") return undefined;
    const set = this.after.deployerOf(sender);
    const { action, isCertain } = set ? removal(set.prunes, "pruned") : this.withOwner(sender);
    return isCertain ? action === "delete" : undefined;
  }
}
