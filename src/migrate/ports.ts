import { contains, startKey, textOf } from "../files/source.js";
import type { Attribute } from "../hcl/ast.js";
import { attributeOf } from "../hcl/walk.js";
import type { TerraformCluster } from "../kubernetes/sources/terraform.js";
import type { Module } from "../terraform/load/module.js";
import { isAssumed } from "../values/marks.js";
import { membersOf, originOf, type Value } from "../values/value.js";

type PortField = "number" | "name";

/** It is the default of a variable whose type lets the user give a port of the other kind. */
function isLooseDefault(port: Value, root: Module): boolean {
  const { at } = originOf(port);
  const assumption = at && port.marks?.assumed.find((one) => contains(one.at, at));
  if (!assumption) return false;
  const variable = [...root.variables.values()].find((block) => contains(block, assumption.at));
  const type = variable && attributeOf(variable, "type");
  return port.kind !== "number" || !type || /\bany\b/.test(textOf(type));
}

function fieldFor(port: Value, root: Module): PortField | undefined {
  if (isLooseDefault(port, root)) return undefined;
  if (port.kind === "number") return "number";
  // A caller may give digits where the default makes a name.
  if (port.kind === "string") return /^\d+$/.test(port.value) ? "number" : isAssumed(port.marks) ? undefined : "name";
  if (port.kind !== "unknown") return undefined;
  if (port.type === "number" || port.read?.path.at(-1) === "port") return "number";
  if (port.choice) {
    const field = fieldFor(port.choice.whenTrue, root);
    return field === fieldFor(port.choice.whenFalse, root) ? field : undefined;
  }
  const hasLetters = port.parts?.some((part) => part.kind === "string" && /\D/.test(part.value));
  return hasLetters || (port.read?.path.at(-1) === "name" && port.read.path.at(-3) === "port") ? "name" : undefined;
}

/** Whether each `service_port` is a number or a name, in every instance of every root. */
export class PortKinds {
  private readonly seen = new Map<string, Set<PortField | undefined>>();

  learn(cluster: TerraformCluster): void {
    const visit = (value: Value): void => {
      const port = value.kind === "object" ? value.entries.get("service_port") : undefined;
      if (port?.key)
        this.seen.set(
          startKey(port.key),
          (this.seen.get(startKey(port.key)) ?? new Set<PortField | undefined>()).add(
            fieldFor(port, cluster.configuration.tree.root.module),
          ),
        );
      for (const member of membersOf(value)) visit(member);
    };
    for (const { resource, config } of cluster.instances) if (resource.type === "kubernetes_ingress") visit(config);
  }

  /** Nothing if that is not known, or differs between instances. */
  of({ nameRange, expression }: Attribute): PortField | undefined {
    if (expression.kind === "literal" && expression.value !== null)
      return /^\d+$/.test(String(expression.value)) ? "number" : "name";
    const [only, ...others] = this.seen.get(startKey(nameRange)) ?? [];
    return others.length === 0 ? only : undefined;
  }
}
