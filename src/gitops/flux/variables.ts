import type { Field } from "../../kubernetes/model/field.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Given } from "../../kustomize/build.js";
import { BuildFailure } from "../../kustomize/errors.js";
import { standingAt, textAt, unknownAt } from "../../kustomize/nodes.js";
import { nearest } from "../../support/nearest.js";
import { marked } from "../../values/marks.js";
import { string, type Value } from "../../values/value.js";
import type { Deployment } from "../deployment.js";
import { dataOf } from "../registry.js";
import { Substitution, type Variables } from "./substitute.js";

/** The one ConfigMap or Secret that an entry of `substituteFrom` or `valuesFrom` names. */
export function holderOf({ context, scope, object }: Deployment, reference: Field): KubeObject | undefined {
  const [only, other] = context.registry.named(
    scope,
    reference.get("kind").text ?? "",
    reference.get("name"),
    object.namespace,
  );
  return other || reference.value.when ? undefined : only;
}

function variablesOf(deployment: Deployment, settings: Field): Variables {
  const values = new Map<string, Value>();
  let isOpen = false;
  const add = (entries: Iterable<readonly [string, Value]>, isComplete: boolean): void => {
    // What we do not see may override all that came before.
    if (!isComplete) for (const [name, value] of values) values.set(name, unknownAt(value));
    isOpen ||= !isComplete;
    for (const [name, value] of entries)
      values.set(
        name,
        value.kind === "string" && value.value.includes("\n")
          ? standingAt(value, string(value.value.replaceAll("\n", "")))
          : value,
      );
  };
  const [from, own] = [settings.get("substituteFrom"), settings.get("substitute")];
  for (const reference of from.items()) {
    const holder = holderOf(deployment, reference);
    const { entries, isComplete } = holder ? dataOf(holder, deployment.scope) : { entries: [], isComplete: false };
    add(entries, isComplete);
  }
  add([], from.isComplete);
  add(
    own.entries().map(([name, { value, marks }]) => [name, marked(value, marks)] as const),
    own.isComplete,
  );
  return { values, isOpen };
}

function turnsVariablesOff(value: Value): boolean {
  return ["labels", "annotations"].some(
    (map) => textAt(value, "metadata", map, "kustomize.toolkit.fluxcd.io/substitute") === "disabled",
  );
}

/** The objects of a Kustomization after `postBuild`. Without `isCompared`, the variables that it has today do not count. */
export function substituted(deployment: Deployment, objects: readonly Given[], isCompared: boolean): readonly Given[] {
  const { spec, attempt } = deployment;
  const settings = spec.get("postBuild");
  if (settings.isAbsent) return objects;
  const variables = isCompared ? variablesOf(deployment, settings) : { values: new Map<string, Value>(), isOpen: true };
  const isCertain = variables.values.size > 0 || settings.get("substituteStrategy").text === "Always";
  if (!isCertain && !variables.isOpen) return objects;
  const holders = settings
    .get("substituteFrom")
    .items()
    .flatMap((reference) => holderOf(deployment, reference) ?? []);
  const substitution = new Substitution(variables, (name, at) => {
    const meant =
      nearest(name, variables.values.keys()) ?? [...variables.values.keys()].find((other) => other.includes(name));
    attempt.handover.faults.push({
      kind: "unset variable",
      at: { range: at ?? settings.range },
      message: `nothing sets the variable ${name} for ${attempt.owner.name}`,
      help: `${meant ? `did you mean ${meant}? If not, set` : "set"} it, give it a default as in \${${name}:=value}, or write $\${${name}} if it is not for Flux`,
      because: holders.map((holder) => settings.with({ kind: "null", marks: holder.get("data").marks })),
      related: (holders.length > 0 ? holders.map((holder) => holder.name) : [settings.key]).map(({ range }) => ({
        at: { range },
        label: "its variables come from here",
      })),
    });
  });
  return objects.flatMap(({ value, tag }) => {
    try {
      return { value: turnsVariablesOff(value) ? value : substitution.filled(value), tag };
    } catch (error) {
      if (!(error instanceof BuildFailure)) throw error;
      // With no variable at all, Flux would not look at the text.
      if (isCertain) attempt.fail(error);
      else attempt.skip("unknown-deployment", "its variables are not known", error.at, true);
      return [];
    }
  });
}
