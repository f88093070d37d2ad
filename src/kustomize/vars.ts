import { concatenate } from "../values/concatenate.js";
import { isPrimitive, string, type Value } from "../values/value.js";
import { changeEach, type Step } from "./accumulation.js";
import { BuildFailure, neededText } from "./errors.js";
import { atSpecs, kindAt } from "./field-specs.js";
import { child, standingAt, mapMembers, textAt, unknownAt } from "./nodes.js";
import { allIdsOf, idFrom, keyOf, kindOf } from "./resource.js";

/** Ties an entry of `vars` to its object, which overlays may still rename. */
export function declareVar(step: Step, entry: Value): void {
  const [name, reference] = [neededText(child(entry, "name")), child(entry, "objref")];
  const [apiVersion, namespace] = [textAt(reference, "apiVersion"), textAt(reference, "namespace") ?? ""];
  const kind = apiVersion ? kindOf(apiVersion, textAt(reference, "kind") ?? "") : kindAt(reference);
  const wanted = idFrom(kind, textAt(reference, "name") ?? "", namespace);
  const matches = step.state.resources.filter((resource) =>
    allIdsOf(resource).some((id) => keyOf(namespace ? id : { ...id, namespace: wanted.namespace }) === keyOf(wanted)),
  );
  if (matches.length > 1)
    throw new BuildFailure(`the var ${name} may mean several objects`, entry.at, "give its objref a namespace");
  changeEach(step, (resource) =>
    resource === matches[0] ? { ...resource, variables: [...resource.variables, name] } : resource,
  );
  step.state.variables = [...step.state.variables, entry];
}

function valueOf({ state }: Step, entry: Value, name: string): Value {
  const source = state.resources.find(({ variables }) => variables.includes(name));
  if (!source && state.gaps.length > 0) return unknownAt(entry);
  const steps = (textAt(entry, "fieldref", "fieldPath") || "metadata.name").match(/(?<=\[)[^\]]+|[^.[\]]+/g) ?? [];
  const value = steps.reduce<Value | undefined>(
    (holder, step) =>
      holder?.kind === "list" ? holder.items[Number(step)] : child(holder, step.replace(/^['"]|['"]$/g, "")),
    source?.value,
  );
  if (!value)
    throw new BuildFailure(
      `the var ${name} names no field of an object here`,
      entry.at,
      "correct its objref or fieldref",
    );
  return value;
}

/** Fills in each `$(NAME)` that is a var. Kubernetes gets the others. */
export function resolveVars(step: Step): void {
  const values = new Map<string, Value>();
  for (const entry of step.state.variables) {
    const name = neededText(child(entry, "name"));
    if (values.has(name))
      throw new BuildFailure(`the var ${name} is declared twice`, entry.at, "remove one, or use replacements");
    values.set(name, valueOf(step, entry, name));
  }
  if (values.size === 0) return;
  const expand = (text: Value): Value => {
    if (text.kind !== "string" || !text.value.includes("$")) return text;
    const pieces = text.value
      .split(/(\$\$|\$\([^)]*\))/)
      .filter(Boolean)
      .map((piece) => {
        const value = piece.startsWith("$(") ? values.get(piece.slice(2, -1)) : undefined;
        return value && (isPrimitive(value) || value.kind === "unknown") ? value : string(piece === "$$" ? "$" : piece);
      });
    return standingAt(text, pieces.length === 1 ? (pieces[0] as Value) : concatenate(pieces));
  };
  const expandAll = (field: Value): Value => {
    const odd =
      field.kind === "list" ? field.items.find(({ kind }) => kind !== "string" && kind !== "unknown") : undefined;
    if (odd) throw new BuildFailure("with vars, each item of this list must be a string", odd.at, "put it in quotes");
    return mapMembers(expand(field), expand);
  };
  const { varReference } = step.state.configuration;
  changeEach(step, (resource) => atSpecs(resource, varReference, false, expandAll));
}
