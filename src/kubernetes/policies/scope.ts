import { bindField } from "../cel/bind.js";
import { notKnown, oncePerEvaluation, unavailable } from "../cel/evaluation.js";
import type { Scope } from "../cel/interpret.js";
import { type CelValue, lazyMap, mapOf } from "../cel/values.js";
import type { Cluster } from "../model/cluster.js";
import { type Parameters, stopWithout } from "./parameters.js";
import { type Policy, programOf } from "./policies.js";
import { namespaceObjectOf, type Subject } from "./subjects.js";

function requestOf({ group, version, kind, resource, isNamespaced, object }: Subject): CelValue {
  const metadata = (name: string): CelValue => bindField(object().get("metadata", name)) ?? notKnown();
  return lazyMap((key) => {
    switch (key) {
      case "operation":
        return "CREATE";
      case "name":
        return metadata("name");
      case "namespace":
        return isNamespaced ? metadata("namespace") : notKnown();
      case "kind":
      case "requestKind":
        return mapOf(Object.entries({ group, version, kind }));
      case "resource":
      case "requestResource":
        return mapOf(Object.entries({ group, version, resource }));
      case "subResource":
      case "requestSubResource":
        return undefined;
      case "dryRun":
        return false;
      case "userInfo":
        return unavailable("it reads request.userInfo, and only the cluster knows who applies");
      default:
        return notKnown();
    }
  });
}

function parametersValue(parameters: Parameters): CelValue {
  if (parameters === "missing" || parameters === "unknown") throw stopWithout(parameters);
  return parameters === "none" ? null : (bindField(parameters) ?? null);
}

/** What the expressions of a policy can read. */
export function scopeOf(cluster: Cluster, policy: Policy, subject: Subject, parameters: Parameters): Scope {
  const fixed: Scope = (name) => {
    switch (name) {
      case "object":
        return bindField(subject.object());
      case "oldObject":
        return null;
      case "request":
        return requestOf(subject);
      case "params":
        return parametersValue(parameters);
      case "namespaceObject":
        return subject.isNamespaced === false ? null : bindField(namespaceObjectOf(cluster, subject));
      case "authorizer":
        return unavailable("it asks the authorizer, and only the cluster knows who may do what");
      default:
        return undefined;
    }
  };
  // Each variable sees only those before it.
  const variables = new Map<string | undefined, { readonly index: number; readonly value: () => CelValue }>();
  const scopeBefore = (end: number): Scope => {
    const variable = (name: string): CelValue => {
      const found = variables.get(name);
      return found && found.index < end ? found.value() : notKnown();
    };
    return (name) => (name === "variables" ? lazyMap(variable) : fixed(name));
  };
  for (const [index, definition] of policy.root.get("spec", "variables").items().entries()) {
    const compute = (): CelValue => (programOf(definition.get("expression")) ?? notKnown()).run(scopeBefore(index));
    variables.set(definition.get("name").text, { index, value: oncePerEvaluation(compute) });
  }
  return scopeBefore(Infinity);
}
