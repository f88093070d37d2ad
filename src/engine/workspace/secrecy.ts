import type { Range } from "../../files/source.js";
import type { Expression, TemplatePart } from "../../hcl/ast.js";
import { childrenOf } from "../../hcl/walk.js";
import type { TerraformCluster } from "../../kubernetes/sources/terraform.js";
import { sketch } from "../../values/describe.js";
import { shapeMarks } from "../../values/marks.js";
import { membersOf, type Value } from "../../values/value.js";
import { findSecrets } from "../secrets/find.js";
import { withoutCredentials } from "../secrets/mask.js";
import { valuesAt } from "./values-at.js";

/** A text that failed to decode, or that nothing decodes, gives no Secret whose data could be traced. */
const SECRET_DOCUMENT = /\bkind["']?:\s*["']?Secret\b/;
const COMPUTING_KINDS = new Set(["call", "access", "for", "binary", "unary", "template"]);

function operandsOf(node: TemplatePart): Expression[] {
  return childrenOf(node).flatMap((child) =>
    child.kind === "text" ? [] : child.kind === "if" || child.kind === "loop" ? operandsOf(child) : [child],
  );
}

/** Tells which values may not be shown: sensitive ones, Secret data, and whatever was computed from either. */
export class Secrecy {
  private readonly ranges: ReadonlyMap<string, readonly Range[]>;
  private readonly verdicts = new Map<object, boolean>();

  constructor(private readonly cluster: TerraformCluster) {
    this.ranges = findSecrets(cluster).ranges;
  }

  /** For a collection that is not secret as a whole, ask again for each member. */
  isSecret(value: Value): boolean {
    return this.once(value, () => {
      const isScalar = value.kind !== "list" && value.kind !== "object";
      const spans = value.kind === "string" ? (value.spans ?? []) : [];
      const pieces =
        value.kind === "unknown" ? [...(value.parts ?? []), value.choice?.whenTrue, value.choice?.whenFalse] : [];
      return (
        shapeMarks(value)?.sensitive === true ||
        (value.kind === "string" && SECRET_DOCUMENT.test(value.value)) ||
        (isScalar && withoutCredentials(sketch(value)) !== sketch(value)) ||
        (isScalar && this.overlaps(value.at)) ||
        spans.some(({ at }) => this.overlaps(at)) ||
        (value.from !== undefined && this.isSecret(value.from)) ||
        [...pieces, ...spans.map((span) => span.value), ...(value.call?.args ?? [])].some(
          (part) => part && this.holdsSecret(part),
        ) ||
        this.isComputedFromSecret(value.at)
      );
    });
  }

  private holdsSecret(value: Value): boolean {
    return this.isSecret(value) || [...membersOf(value)].some((member) => this.holdsSecret(member));
  }

  /** A value does not remember all that went into it, as with `split(",", x)[0]`; its expression does. */
  private isComputedFromSecret(at: Range | undefined): boolean {
    if (this.ranges.size === 0 || !at || !("kind" in at) || !COMPUTING_KINDS.has(String(at.kind))) return false;
    return this.once(at, () =>
      operandsOf(at as Expression).some((operand) =>
        valuesAt(this.cluster.configuration, operand).some((value) => this.holdsSecret(value)),
      ),
    );
  }

  private overlaps(at: Range | undefined): boolean {
    return (
      at !== undefined &&
      (this.ranges.get(at.file.path) ?? []).some(({ start, end }) => start < at.end && at.start < end)
    );
  }

  private once(subject: object, judge: () => boolean): boolean {
    if (!this.verdicts.has(subject)) {
      // References can form a ring.
      this.verdicts.set(subject, false);
      this.verdicts.set(subject, judge());
    }
    return this.verdicts.get(subject) === true;
  }
}
